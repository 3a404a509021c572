import { listed } from "../../common/words.ts";
import {
  type Action,
  type ActionStatus,
  describeAction,
  isProposal,
  isSameAction,
  kindOf,
  type TrackedAction,
  withoutMentionOf,
} from "../actions/index.ts";
import { rulesOf } from "../escalations/index.ts";
import { type Report, type ReportedRun, type Search, standingSearches, type WordingCheck } from "../facts/index.ts";
import { correctionOf } from "../intake/index.ts";
import { engineOf, openEscalations } from "../lookups.ts";
import {
  actionsOf,
  actionsToTell,
  currentComposition,
  isSettledByProposal,
  latestPlan,
  rejectionUnder,
  replyParts,
} from "../plans/index.ts";
import { statusOf, type Ticket } from "../state.ts";

export interface Draft extends WordingCheck {
  text: string;
  /** Composing failed, so code has put the parts one after another. */
  joined?: true;
}

/** A draft reads as complete, so there is none while anything but an approval is outstanding. */
export function draftOf(ticket: Ticket): Draft | undefined {
  const status = statusOf(ticket);
  const onlyApproval =
    status === "escalated" && openEscalations(ticket).every((open) => isProposal(open) || open.cause === "follow_up");
  if (status !== "answered" && !onlyApproval) return undefined;

  const correction = correctionOf(ticket)?.correction;
  if (correction) return { text: correction };

  return afterIncidentReply(ticket, ownDraft(ticket));
}

function afterIncidentReply({ incident }: Ticket, own: Draft | undefined): Draft | undefined {
  const shared = incident?.reply;
  return shared ? { ...own, text: [shared, own?.text ?? []].flat().join("\n\n") } : own;
}

function ownDraft(ticket: Ticket): Draft | undefined {
  const outcome = currentComposition(ticket)?.outcome;
  if (outcome?.kind === "composed")
    return { text: outcome.reply, translation: outcome.translation, unchecked: outcome.unchecked };

  const parts = replyParts(ticket).filter((part) => replyHolds(ticket, part));
  const draft = joinParts(ticket, parts, actionsToTell(ticket));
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
  const usable = replyParts(ticket).filter(({ run, report: { engine, verdict, confidence, actions } }) => {
    const isWhole = engine === "claude" || (verdict === "answered" && open.every(({ cause }) => cause === "incident"));
    return isWhole && confidence !== "low" && actions.length === 0 && !rejectionUnder(ticket, run);
  });
  return afterIncidentReply(ticket, joinParts(ticket, usable, []));
}

function joinParts(
  ticket: Ticket,
  parts: readonly ReportedRun[],
  actions: readonly TrackedAction[],
): Draft | undefined {
  const reports = parts.map(({ report }) => report);
  // An article's general rule must not stand beside a person's exception to it.
  const overruled = isSettledByProposal(ticket) ? actions.map(({ action }) => action.type) : [];
  const replies = reports.map((report) => withoutMentionOf(withArticleLinks(report), overruled));
  const isPromised = ({ action, status }: TrackedAction): boolean =>
    status === "proposed" &&
    reports.some((one) => !one.promisesNothing && one.actions.some((own) => isSameAction(own, action)));
  const told = actionSentences(actions.filter((tracked) => !isPromised(tracked)));
  // They follow the part that gives the reason for them.
  const place = reports.findIndex(({ promisesNothing, actions }) => promisesNothing && actions.length > 0) + 1;
  const paragraphs = [...new Set(replies.toSpliced(place, 0, told))].filter(Boolean);
  if (paragraphs.length === 0) return undefined;
  const inEnglish = quotedLanguages(ticket).every(({ passage = "en" }) => passage === "en");
  const greeting =
    reports.find((report) => report.greeting !== undefined)?.greeting ?? (inEnglish ? "Thanks for writing in." : "");
  const translated = reports.some(({ translation }) => translation);
  return {
    // An incident's reply comes first, and has a greeting of its own.
    text: [ticket.incident?.reply ? "" : greeting, ...paragraphs].filter(Boolean).join("\n\n"),
    ...(translated && {
      translation: [told, ...reports.map(({ translation, reply }) => translation ?? reply)].join("\n\n").trim(),
    }),
    ...(reports.some(({ unchecked }) => unchecked) && { unchecked: true }),
  };
}

function actionSentences(actions: readonly TrackedAction[]): string {
  const phrases = (wanted: ActionStatus, tense: "will" | "have"): string[] =>
    actions.flatMap(({ action, status }) => (status === wanted && kindOf(action).forCustomer(action)?.[tense]) || []);
  const [done, proposed] = [phrases("succeeded", "have"), phrases("proposed", "will")];
  const refusal =
    done.length + proposed.length > 0
      ? `We have not ${phrases("rejected", "have").join(" or ")}.`
      : `We have reviewed this, and are not able to ${phrases("rejected", "will").join(" or ")}.`;
  return [
    done.length > 0 && `We have ${listed(done)}.`,
    proposed.length > 0 && `We will ${listed(proposed)}.`,
    actions.some(({ status }) => status === "rejected") && refusal,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The languages of each question that the rules engine answers, and of the passage that it quotes. */
export function quotedLanguages(ticket: Ticket): Search["languages"][] {
  return standingSearches(ticket).flatMap(({ search, run }) =>
    engineOf(ticket, run) === "rules" ? [search.languages] : [],
  );
}

/** The rules engine quotes one passage, so the customer is told where the rest is. */
function withArticleLinks({ reply, engine, facts }: Report): string {
  const quoted =
    engine === "rules"
      ? facts.filter(
          ({ article, value }) => article && value.split("\n\n").some((paragraph) => reply.includes(paragraph)),
        )
      : [];
  const links = new Set(quoted.flatMap(({ url }) => (url ? [`The full article: ${url}`] : [])));
  return [reply.trim(), ...links].join("\n\n");
}

/** A reply may promise what its report proposed, so it goes when that was rejected, lowered or replaced. */
function replyHolds(ticket: Ticket, { report }: ReportedRun): boolean {
  const standing = actionsOf(ticket).filter(({ status }) => status === "proposed" || status === "succeeded");
  const stands = (proposed: Action): boolean =>
    standing.some(({ action }) => describeAction(action) === describeAction(proposed));
  return report.promisesNothing || report.actions.every(stands);
}
