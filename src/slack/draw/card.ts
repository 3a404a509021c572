import type { Button, KnownBlock } from "@slack/types";
import { listed } from "../../common/words.ts";
import { isProposal, isUnderWay } from "../../ticket/actions/index.ts";
import { describeUsage } from "../../ticket/budget/index.ts";
import { rulesOf } from "../../ticket/escalations/index.ts";
import { boardOf, reportsOf } from "../../ticket/facts/index.ts";
import {
  correctionOf,
  feedbackOn,
  isRevivable,
  NON_REQUEST_WORDS,
  slackSourceOf,
  threadOf,
} from "../../ticket/intake/index.ts";
import { currentRuns, isActive, isDelegation, openEscalations } from "../../ticket/lookups.ts";
import { mayPropose } from "../../ticket/plans/index.ts";
import { isClosed, statusOf, type Ticket } from "../../ticket/state.ts";
import {
  type Answer,
  answerOf,
  isCoordinated,
  progressOf,
  refOf,
  type TaskProgress,
} from "../../ticket/views/index.ts";
import { escaped } from "../mrkdwn.ts";
import { historyBlocks } from "./approval.ts";
import { blockquote, button, buttonRow, context, inline, section, sections } from "./blocks.ts";
import { ASKING, askBlocks, decisionButtons, outcomeOf } from "./escalation.ts";
import { actionsBlocks, findingsBlocks } from "./findings.ts";
import { relatedBlocks } from "./memory/related.ts";
import { customerSuffix, type Drawing, incidentSuffix, type RenderContext, threadLink } from "./render-context.ts";

export const CARD_BUTTONS = {
  helped: "helped",
  wrong: "wrong",
  evidence: "evidence",
  propose: "propose",
  takeOver: "take_ticket",
  saveArticle: "save_article",
  leaveIncident: "leave_incident",
  treatAsTicket: "treat_as_ticket",
} as const;

const DRAFT_LENGTH = 6_000;
const PLAN_LENGTH = 700;
const ORIGIN_LENGTH = 700;
const OBJECTION_LENGTH = 600;

export function drawCard(rendering: RenderContext): Drawing {
  const { ticketId, ticket } = rendering;
  const ref = refOf(ticketId);
  const { icon, words } = headline(rendering);
  const body = bodyOf(rendering);
  const cut = body.some((block) => block.type === "section" && block.text?.text.endsWith("…"));
  const shortened = cut ? [`Shortened: \`backline show ${ref}\` has it all`] : [];
  return {
    text: `${ref}: ${words}`,
    heading: `${icon} *${words}*${customerSuffix(ticket)}${incidentSuffix(rendering)}`,
    blocks: [
      ...originOf(rendering),
      ...body,
      ...relatedBlocks(rendering),
      ...planOf(ticket),
      ...historyOf(rendering),
      context([ref, ...notesOn(rendering), ...shortened].join(" · ")),
    ],
  };
}

export function headline({ ticket, paused }: Pick<RenderContext, "ticket" | "paused">): {
  icon: string;
  words: string;
} {
  switch (statusOf(ticket)) {
    case "working": {
      if (paused) return { icon: ":double_vertical_bar:", words: "Waiting until Backline is resumed" };
      if (!currentRuns(ticket).some(isActive) && !ticket.remedies.some(isUnderWay))
        return { icon: ":hourglass:", words: "Waiting for the refund to go through" };
      if (!currentRuns(ticket).some(isActive)) return { icon: ":hourglass:", words: "Carrying out what was approved" };
      if (
        currentRuns(ticket)
          .filter(isActive)
          .every(({ kind }) => kind === "review")
      )
        return { icon: ":mag:", words: "Checking the answer" };
      if (
        currentRuns(ticket)
          .filter(isActive)
          .every(({ kind }) => kind === "compose")
      )
        return { icon: ":mag:", words: "Writing the reply" };
      const busy = [
        ...new Set(
          currentRuns(ticket)
            .filter((run) => isActive(run) && isDelegation(run))
            .map(({ agent }) => agent),
        ),
      ];
      return { icon: ":mag:", words: busy.length > 0 ? `Looking into this with ${listed(busy)}` : "Looking into this" };
    }
    case "answered":
      if (ticket.escalations.findLast(isProposal)?.decided?.decision.type === "reject")
        return { icon: ":x:", words: "Proposal rejected" };
      if (feedbackOn(ticket).some(({ helped }) => !helped)) return { icon: ":x:", words: "Marked wrong" };
      if (ticket.incident)
        return {
          icon: ":white_check_mark:",
          words: ticket.incident.isOver ? "The incident is over" : "Incident reply ready",
        };
      return { icon: ":white_check_mark:", words: isByRules(ticket) ? "Likely answer" : "Answered" };
    case "escalated": {
      const open = openEscalations(ticket);
      const onCard = open.find((escalation) => !rulesOf(escalation).hasOwnMessage);
      if (onCard?.cause === "incident") return { icon: ":rotating_light:", words: "Part of an incident" };
      if (onCard) return ASKING[onCard.kind];
      const approval = open.some(({ kind }) => kind === "approval");
      return { icon: ":hourglass:", words: approval ? "Waiting for approval" : "Waiting for an answer" };
    }
    case "resolved":
      return { icon: ":ballot_box_with_check:", words: ticket.resolution?.text ? "Resolved" : "Taken over" };
    case "cancelled":
      if (ticket.noRequest && isRevivable(ticket))
        return { icon: ":zzz:", words: `Taken for ${NON_REQUEST_WORDS[ticket.noRequest]}` };
      return { icon: ":no_entry_sign:", words: "Cancelled" };
  }
}

function isByRules(ticket: Ticket): boolean {
  return reportsOf(ticket).some(({ report }) => report.engine === "rules");
}

function bodyOf(rendering: RenderContext): KnownBlock[] {
  const { ticket } = rendering;
  const status = statusOf(ticket);
  const answer = answerOf(ticket);
  const asks = openEscalations(ticket)
    .filter((escalation) => !rulesOf(escalation).hasOwnMessage)
    .flatMap((escalation) => [...askBlocks(rendering, escalation), ...decisionButtons(rendering, escalation)]);

  if (status === "working")
    return [
      ...asks,
      ...actionsBlocks(answer.actions.some(({ isPending }) => isPending) ? answer.actions : []),
      ...buttonRow(takeOverButton(rendering)),
    ];
  if (isRevivable(ticket))
    return buttonRow([button(CARD_BUTTONS.treatAsTicket, "Treat as a ticket", String(rendering.ticketId))]);
  if (ticket.cancellation !== null)
    return [section(escaped(ticket.cancellation)), ...asks, ...actionsBlocks(answer.actions)];
  if (ticket.resolution)
    return [...resolutionOf(ticket), ...asks, ...actionsBlocks(answer.actions), ...buttonsOf(rendering, false)];

  // The sides of a conflict are its findings.
  if (openEscalations(ticket).some(({ kind }) => kind === "conflict")) return [...asks, ...buttonsOf(rendering, false)];

  return [
    ...asks,
    ...actionsBlocks(answer.actions),
    ...findingsBlocks(answer),
    ...historyBlocks(rendering, "message"),
    ...objectionsTo(ticket),
    ...draftBlocks(ticket, answer),
    ...buttonsOf(rendering, answer.findings.length > 0 && asks.length === 0),
  ];
}

function draftBlocks(ticket: Ticket, { draft, partialDraft, translation }: Answer): KnownBlock[] {
  const text = draft ?? partialDraft;
  if (!text) return [];
  // The translation shares the draft's room, since Slack limits the whole message.
  const room = translation ? DRAFT_LENGTH / 2 : DRAFT_LENGTH;
  return [
    ...sections(`${draftTitle(ticket, draft !== null)}\n${blockquote(text)}`, room),
    ...(translation ? sections(`*Translation*, not to send\n${blockquote(translation)}`, room) : []),
  ];
}

function draftTitle(ticket: Ticket, isWhole: boolean): string {
  const corrector = correctionOf(ticket)?.by.id;
  if (isWhole && corrector) return `*Draft reply*, as <@${corrector}> corrected it`;
  if (isWhole)
    return openEscalations(ticket).some(isProposal) ? "*Draft reply*, to send once approved" : "*Draft reply*";
  const isQuestion = openEscalations(ticket).some(({ cause }) => cause === "unclear");
  return isQuestion ? "*Question to send back*" : "*Start of a reply*, for you to finish";
}

function resolutionOf({ resolution, helpdesk }: Ticket): KnownBlock[] {
  if (!resolution) return [];
  const { by, text } = resolution;
  if (by === helpdesk?.system) return [section(escaped(text ?? ""))];
  return [section(text ? `<@${by}> wrote:\n${blockquote(text)}` : `<@${by}> has this. Backline will stay out of it.`)];
}

/** A card that is not in its ticket's thread says what was asked, and where. */
function originOf({ ticket, slack }: RenderContext): KnownBlock[] {
  if (!slackSourceOf(ticket)?.isShared || ticket.cancellation !== null) return [];
  const where = threadLink(threadOf(ticket), slack.identity, "a shared channel");
  return [
    section(
      `<@${ticket.author}> asked in ${where}, where Backline posts nothing:\n${blockquote(ticket.text)}`,
      ORIGIN_LENGTH,
    ),
  ];
}

export function objectionsTo(ticket: Ticket, length = OBJECTION_LENGTH): KnownBlock[] {
  return feedbackOn(ticket)
    .filter(({ helped }) => !helped)
    .slice(-2)
    .map(({ by, reason }) =>
      section(`:x: <@${by.id}> says that this is wrong${reason ? `: “${inline(reason)}”` : "."}`, length),
    );
}

/** A spent budget has a button of its own for it. */
function takeOverButton({ ticketId, ticket }: RenderContext): Button[] {
  const isOffered = !isClosed(ticket) && !openEscalations(ticket).some(({ kind }) => kind === "budget");
  return isOffered ? [button(CARD_BUTTONS.takeOver, "Take over", String(ticketId))] : [];
}

function buttonsOf(rendering: RenderContext, isAnswer: boolean): KnownBlock[] {
  const { ticketId, ticket } = rendering;
  const isWrong = feedbackOn(ticket).some(({ helped }) => !helped);
  const value = String(ticketId);
  return buttonRow([
    ...(isAnswer ? [button(CARD_BUTTONS.helped, "Helped", value), button(CARD_BUTTONS.wrong, "Wrong…", value)] : []),
    ...(boardOf(ticket).size > 0 || rendering.related?.similar.length
      ? [button(CARD_BUTTONS.evidence, "Evidence", value)]
      : []),
    ...(mayPropose(ticket) ? [button(CARD_BUTTONS.propose, "Propose…", value)] : []),
    ...(isWrong && ticket.savedArticles.length === 0
      ? [button(CARD_BUTTONS.saveArticle, "Correct and save…", value)]
      : []),
    ...(ticket.incident && !isClosed(ticket)
      ? [button(CARD_BUTTONS.leaveIncident, "Take out of the incident", value)]
      : []),
    ...takeOverButton(rendering),
  ]);
}

const TASK_ICONS: Record<TaskProgress["status"], string> = {
  waiting: ":white_circle:",
  working: ":mag:",
  done: ":white_check_mark:",
  rejected: ":x:",
  failed: ":x:",
  skipped: ":no_entry_sign:",
};

/** Independent tasks need no diagram: the heading names them. */
function planOf(ticket: Ticket): KnownBlock[] {
  if (isClosed(ticket) || !(isCoordinated(ticket) || ticket.reworks.length > 0)) return [];
  const tasks = progressOf(ticket).map(({ id, status, dependsOn, reviewOf, parent, attempts }) => {
    const notes = [
      reviewOf.length === 0 && dependsOn.length > 0 && `after ${listed(dependsOn)}`,
      parent && `for ${parent}`,
      attempts > 1 && `attempt ${attempts}`,
    ].filter(Boolean);
    return `${TASK_ICONS[status]} ${escaped(notes.length > 0 ? `${id} (${notes.join(", ")})` : id)}`;
  });
  return tasks.length > 0 ? [context(`Plan: ${tasks.join(" · ")}`, PLAN_LENGTH)] : [];
}

const SENT_WORDS = {
  as_is: "An agent sent the draft as it was.",
  edited: "An agent edited the draft and sent it.",
  unused: "An agent replied without the draft.",
  no_draft: "An agent has replied to the customer.",
};

/** The latest decisions and feedback. A resolution has its own place above. */
function historyOf(rendering: RenderContext): KnownBlock[] {
  const { confirmedBy, escalations, savedArticles, sent } = rendering.ticket;
  const lines = [
    ...(confirmedBy ? [`<@${confirmedBy}> made this a ticket.`] : []),
    ...escalations.flatMap((escalation) => {
      const type = escalation.decided?.decision.type;
      return type && type !== "resolve" && type !== "take_over" ? [outcomeOf(rendering, escalation)] : [];
    }),
    ...feedbackOn(rendering.ticket).flatMap(({ by, helped }) => (helped ? `<@${by.id}> found this helpful.` : [])),
    ...sent.slice(-1).map(({ draft }) => SENT_WORDS[draft?.use ?? "no_draft"]),
    ...savedArticles.map((title) => `Saved as the article “${escaped(title)}”.`),
  ];
  return lines.length > 0 ? [context(lines.slice(-4).join("\n"))] : [];
}

function notesOn({ ticket, usage }: RenderContext): string[] {
  const status = statusOf(ticket);
  if (status === "working") return [];

  const cost = `Cost: ${describeUsage(usage)}`;
  if (status !== "answered" && status !== "escalated") return [cost];
  return [
    cost,
    currentRuns(ticket).some(({ fallback }) => fallback) && "Claude was unavailable, so the rules engine stood in",
    isByRules(ticket) && "No model wrote this: check that it fits",
    ticket.sampleRecords && "Sample records, not real accounts",
    ticket.revision > 1 && !ticket.incident && !ticket.leftIncident && "Looked at again after a reply or an edit",
  ].filter((note) => note !== false);
}
