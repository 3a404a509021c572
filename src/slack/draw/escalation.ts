import type { Button, KnownBlock } from "@slack/types";
import { capitalised, listed, oneLine } from "../../common/words.ts";
import { actionsUnder, isProposal, remedyOf } from "../../ticket/actions/index.ts";
import { describeUsage } from "../../ticket/budget/index.ts";
import {
  type Decision,
  type Escalation,
  type EscalationOf,
  mayRedirect,
  rulesOf,
} from "../../ticket/escalations/index.ts";
import { isConfirmation } from "../../ticket/intake/index.ts";
import { escalationsOfKind } from "../../ticket/lookups.ts";
import { answerOf, describeChange } from "../../ticket/views/index.ts";
import { escaped } from "../mrkdwn.ts";
import { backgroundBlocks, historyBlocks, stepsBlocks } from "./approval.ts";
import { blockquote, bullets, button, buttonRow, context, inline, LABEL_LIMIT, section } from "./blocks.ts";
import { actionsBlocks, factsBlocks, findingsBlocks } from "./findings.ts";
import type { RenderContext } from "./render-context.ts";
import { callBlocks, callIn, callProgress } from "./tool-call.ts";

const LENGTH = { reason: 1_000, side: 600, facts: 2_500, words: 300 };

export const ASKING: Record<Escalation["kind"], { icon: string; words: string }> = {
  question: { icon: ":question:", words: "Question for you" },
  approval: { icon: ":moneybag:", words: "Approval needed" },
  conflict: { icon: ":scales:", words: "The specialists disagree" },
  budget: { icon: ":hourglass:", words: "Stopped at a limit" },
  handover: { icon: ":raising_hand:", words: "Needs a person" },
};

/** A button's action id is the decision that its form takes. */
const BUTTONS: Record<Decision["type"], [text: string, style?: Button["style"]]> = {
  answer: ["Answer", "primary"],
  approve: ["Approve…", "primary"],
  reject: ["Reject…", "danger"],
  choose: ["Choose", "primary"],
  grant: ["Grant more", "primary"],
  take_over: ["Take over"],
  resolve: ["Resolve ticket", "primary"],
  redirect: ["Send to a specialist"],
};

export function decisionButtons({ ticketId, ticket }: RenderContext, escalation: Escalation): KnownBlock[] {
  const { id, status } = escalation;
  const offered =
    status === "open" ? rulesOf(escalation).decisions.filter((type) => type !== "redirect" || mayRedirect(ticket)) : [];
  return buttonRow(offered.map((type) => button(type, BUTTONS[type][0], `${ticketId}:${id}`, BUTTONS[type][1])));
}

/** What is being asked of the person. */
export function askBlocks(rendering: RenderContext, escalation: Escalation): KnownBlock[] {
  const { ticket, usage } = rendering;
  const reason = escaped(escalation.reason);
  switch (escalation.kind) {
    case "approval": {
      const call = callIn(escalation);
      if (call) return callBlocks(escalation.reason, call);
      const decided = escalation.status === "decided";
      return decided ? actionsBlocks(actionsUnder(ticket, escalation)) : stepsBlocks(rendering, escalation);
    }
    case "question": {
      const { agent, choices } = escalation;
      // A radio button shows only the start of a long choice.
      const inFull = choices.some(({ length }) => length > LABEL_LIMIT) ? bullets(choices) : [];
      if (isConfirmation(escalation)) return [section([reason, ...bullets(choices.slice(0, -1))].join("\n"))];
      if (escalation.cause === "follow_up")
        return [section(`Backline could not answer this:\n${blockquote(escalation.reason)}`)];
      return [section([`${capitalised(agent)} asks: ${inline(escalation.reason)}`, ...inFull].join("\n"))];
    }
    case "conflict":
      return [
        section(reason, LENGTH.reason),
        ...escalation.conflict.sides
          .slice(0, 4)
          .flatMap(({ specialists, says, sources }) => [
            section(`*${capitalised(listed(specialists))}:* ${escaped(says)}`, LENGTH.side),
            context(`Sources: ${escaped(sources.join(" · "))}`, LENGTH.words),
          ]),
      ];
    case "budget":
      return [section(`${reason} Spent so far: ${describeUsage(usage)}.`)];
    case "handover":
      return [section(reason, LENGTH.reason)];
  }
}

/** What is known, so that nobody starts again from nothing. A message names the articles, and a form quotes them. */
export function evidenceBlocks(
  rendering: RenderContext,
  escalation: Escalation,
  where: "message" | "form",
): KnownBlock[] {
  const passages = where === "form";
  if ((escalation.kind === "conflict" || escalation.cause === "follow_up") && !passages) return [];
  if (escalation.kind !== "approval") return findingsBlocks({ ...answerOf(rendering.ticket), draft: null }, passages);
  if (!isProposal(escalation)) return cautions(rendering, escalation);
  const why = factsBlocks("*Why*", escalation.facts, { length: LENGTH.facts, quotes: () => passages });
  return [
    ...why,
    ...backgroundBlocks(escalation),
    ...historyBlocks(rendering, where),
    ...cautions(rendering, escalation),
  ];
}

/** What an approver would be sorry to have missed. */
function cautions({ ticket }: RenderContext, approval: EscalationOf<"approval">): KnownBlock[] {
  const rejection = escalationsOfKind(ticket, "approval").findLast(({ decided, openedAt }) => {
    return decided?.decision.type === "reject" && openedAt < approval.openedAt;
  });
  return rejection
    ? [section(`:warning: An earlier proposal was turned down. ${outcomeOf({ ticket }, rejection)}`)]
    : [];
}

/** How a closed escalation ended, and by whose hand. */
export function outcomeOf({ ticket }: Pick<RenderContext, "ticket">, escalation: Escalation): string {
  const { status, decided, withdrawnBecause } = escalation;
  if (status === "expired") return "Expired: nobody answered in time.";
  if (!decided) return `Withdrawn. ${escaped(withdrawnBecause ?? "")}`;

  const who = `<@${decided.by.id}>`;
  const quoted = (words: string): string => `“${escaped(oneLine(words, LENGTH.words))}”`;
  // The agent writes to the customer from an approver's reason, so it is never cut short.
  const inFull = (words: string): string => escaped(words.replace(/\s+/g, " "));
  const { decision } = decided;
  switch (decision.type) {
    case "answer":
      return `${who} answered “${inFull(decision.text)}”`;
    case "approve": {
      const [call, remedy] = [callIn(escalation), remedyOf(ticket, escalation.id)];
      if (call) return `Approved by ${who}. ${callProgress(call, remedy)}`;
      const ending = remedy?.ending;
      const lapsed = ending && ending !== "finished" && ending !== "by_hand";
      const change = escalation.kind === "approval" && describeChange(escalation, decision);
      if (lapsed) return `Approved by ${who}, but things changed first, so the approval lapsed.`;
      return `Approved by ${who}.${change ? ` ${inFull(change)}` : ""}`;
    }
    case "reject":
      return `Rejected by ${who}: “${inFull(decision.reason)}”`;
    case "choose": {
      const side = escalation.kind === "conflict" ? escalation.conflict.sides[decision.side] : undefined;
      return `${who} chose ${quoted(side?.says ?? "")}.`;
    }
    case "grant":
      return `${who} raised the limit.`;
    case "take_over":
      return `${who} took the ticket over.`;
    case "resolve":
      return `Resolved by ${who}: ${quoted(decision.text)}.`;
    case "redirect":
      return `${who} sent it to ${decision.specialist} with a hint: “${inFull(decision.hint)}”`;
  }
}
