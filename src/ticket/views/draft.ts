import { listed } from "../../common/words.ts";
import { actionsUnder, approvalOf, describeAction, isProposal, kindOf } from "../actions/index.ts";
import { rulesOf } from "../escalations/index.ts";
import { type Report, type ReportedRun, type Search, standingSearches, type WordingCheck } from "../facts/index.ts";
import { engineOf, openEscalations } from "../lookups.ts";
import { actionsOf, currentComposition, latestPlan, rejectionUnder, replyParts } from "../plans/index.ts";
import { statusOf, type Ticket } from "../state.ts";

export interface Draft extends WordingCheck {
  text: string;
  /** Composing failed, so code has put the parts one after another. */
  joined?: true;
}

/** A draft reads as complete, so there is none while anything but an approval is outstanding. */
export function draftOf(ticket: Ticket): Draft | undefined {
  const status = statusOf(ticket);
  const onlyApproval = status === "escalated" && openEscalations(ticket).every(isProposal);
  if (status !== "answered" && !onlyApproval) return undefined;

  const outcome = currentComposition(ticket)?.outcome;
  if (outcome?.kind === "composed")
    return { text: outcome.reply, translation: outcome.translation, unchecked: outcome.unchecked };

  const done = actionsOf(ticket).flatMap(
    ({ action, status }) => (status === "succeeded" && kindOf(action).forCustomer(action)) || [],
  );
  const parts = replyParts(ticket).filter((part) => replyHolds(ticket, part));
  const draft = joinParts(ticket, parts, done.length > 0 ? [`We have ${listed(done)}.`] : []);
  return draft && outcome ? { ...draft, joined: true } : draft;
}

/** On a handover: what Claude's specialists could already tell the customer, or else a question to send back. */
export function partialDraftOf(ticket: Ticket): Draft | undefined {
  const open = openEscalations(ticket);
  if (statusOf(ticket) !== "escalated" || !open.some((one) => one.kind === "handover" && rulesOf(one).followsFindings))
    return undefined;

  const question = open.some(({ cause }) => cause === "unclear") && latestPlan(ticket)?.questionForCustomer;
  if (question) return { text: question };
  // A part that promises an action is usable only with the decision on it.
  const usable = replyParts(ticket).filter(({ run, report: { engine, confidence, actions } }) => {
    return engine === "claude" && confidence !== "low" && actions.length === 0 && !rejectionUnder(ticket, run);
  });
  return joinParts(ticket, usable, []);
}

function joinParts(ticket: Ticket, parts: readonly ReportedRun[], lead: readonly string[]): Draft | undefined {
  const reports = parts.map(({ report }) => report);
  const paragraphs = [...lead, ...new Set(reports.map(withArticleLinks))];
  if (paragraphs.length === 0) return undefined;

  const inEnglish = quotedLanguages(ticket).every(({ passage = "en" }) => passage === "en");
  const greeting =
    reports.find((report) => report.greeting !== undefined)?.greeting ?? (inEnglish ? "Thanks for writing in." : "");
  const translated = reports.some(({ translation }) => translation);
  return {
    text: [greeting, ...paragraphs].filter(Boolean).join("\n\n"),
    ...(translated && {
      translation: [...lead, ...reports.map(({ translation, reply }) => translation ?? reply)].join("\n\n"),
    }),
    ...(reports.some(({ unchecked }) => unchecked) && { unchecked: true }),
  };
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
