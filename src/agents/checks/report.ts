import { z } from "zod";
import { oneLine } from "../../common/words.ts";
import { type Action, describeAction } from "../../ticket/actions/index.ts";
import type { Board, Report } from "../../ticket/facts/index.ts";
import type { Conversation, Observation } from "../conversation.ts";
import { type ReceivedReport, readReport } from "../roles/report-output.ts";
import { actionsAllowed } from "./actions.ts";
import { calculate } from "./calculations.ts";
import { observationsCited } from "./citations.ts";
import { type Support, unsupportedDetails } from "./details.ts";
import { internalLeaks } from "./internal.ts";

const REASON_LENGTH = 500;

interface Bounds {
  ticketText: string;
  known: Board;
  done: readonly Action[];
  now: Date;
  maxArticles: number;
  /** False for a task that has no part in the draft. */
  needsReply?: boolean;
}

export type CheckedReport =
  { report: Report; support: Support; faults: string[] } | { report: undefined; faults: string[] };

/**
 * Turns what a model says into a report whose every fact and action comes from a tool, and lists what code finds wrong
 * with it. Only the facts of a report with faults may be used.
 */
export function checkReport(output: unknown, conversation: Conversation, bounds: Bounds): CheckedReport {
  const parsed = readReport(output);
  if (!parsed.success) return { report: undefined, faults: [z.prettifyError(parsed.error)] };

  const { observations, notChecked, engine } = conversation;
  const { ticketText, known, done, now } = bounds;
  const { verdict, confidence, recommendation, greeting, reply } = parsed.data;
  const empty = { verdict, confidence, engine, facts: [], recommendation: "", reply: "", actions: [], notChecked: [] };
  if (verdict === "out_of_scope") return { report: empty, support: { ticketText, facts: [], actions: [] }, faults: [] };

  const { cited, faults: badCitations } = observationsCited(parsed.data.citations, observations);
  const { actions, faults: badActions } = actionsAllowed(parsed.data.actions, cited);
  // The rules engine relies on a passage as a whole, so its quote says nothing.
  const own = cited.map(({ fact: { quote, ...fact } }) => (engine === "claude" && quote ? { ...fact, quote } : fact));
  const given = [...known.values()].flat();
  const sums = calculate(parsed.data.calculations, { facts: [...own, ...given], ticketText, now });
  const facts = [...own, ...sums.facts];
  const support: Support = {
    ticketText,
    facts: [...facts, ...given],
    actions: [
      ...actions.map((action) => ({ action, status: "proposed" }) as const),
      ...done.map((action) => ({ action, status: "succeeded" }) as const),
    ],
  };
  const reason = oneLine(parsed.data.reason, REASON_LENGTH).trim();
  const toCustomer = `${greeting ?? ""}\n${reply}`;
  const faults = [
    ...badCitations,
    ...badActions,
    ...sums.faults,
    ...omissions(parsed.data, cited, bounds),
    ...internalLeaks(toCustomer, [...observations.map(({ fact }) => fact), ...support.facts]),
    ...unsupportedDetails(
      [recommendation, parsed.data.reason, toCustomer, ...actions.map(describeAction)].join("\n"),
      support,
    ),
  ];

  const gaps = notChecked.map((subject) => `Could not check ${subject}: the lookup failed.`);
  gaps.push(...new Set(observations.flatMap(({ gap }) => gap ?? [])));
  const words = { recommendation, reply, ...(reason && { reason }), ...(engine === "claude" && { greeting }) };
  const background = observations.flatMap(({ fact, isBackground }) => (isBackground ? [fact] : []));
  const forApprover = actions.length > 0 && {
    background,
    ...(engine === "rules" && { promisesNothing: true as const }),
  };
  return {
    report: { ...empty, ...words, facts, actions, ...forApprover, notChecked: gaps },
    support,
    faults: [...new Set(faults)],
  };
}

function omissions(
  output: ReceivedReport,
  cited: readonly Observation[],
  { maxArticles, needsReply = true }: Bounds,
): string[] {
  const answered = output.verdict === "answered";
  const articles = new Set(cited.flatMap(({ fact, from }) => (from ? [] : (fact.article ?? []))));
  return [
    answered && output.citations.length === 0 && "An answer needs at least one citation.",
    answered &&
      needsReply &&
      output.actions.length === 0 &&
      output.reply.trim() === "" &&
      "An answer needs a reply for the customer.",
    output.recommendation.trim() === "" && "The recommendation is empty.",
    articles.size > maxArticles && `Cite at most ${maxArticles} articles.`,
  ].filter((fault) => fault !== false);
}
