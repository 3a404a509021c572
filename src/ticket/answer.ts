import { type ActionStatus, actionsOf, actionsUnder, approvalOf, type TrackedAction } from "./approval.ts";
import { attachmentGaps } from "./attachments.ts";
import { accountGap } from "./customer.ts";
import { isProposal, openEscalations } from "./escalation.ts";
import { formatMoney } from "./money.ts";
import { GENERALIST } from "./plan.ts";
import { type Action, describeAction, type Fact, type Report, sourceLabel } from "./report.ts";
import { standingReplies } from "./requests.ts";
import { rejectionUnder } from "./review.ts";
import { childrenOf, engineOf, upstreamOf } from "./runs.ts";
import { closestPassages, type Search, standingSearches } from "./searches.ts";
import { type ReportedRun, reportsOf, statusOf, type Ticket } from "./state.ts";
import { capitalised, GAP, languageName, listed } from "./words.ts";

export const MAX_ARTICLES_PER_SPECIALIST = 3;

export interface Finding {
  specialist: string;
  recommendation: string;
  facts: Fact[];
}

/** Assembled by code from the checked reports. No model retells them. */
export interface Answer {
  findings: Finding[];
  actions: TrackedAction[];
  notChecked: string[];
  draft: string | null;
  /** With no draft, the articles that came nearest to each question, best first. */
  closest: Fact[];
}

export function answerOf(ticket: Ticket): Answer {
  const { customer } = ticket;
  const reports = reportsOf(ticket).filter(({ report }) => report.verdict !== "out_of_scope");
  const gap =
    reports.length > 0 || customer?.status === "several"
      ? accountGap(customer ?? { status: "lookup_failed" })
      : undefined;
  // Proposals that were withdrawn are history, which the escalations keep.
  const actions = actionsOf(ticket).filter(({ status }) => status !== "withdrawn");
  const draft = draftOf(ticket, reports, actions);

  return {
    findings: [...reports.map((reported) => findingOf(ticket, reported, reports)), ...uncitedReplies(ticket, reports)],
    actions,
    notChecked: [
      ...new Set([
        ...(gap ? [gap] : []),
        ...reports.flatMap(({ report }) => report.notChecked),
        ...attachmentGaps(ticket),
        ...(draft === null ? [] : translationNotes(ticket)),
        ...(draft?.includes(GAP)
          ? [`Fill in each ${GAP} in the draft from the published article before you send it.`]
          : []),
      ]),
    ],
    draft,
    closest: draft === null && statusOf(ticket) !== "working" ? closestPassages(ticket) : [],
  };
}

/** The languages of each question that the rules engine answers, and of the passage that it quotes. */
function quotedLanguages(ticket: Ticket): Search["languages"][] {
  return standingSearches(ticket).flatMap(({ search, run }) =>
    engineOf(ticket, run) === "rules" ? [search.languages] : [],
  );
}

function translationNotes(ticket: Ticket): string[] {
  return quotedLanguages(ticket).flatMap(({ question, passage }) =>
    question && passage && question !== passage
      ? [
          `The draft is in ${languageName(passage)}, which is not the customer's language. Translate it into ${languageName(question)} before you send it.`,
        ]
      : [],
  );
}

/** A fact that was handed on is shown once, under whoever found it. */
function findingOf(ticket: Ticket, { run, report }: ReportedRun, all: readonly ReportedRun[]): Finding {
  const givers = [...upstreamOf(ticket, run), ...childrenOf(ticket, run)];
  const handedOn = all.flatMap((other) => (givers.includes(other.run) ? other.report.facts.map(({ key }) => key) : []));
  const facts = report.facts.filter(({ key }) => !handedOn.includes(key));
  const recommendation = `${rejectionUnder(ticket, run) ? "Did not pass review: " : ""}${report.recommendation}`;
  return { specialist: run.agent, recommendation, facts };
}

/** What a peer replied that no report cites, as when the reply came after its asker had finished. */
function uncitedReplies(ticket: Ticket, reports: readonly ReportedRun[]): Finding[] {
  const cited = reports.flatMap(({ report }) => report.facts);
  return standingReplies(ticket)
    .map(({ asker, author, facts }) => ({
      specialist: author.agent,
      recommendation: `Found in answer to a question from ${asker.agent}.`,
      facts: facts.filter(({ key, value }) => !cited.some((fact) => fact.key === key && fact.value === value)),
    }))
    .filter(({ facts }) => facts.length > 0);
}

/** A draft reads as complete, so there is none while anything but an approval is outstanding. */
function draftOf(ticket: Ticket, reports: readonly ReportedRun[], actions: readonly TrackedAction[]): string | null {
  const status = statusOf(ticket);
  const onlyApproval = status === "escalated" && openEscalations(ticket).every(isProposal);
  if (status !== "answered" && !onlyApproval) return null;

  // A specialist that delegates writes the reply for its child too.
  const replies = reports
    .filter((reported) => !reported.run.parent && !reported.run.task.factsOnly && replyHolds(ticket, reported))
    .map(({ report }) => withArticleLinks(report));
  const done = actions.filter(({ status }) => status === "succeeded").map(({ action }) => toCustomer(action));
  const parts = [...(done.length > 0 ? [`We have ${listed(done)}.`] : []), ...new Set(replies.filter(Boolean))];
  const inEnglish = quotedLanguages(ticket).every(({ passage = "en" }) => passage === "en");
  return parts.length > 0 ? [...(inEnglish ? ["Thanks for writing in."] : []), ...parts].join("\n\n") : null;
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

function toCustomer(action: Action): string {
  return action.type === "refund"
    ? `refunded ${formatMoney(action.amount)} on invoice ${action.target}`
    : `cancelled your ${action.plan} subscription`;
}

const STATUS_WORDS: Record<ActionStatus, string> = {
  proposed: "proposed, not done",
  approved: "approved, not done yet",
  rejected: "rejected",
  withdrawn: "not done",
  succeeded: "done",
  failed: "failed",
  unknown: "result unknown",
};

export function describeTracked({ action, status, byHand }: TrackedAction): string {
  return `${describeAction(action)}: ${byHand ? "approved, for a person to do" : STATUS_WORDS[status]}`;
}

/** Cited article ids, each specialist's best first. */
export function articlesOf({ findings }: Answer): string[] {
  const bySpecialist = new Map<string, string[]>();
  for (const { specialist, facts } of findings) {
    const ids = [...(bySpecialist.get(specialist) ?? []), ...facts.flatMap(({ article }) => article ?? [])];
    bySpecialist.set(
      specialist,
      [...new Set(ids)].slice(0, specialist === GENERALIST ? undefined : MAX_ARTICLES_PER_SPECIALIST),
    );
  }
  return [...new Set([...bySpecialist.values()].flat())];
}

/** The findings as plain text, or null when there is nothing to say. */
export function answerText({ findings, actions, notChecked }: Answer): string | null {
  const bullets = (lines: readonly string[]): string[] => lines.map((line) => `- ${line}`);
  const paragraphs = findings.map(({ specialist, recommendation, facts }) => [
    `${capitalised(specialist)}: ${recommendation}`,
    ...bullets(facts.map((fact) => `${fact.value} [${sourceLabel(fact)}]`)),
  ]);
  if (actions.length > 0) paragraphs.push(["Actions:", ...bullets(actions.map(describeTracked))]);
  if (notChecked.length > 0) paragraphs.push(notChecked);
  return paragraphs.map((lines) => lines.join("\n")).join("\n\n") || null;
}
