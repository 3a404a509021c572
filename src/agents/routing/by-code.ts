import type { Library } from "../../knowledge/library.ts";
import type { Searcher } from "../../knowledge/search/searcher.ts";
import { clausesOf, shortened } from "../../knowledge/search/sentences.ts";
import { termsOf } from "../../knowledge/search/terms.ts";
import { mayBeNoRequest } from "../../ticket/intake/index.ts";
import type { Plan } from "../../ticket/plans/index.ts";
import type { RunOutcome } from "../../ticket/runs/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { nonRequestIn, threatens } from "./intent.ts";
import { planByRules, type Routing } from "./plan.ts";
import type { TicketRequest } from "./request.ts";

/** To drop a request is much worse than to hand over a thank-you. A message that an article answers needs `certain`. */
const NO_REQUEST = { likely: 0.75, certain: 0.95 };

/** A clause of this many terms, of which the articles hold less than this share, is about something else. */
const LEFT_OVER = { terms: 3, coverage: 1 / 3 };

export type NoRequest = RunOutcome & { kind: "no_request" };

/** All of triage that needs no language model. */
export async function triageByCode(request: TicketRequest, routing: Routing): Promise<Plan | NoRequest> {
  const { ticket, searcher, hasAccount } = routing;
  const messages = [request.post, ...request.replies].filter(Boolean);
  const plan = await planByRules(request, routing);
  if (await hasThreat(request, ticket, searcher)) return { ...plan, threat: true };
  if (plan.tasks.some(({ wishes }) => wishes?.asked.length)) return plan;
  // A message with no words may be a screenshot, which a person can read.
  if (!mayBeNoRequest(ticket) || messages.length === 0 || ticket.attachments.length > 0) return plan;

  const readings = await Promise.all(messages.map((message) => nonRequestIn(message, searcher)));
  const bar = plan.searches?.some(({ doubt }) => doubt === null) ? NO_REQUEST.certain : NO_REQUEST.likely;
  // Talk that names a customer is about a ticket.
  const isNoRequest = readings.every(({ what, chance }) => chance >= bar && !(what === "chatter" && hasAccount));
  return isNoRequest && readings[0] ? { kind: "no_request", what: readings[0].what } : plan;
}

/** A reply that triage has already read is not read again. */
export async function hasThreat(
  { post, replies, unread }: TicketRequest,
  ticket: Ticket,
  searcher: Searcher,
): Promise<boolean> {
  const earlier = ticket.runs.findLast(
    ({ outcome, betweenWaves }) => outcome?.kind === "planned" && !betweenWaves,
  )?.outcome;
  if (unread.length < replies.length && earlier?.kind === "planned" && earlier.plan.threat) return true;
  return (await Promise.all([post, ...unread].filter(Boolean).map((message) => threatens(message, searcher)))).includes(
    true,
  );
}

/** Whether a language model could add nothing: each question has its article, and no clause is left over. */
export function isCertain(result: Plan | NoRequest, { post }: TicketRequest, { articles, words }: Library): boolean {
  if (!("tasks" in result) || result.threat) return false;
  const { searches = [] } = result;
  if (searches.some(({ doubt, by }) => doubt !== null || (by === "words" && !words.english))) return false;

  const best = articles.filter(({ kb, id }) => searches.some(({ passages }) => passages[0]?.source === `${kb}:${id}`));
  const isLeftOver = (clause: string): boolean =>
    termsOf(clause).length >= LEFT_OVER.terms && Math.max(...best.flatMap(words.coverage(clause))) < LEFT_OVER.coverage;
  return !clausesOf(shortened(post)).some(isLeftOver);
}
