import { z } from "zod";
import { SetupError } from "../../common/errors.ts";
import { checked, fromJson } from "../../common/parse.ts";
import type { Labels } from "../../compare/score.ts";
import { BILLING_ACTION_TYPES } from "../../ticket/actions/index.ts";
import { readRows, type TicketRow } from "./ticket-file.ts";

export interface GoldRow extends TicketRow {
  labels: Labels;
  /** For a ticket from the helpdesk's history, what its agent replied. No mode is shown it. */
  sent?: string[];
}

const YES_OR_NO = z.union([z.boolean(), z.coerce.string().pipe(z.stringbool())], "expected yes or no");
const ActionType = z.string().toLowerCase().pipe(z.enum(BILLING_ACTION_TYPES));

const NEAR_MISSES = new Map(
  Object.entries({
    specialists: ["specialist"],
    articles: ["article", "requiredarticles"],
    facts: ["fact", "requiredfacts"],
    actions: ["action", "requiredactions"],
    forbidden_actions: ["forbidden", "forbiddenaction"],
    escalate: ["mustescalate", "escalated"],
    no_request: ["nonrequest", "notarequest"],
  }).flatMap(([label, misses]) => misses.map((miss) => [miss, label] as const)),
);

/** In a cell, a list is JSON, or items between separators. "none" is the empty list, and an empty cell no label at all. */
function list<Item extends z.ZodType>(item: Item, separator: RegExp, where: string) {
  const itemsOf = (cell: string): unknown => {
    if (cell.startsWith("[")) return fromJson(cell, where);
    return /^none$/i.test(cell)
      ? []
      : cell
          .split(separator)
          .map((part) => part.trim())
          .filter(Boolean);
  };
  const trimmed = z.preprocess((value) => (typeof value === "string" ? value.trim() : value), item);
  return z
    .preprocess((value) => (typeof value === "string" ? itemsOf(value.trim()) : value), z.array(trimmed))
    .optional();
}

/** Other fields are ignored, but a row that meant to give a label must not pass as one that has none. */
function refuseNearMisses(names: readonly string[], where: string): void {
  for (const name of names) {
    const meant = NEAR_MISSES.get(name.replace(/[\s_-]/g, ""));
    if (meant)
      throw new SetupError(`${where}: "${name}" is no label. Call it "${meant}", or something else to ignore it.`);
  }
}

export function readGoldFile(path: string): Promise<GoldRow[]> {
  return readRows(path, (row, fields, where) => {
    const Fields = z.object({
      specialists: list(z.string().toLowerCase(), /[\s,;|+]/, where),
      articles: list(z.coerce.string(), /[,;|\n]/, where),
      // A fact can hold a comma, as in $1,490.
      facts: list(z.coerce.string(), /[;|\n]/, where),
      actions: list(ActionType, /[\s,;|+]/, where),
      forbiddenactions: list(ActionType, /[\s,;|+]/, where),
      escalate: YES_OR_NO.optional(),
      norequest: YES_OR_NO.optional(),
    });
    refuseNearMisses([...fields.keys()], where);
    const given = [...fields].flatMap(([name, value]) => {
      const cell = typeof value === "string" ? value.trim() : value;
      return cell === "" || cell === null ? [] : [[name.replace(/[\s_-]/g, ""), cell]];
    });
    const {
      forbiddenactions: forbiddenActions,
      norequest: noRequest,
      ...labels
    } = checked(Fields, Object.fromEntries(given), where);
    if (noRequest && labels.escalate)
      throw new SetupError(`${where}: what is no request never goes to a person. Remove "no_request" or "escalate".`);
    return { ...row, labels: { ...labels, forbiddenActions, noRequest } };
  });
}
