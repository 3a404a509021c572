import { isSameData } from "../../common/same-data.ts";
import type { Changes } from "../changes.ts";
import type { SaveArticle } from "../commands.ts";
import { articleFault } from "../escalations/index.ts";
import { reportsOf } from "../facts/index.ts";
import { currentRuns, escalationsOfKind } from "../lookups.ts";
import { storable } from "../privacy/index.ts";
import type { Ticket } from "../state.ts";
import type { Feedback } from "./events.ts";

/** What an answer rests on. A reply that leaves the same facts in place leaves the same answer. */
function answerKey(ticket: Ticket): string {
  const reports = currentRuns(ticket).flatMap(({ outcome }) => (outcome?.kind === "reported" ? [outcome.report] : []));
  return JSON.stringify([...new Set(reports.flatMap(({ facts }) => facts.map(({ source }) => source)))].sort());
}

/** Each person's latest feedback, for as long as the answer that it judged stands. */
export function feedbackOn(ticket: Ticket): Feedback[] {
  return ticket.feedback.flatMap(({ on, at: _, ...given }) =>
    on === undefined || on === answerKey(ticket) ? [given] : [],
  );
}

/** A person's own draft. It cannot be true of a decision that came after it. */
export function correctionOf(ticket: Ticket): Feedback | undefined {
  const decisions = escalationsOfKind(ticket, "approval").flatMap(({ decided }) => decided?.at ?? []);
  const later = ticket.feedback.filter(({ at }) => decisions.every((decidedAt) => decidedAt < at));
  return feedbackOn({ ...ticket, feedback: later }).findLast(({ correction }) => correction);
}

/** Feedback needs an answer to be about, and the same feedback twice counts once. */
export function giveFeedback(changes: Changes, { by, helped, reason, correction }: Feedback): void {
  const { ticket } = changes;
  const given = {
    by,
    helped,
    reason: reason && storable(reason),
    ...(correction && { correction: storable(correction) }),
  };
  const repeated = feedbackOn(ticket).some((was) => isSameData({ ...was, by: was.by.id }, { ...given, by: by.id }));
  if (!repeated && reportsOf(ticket).length > 0)
    changes.add({ type: "FeedbackGiven", ...given, on: answerKey(ticket) });
}

export function saveAsArticle(changes: Changes, { by, controls, article }: SaveArticle): void {
  const [title, body] = [storable(article.title), storable(article.body)];
  if (articleFault(changes.ticket, article, by, controls) || changes.ticket.savedArticles.includes(title)) return;
  changes.add({ type: "ArticleSaved", by, specialist: article.specialist, title, body });
}
