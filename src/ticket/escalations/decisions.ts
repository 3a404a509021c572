import { amountFault, authorityGap } from "../actions/index.ts";
import { grantFault } from "../budget/index.ts";
import type { Changes } from "../changes.ts";
import type { Decide } from "../commands.ts";
import { findEscalation, isUnconfirmed } from "../lookups.ts";
import { isClosed, type Ticket } from "../state.ts";
import { isUnsettled, rulesOf } from "./causes.ts";
import type { Escalation } from "./fold.ts";

/** Records a person's decision or its refusal, and gives the escalation if it was decided. The first decision wins. */
export function recordDecision(changes: Changes, command: Decide): Escalation | undefined {
  const { escalationId, by, decision } = command;
  const escalation = findEscalation(changes.ticket, escalationId);
  if (escalation?.status !== "open" || !rulesOf(escalation).decisions.includes(decision.type)) return undefined;

  const reason = objection(changes.ticket, escalation, command);
  if (reason) {
    changes.add({ type: "DecisionRefused", escalationId, by, tried: decision.type, reason });
    return undefined;
  }
  changes.add({ type: "EscalationDecided", escalationId, by, decision });
  return escalation;
}

function objection(ticket: Ticket, escalation: Escalation, { tiers, decision }: Decide): string | undefined {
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
      if (escalation.kind !== "approval" || escalation.revision !== ticket.revision) return "The ticket has changed.";
      if (isUnconfirmed(ticket)) return "Nobody has confirmed the account. Reply in the thread with its email or id.";
      // The limit is on what was proposed, or a large refund could be paid in small slices.
      return (
        authorityGap(tiers, escalation.actions) ??
        escalation.actions.map((action) => amountFault(action, decision.amounts[action.target])).find(Boolean)
      );
    case "reject":
      return authorityGap(tiers, []) ?? blank(decision.reason, "why you reject it");
    case "choose":
      return escalation.kind === "conflict" && escalation.conflict.sides[decision.side] ? undefined : "Pick a side.";
    case "grant":
      return escalation.kind === "budget" ? grantFault(ticket, escalation.cause, decision.amount) : undefined;
    case "take_over":
      return undefined;
    case "resolve": {
      const { article } = decision;
      const articleFault =
        article && (authorityGap(tiers, []) ?? notOnTeam(article.specialist) ?? blank(article.title, "a title"));
      return blank(decision.text, "how it was resolved") ?? articleFault;
    }
    case "redirect":
      if (!mayRedirect(ticket)) return "This ticket can now only be resolved.";
      return notOnTeam(decision.specialist) ?? blank(decision.hint, "a hint");
  }
}

export function mayRedirect(ticket: Ticket): boolean {
  return !isClosed(ticket) && !isUnsettled(ticket);
}
