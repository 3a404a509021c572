import { describeAction, isProposal } from "../actions/index.ts";
import type { Changes } from "../changes.ts";
import type { Propose } from "../commands.ts";
import { type Escalation, isUnsettled, rulesOf } from "../escalations/index.ts";
import { customerOf } from "../intake/index.ts";
import { isUnconfirmed } from "../lookups.ts";
import { storable } from "../privacy/index.ts";
import type { Ticket } from "../state.ts";
import { identifyCustomer } from "./customer-change.ts";
import { actionsOf } from "./proposals.ts";
import { advance } from "./schedule.ts";

/** Whether a card offers "Propose…". */
export function mayPropose(ticket: Ticket): boolean {
  const { mayAct, customer, cancellation, noRequest, erased, threadLimit } = ticket;
  const isReadable = !(cancellation ?? noRequest ?? erased ?? threadLimit);
  return mayAct && customer?.status === "found" && isReadable && !isUnsettled(ticket);
}

/** Why a person's proposal cannot go to an approver, or nothing when it can. */
export function proposalFault(ticket: Ticket, { customerId, action, reason }: Propose): string | undefined {
  if (!mayPropose(ticket)) return "Nothing more can be proposed on this ticket.";
  if (customerOf(ticket)?.id !== customerId) return "The ticket's customer has changed. Press Propose… again.";
  if (reason.trim() === "") return "Write why.";
  const underWay = actionsOf(ticket).find(
    (one) => one.status === "approved" && !one.byHand && one.action.target === action.target,
  );
  return underWay && `This is already approved: ${describeAction(underWay.action)}.`;
}

/** It takes the place of any proposal that is waiting on the same record. Proposing also confirms a guessed account. */
export function propose(changes: Changes, command: Propose): void {
  const { ticket } = changes;
  const { by, customerId, action, facts, background } = command;
  const customer = customerOf(ticket);
  if (!customer || proposalFault(ticket, command)) return;
  if (isUnconfirmed(ticket)) identifyCustomer(changes, { status: "found", customer, confirmed: true });

  const isReplaced = (open: Escalation): boolean =>
    rulesOf(open).endsWithNewProposal ||
    (isProposal(open) && open.actions.some(({ target }) => target === action.target));
  changes.withdrawEscalations(isReplaced, "There is a new proposal.");
  changes.escalate({
    kind: "approval",
    cause: "approval",
    reason: `${by.name} proposes: ${describeAction(action)}.`,
    actions: [action],
    facts: [
      { key: "reason", value: storable(command.reason), source: `person:${by.id}`, title: `${by.name}'s reason` },
      ...facts,
    ],
    background,
    runIds: [],
    proposedBy: by,
    customerId,
  });
  advance(changes);
}
