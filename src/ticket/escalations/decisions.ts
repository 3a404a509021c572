import { isSameData } from "../../common/same-data.ts";
import {
  type Approval,
  type Approving,
  amountFault,
  approvedActions,
  authorityGap,
  type Controls,
  describeAction,
  NOT_AN_APPROVER,
} from "../actions/index.ts";
import { grantFault } from "../budget/index.ts";
import type { Changes } from "../changes.ts";
import type { Decide, SaveArticle } from "../commands.ts";
import { findEscalation, hasUnreadReply, isOnHold, isUnconfirmed } from "../lookups.ts";
import { isClosed, type Ticket } from "../state.ts";
import { isUnsettled, rulesOf } from "./causes.ts";
import type { Person } from "./events.ts";
import type { Escalation } from "./fold.ts";

export const ON_HOLD = "Backline is looking at the latest reply, so this is on hold. Try again in a moment.";
export const UNSEEN_REPLY = "There is a new reply or note. Read it before you approve.";

/** Whether a reply that may bear on money came after that position in the journal. */
function hasUnseenReply({ followUps, newsPosition }: Ticket, seen: number): boolean {
  return newsPosition > seen || followUps.some(({ isHarmless, position }) => !isHarmless && position > seen);
}

/** Records a person's decision or its refusal, and gives the escalation if it was decided. The first decision wins. */
export function recordDecision(changes: Changes, command: Decide): Escalation | undefined {
  const { escalationId, by, decision } = command;
  const escalation = findEscalation(changes.ticket, escalationId);
  if (escalation?.status !== "open" || !rulesOf(escalation).decisions.includes(decision.type)) return undefined;

  const reason = objection(changes, escalation, command);
  if (reason) {
    changes.add({ type: "DecisionRefused", escalationId, by, tried: decision.type, reason });
    return undefined;
  }
  changes.add({ type: "EscalationDecided", escalationId, by, decision });
  return escalation;
}

function objection({ ticket, now }: Changes, escalation: Escalation, command: Decide): string | undefined {
  const { by, controls, decision } = command;
  const notAnApprover = controls.approvers.has(by.id) ? undefined : NOT_AN_APPROVER;
  const blank = (text: string, what: string): string | undefined => (text.trim() === "" ? `Write ${what}.` : undefined);
  const notOnTeam = (name: string): string | undefined =>
    ticket.team.includes(name) ? undefined : "Choose a specialist.";

  switch (decision.type) {
    case "answer": {
      const choices = escalation.kind === "question" ? escalation.choices : [];
      if (choices.length > 0 && !choices.includes(decision.text)) return "Pick one of the choices.";
      return blank(decision.text, "an answer");
    }
    case "approve":
      if (escalation.kind !== "approval" || isOnHold(ticket, escalation) || hasUnreadReply(ticket)) return ON_HOLD;
      if (hasUnseenReply(ticket, command.seen ?? escalation.position)) return UNSEEN_REPLY;
      if (isUnconfirmed(ticket)) return "Nobody has confirmed the account. Reply in the thread with its email or id.";
      return authorityGap(by.id, { approval: escalation, ticket, now }, controls) ?? changeFault(escalation, decision);
    case "reject":
      return notAnApprover ?? blank(decision.reason, "why you reject it");
    case "choose":
      return escalation.kind === "conflict" && escalation.conflict.sides[decision.side] ? undefined : "Pick a side.";
    case "grant":
      return escalation.kind === "budget" ? grantFault(ticket, escalation.cause, decision.amount) : undefined;
    case "take_over":
      return undefined;
    case "resolve": {
      const { text: body, article } = decision;
      return (
        blank(body, "how it was resolved") ?? (article && articleFault(ticket, { ...article, body }, by, controls))
      );
    }
    case "redirect":
      if (!mayRedirect(ticket)) return "This ticket can now only be resolved.";
      return notOnTeam(decision.specialist) ?? blank(decision.hint, "a hint");
  }
}

/** An approver who changes a proposal says why. The refusal repeats the change, so that a mistyped amount is seen. */
export function changeFault(approval: Approval, decision: Approving): string | undefined {
  const approved = approvedActions(approval, decision);
  if (approved.length === 0) return "Tick at least one step, or reject it.";
  const fault = approval.actions.map((action) => amountFault(action, decision.amounts[action.target])).find(Boolean);
  const isChanged = !isSameData(approved, approval.actions);
  if (fault || !isChanged || decision.reason?.trim()) return fault;
  return `You are approving only this: ${approved.map(describeAction).join("; ")}. Say why it differs.`;
}

export function mayRedirect(ticket: Ticket): boolean {
  return !isClosed(ticket) && !isUnsettled(ticket);
}

export function articleFault(
  { team }: Ticket,
  { specialist, title, body }: SaveArticle["article"],
  by: Person,
  { approvers }: Controls,
): string | undefined {
  if (!approvers.has(by.id)) return NOT_AN_APPROVER;
  if (!team.includes(specialist)) return "Choose a specialist.";
  return title.trim() === "" || body.trim() === "" ? "Write a title and the answer." : undefined;
}
