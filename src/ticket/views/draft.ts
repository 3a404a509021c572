import { listed } from "../../common/words.ts";
import { actionsUnder, approvalOf, describeAction, isProposal, kindOf, type TrackedAction } from "../actions/index.ts";
import { type Report, type ReportedRun, type Search, standingSearches } from "../facts/index.ts";
import { engineOf, openEscalations } from "../lookups.ts";
import { statusOf, type Ticket } from "../state.ts";

/** A draft reads as complete, so there is none while anything but an approval is outstanding. */
export function draftOf(
  ticket: Ticket,
  reports: readonly ReportedRun[],
  actions: readonly TrackedAction[],
): string | null {
  const status = statusOf(ticket);
  const onlyApproval = status === "escalated" && openEscalations(ticket).every(isProposal);
  if (status !== "answered" && !onlyApproval) return null;

  // A specialist that delegates writes the reply for its child too.
  const replies = reports
    .filter((reported) => !reported.run.parent && !reported.run.task.factsOnly && replyHolds(ticket, reported))
    .map(({ report }) => withArticleLinks(report));
  const done = actions.flatMap(
    ({ action, status }) => (status === "succeeded" && kindOf(action).forCustomer(action)) || [],
  );
  const parts = [...(done.length > 0 ? [`We have ${listed(done)}.`] : []), ...new Set(replies.filter(Boolean))];
  const inEnglish = quotedLanguages(ticket).every(({ passage = "en" }) => passage === "en");
  return parts.length > 0 ? [...(inEnglish ? ["Thanks for writing in."] : []), ...parts].join("\n\n") : null;
}

/** The languages of each question that the rules engine answers, and of the passage that it quotes. */
export function quotedLanguages(ticket: Ticket): Search["languages"][] {
  return standingSearches(ticket).flatMap(({ search, run }) =>
    engineOf(ticket, run) === "rules" ? [search.languages] : [],
  );
}

/** The rules engine quotes one passage, so the customer is told where the rest is. */
function withArticleLinks({ reply, engine, facts }: Report): string {
  const quoted = engine === "rules" ? facts.filter(({ article, value }) => article && reply.includes(value)) : [];
  const links = new Set(quoted.flatMap(({ url }) => (url ? [`The full article: ${url}`] : [])));
  return [reply.trim(), ...links].join("\n\n");
}

/** A reply may promise what its report proposed, so it goes when that was rejected or lowered. */
function replyHolds(ticket: Ticket, { run, report }: ReportedRun): boolean {
  const approval = approvalOf(ticket, run.id);
  if (!approval) return true;

  const standing = actionsUnder(ticket, approval).filter(
    ({ status }) => status === "proposed" || status === "succeeded",
  );
  return report.actions.every((proposed) =>
    standing.some(({ action }) => describeAction(action) === describeAction(proposed)),
  );
}
