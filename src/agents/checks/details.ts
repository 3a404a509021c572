import { describeAction, type TrackedAction } from "../../ticket/actions/index.ts";
import type { Fact } from "../../ticket/facts/index.ts";
import { unsupportedAmounts } from "./amounts.ts";
import { unsupportedContacts } from "./contacts.ts";
import { unsupportedDurations } from "./durations.ts";
import { unsupportedIds } from "./ids.ts";
import { unsupportedMenuPaths } from "./menu-paths.ts";
import { normalised } from "./numbers.ts";

/** What words for the customer or the support agent may rest on. */
export interface Support {
  /** What the customer and the support team wrote. It may be repeated, and proves nothing. */
  ticketText: string;
  facts: readonly Fact[];
  /** Each action that has been proposed on the ticket, and what became of it. */
  actions: readonly TrackedAction[];
}

/** The same as text. */
export interface Sources {
  ticket: string;
  cited: string;
}

const CHECKS = [unsupportedAmounts, unsupportedIds, unsupportedContacts, unsupportedDurations, unsupportedMenuPaths];

/** Every detail in the text that code can look for in the sources, and does not find. What it means is for the checker. */
export function unsupportedDetails(text: string, { ticketText, facts, actions }: Support): string[] {
  const cited = [
    ...facts.flatMap(({ title, value, source, url = "" }) => [title, value, source, url]),
    ...actions.filter(({ status }) => status !== "proposed").map(({ action }) => describeAction(action)),
  ];
  const sources = { ticket: normalised(ticketText), cited: normalised(cited.join("\n")) };
  return CHECKS.flatMap((check) => check(normalised(text), sources));
}
