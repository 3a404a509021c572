import type { KnownBlock } from "@slack/types";
import { oneLine } from "../../common/words.ts";
import { type Approval, describeAction, isPastRefundDays, kindOf } from "../../ticket/actions/index.ts";
import type { Escalation } from "../../ticket/escalations/index.ts";
import { agentsWords } from "../../ticket/intake/index.ts";
import { isOnHold } from "../../ticket/lookups.ts";
import type { Ticket } from "../../ticket/state.ts";
import { describeTracked, refOf } from "../../ticket/views/index.ts";
import { escaped } from "../mrkdwn.ts";
import { blockquote, bullets, context, section, slackDate } from "./blocks.ts";
import { type RenderContext, threadLink } from "./render-context.ts";

// What an approver is shown beside the actions themselves.

const LENGTH = { actions: 1_500, account: 1_500, history: 1_200, words: 300 };
const HISTORY_SHOWN = 5;

/** Each action, with what else will follow from it. */
export function stepsBlocks({ ticket }: RenderContext, { actions, proposedBy, openedAt }: Approval): KnownBlock[] {
  const isOld = actions.some((action) => isPastRefundDays(action, ticket.limits, new Date(openedAt)));
  const lines = [
    ...(proposedBy ? [`<@${proposedBy.id}> proposes:`] : []),
    ...actions.map(
      (action) => `• ${escaped([`${describeAction(action)}.`, ...kindOf(action).consequences(action)].join(" "))}`,
    ),
    ...(isOld
      ? [`The charge is older than ${ticket.limits.refundDays} days, so it needs an approver with no limit.`]
      : []),
  ];
  return [section(lines.join("\n"), LENGTH.actions)];
}

/** The account's other subscriptions, refunds and credits. */
export function backgroundBlocks({ background = [], facts, actions }: Approval): KnownBlock[] {
  const others = background.filter(
    ({ key, source }) =>
      !facts.some((fact) => fact.key === key) && !actions.some(({ target }) => source.endsWith(`:${target}`)),
  );
  const lines = bullets(others.map(({ value }) => value));
  return lines.length > 0 ? [section(["*Also on the account*", ...lines].join("\n"), LENGTH.account)] : [];
}

/** Another ticket's reasons show only in a form, since erasing that ticket could not reach a message on this one. */
export function historyBlocks({ history, slack }: RenderContext, where: "message" | "form"): KnownBlock[] {
  const lines = history
    .filter(({ status }) => status !== "withdrawn")
    .slice(-HISTORY_SHOWN)
    .map((past) => {
      const { status, by, at, reason, thread, ticketId } = past;
      const why = where === "form" && reason ? ` “${escaped(oneLine(reason, LENGTH.words))}”` : "";
      const decision = `${threadLink(thread, slack.identity, refOf(ticketId))}, ${escaped(by.name)}, ${slackDate(at)}`;
      return `${status === "rejected" ? ":warning:" : "•"} ${escaped(describeTracked(past))} (${decision})${why}`;
    });
  return lines.length > 0 ? [section(["*Earlier for this customer*", ...lines].join("\n"), LENGTH.history)] : [];
}

/** How many replies are shown, and how much of each. */
const REPLIES = { message: { count: 2, length: 500 }, form: { count: 25, length: 2_800 } };

/** A message shows the latest replies that may bear on the money. The form also shows those that were taken for remarks. */
export function repliesBlocks(ticket: Ticket, escalation: Escalation, where: "message" | "form"): KnownBlock[] {
  if (escalation.kind !== "approval" || escalation.status !== "open") return [];

  const { count, length } = REPLIES[where];
  const all = ticket.followUps.filter(
    ({ text, isHarmless, kind }) => text !== "" && (where === "form" || (!isHarmless && kind)),
  );
  const kept = [...all.filter(({ isHarmless }) => isHarmless), ...all.filter(({ isHarmless }) => !isHarmless)].slice(
    -count,
  );
  const hidden = all.length - kept.length;
  return [
    ...(isOnHold(ticket, escalation)
      ? [section(":double_vertical_bar: On hold while Backline looks at the latest reply.")]
      : []),
    ...helpdeskBlocks(ticket, where),
    ...(hidden > 0 ? [context(`The thread has ${hidden} more.`)] : []),
    ...all
      .filter((reply) => kept.includes(reply))
      .map(({ text, isHarmless, at }) => {
        const lead = isHarmless ? "A reply in the thread" : ":warning: *Read this reply first*";
        return section(`${lead}, ${slackDate(at)}:\n${blockquote(text)}`, length);
      }),
  ];
}

/** What was written beside the link and in private notes, and the customer's latest message once there is news. */
function helpdeskBlocks(ticket: Ticket, where: "message" | "form"): KnownBlock[] {
  const { conversation, newsPosition } = ticket;
  if (!conversation) return [];

  const { count, length } = REPLIES[where];
  return [
    ...agentsWords(ticket).map((words) => `Posted with the link:\n${blockquote(words)}`),
    ...conversation.notes.slice(-count).map(({ value }) => `:warning: ${escaped(value)}`),
    ...(newsPosition > 0 ? [`:warning: *The customer's latest message*\n${blockquote(conversation.latest)}`] : []),
  ].map((text) => section(text, length));
}
