import { capitalised, GAP, languageName } from "../../common/words.ts";
import type { TrackedAction } from "../actions/index.ts";
import {
  closestPassages,
  type Fact,
  type ReportedRun,
  reportsOf,
  sourceLabel,
  standingReplies,
} from "../facts/index.ts";
import { accountGap, attachmentGaps } from "../intake/index.ts";
import { actionsOf, childrenOf, GENERALIST, rejectionUnder, upstreamOf } from "../plans/index.ts";
import { statusOf, type Ticket } from "../state.ts";
import { describeTracked } from "./actions.ts";
import { draftOf, partialDraftOf, quotedLanguages } from "./draft.ts";

export const MAX_ARTICLES_PER_SPECIALIST = 3;

const UNCHECKED = "The wording of the reply could not be checked against its sources. Compare them before you send it.";
const JOINED =
  "The reply could not be composed as one, so its parts are only joined. Read it through before you send it.";

export interface Finding {
  specialist: string;
  recommendation: string;
  facts: Fact[];
}

/** The findings are assembled by code from the checked reports. No model retells them. */
export interface Answer {
  findings: Finding[];
  actions: TrackedAction[];
  notChecked: string[];
  draft: string | null;
  /** On a handover: the part of a reply that is ready, or a question for the customer. */
  partialDraft: string | null;
  /** Either of those in the desk's language, when it is in another. */
  translation: string | null;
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
  // A withdrawn proposal is history, unless the ticket was closed without it.
  const actions = actionsOf(ticket).filter(
    ({ action, status }, index, all) =>
      status !== "withdrawn" ||
      (ticket.resolution && !all.slice(index + 1).some((later) => later.action.target === action.target)),
  );
  const [whole, partial] = [draftOf(ticket), partialDraftOf(ticket)];
  const [draft, written] = [whole?.text ?? null, whole ?? partial];

  return {
    findings: [...reports.map((reported) => findingOf(ticket, reported, reports)), ...uncitedReplies(ticket, reports)],
    actions,
    notChecked: [
      ...new Set([
        ...previewGap(ticket),
        ...(gap ? [gap] : []),
        ...reports.flatMap(({ report }) => report.notChecked),
        ...attachmentGaps(ticket),
        ...(written?.unchecked ? [UNCHECKED] : []),
        ...(written?.joined ? [JOINED] : []),
        ...(draft === null ? [] : translationNotes(ticket)),
        ...(draft?.includes(GAP)
          ? [`Fill in each ${GAP} in the draft from the published article before you send it.`]
          : []),
      ]),
    ],
    draft,
    partialDraft: partial?.text ?? null,
    translation: written?.translation ?? null,
    closest: draft === null && statusOf(ticket) !== "working" ? closestPassages(ticket) : [],
  };
}

function previewGap({ helpdesk, isPreview, conversation, whyUnread }: Ticket): string[] {
  if (conversation)
    return conversation.isCutShort ? ["The conversation is very long, so a part of it was not read."] : [];
  const why = helpdesk ? whyUnread : isPreview && "Backline is not connected to that helpdesk.";
  return why ? [`Partial: only the preview of the helpdesk ticket was read. ${why}`] : [];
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
