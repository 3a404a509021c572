import { accountChoice, GUESS_WORDS } from "./customer.ts";
import type { Draft } from "./draft.ts";
import { type Escalation, escalationsOfKind, type Need, openEscalations } from "./escalation.ts";
import { handover } from "./needs.ts";
import type { Run } from "./runs.ts";
import type { Ticket } from "./state.ts";

// An account that was matched by name or domain may be read, but nothing is approved on it until a person confirms it.

export const ANOTHER_ACCOUNT = "No, it is another account";

const UNCONFIRMED = "Nobody confirmed the account in time, so nothing was done. Reply here to be asked again.";

export function isUnconfirmed({ customer }: Ticket): boolean {
  return customer?.status === "found" && customer.guessedFrom !== undefined;
}

export function isConfirmation(escalation: Escalation | undefined): boolean {
  return escalation?.kind === "question" && escalation.choices.at(-1) === ANOTHER_ACCOUNT;
}

export function confirmationFor(
  { customer: match }: Ticket,
  { id, agent }: Run,
): (Need & { kind: "question" }) | undefined {
  if (match?.status !== "found" || !match.guessedFrom) return undefined;
  return {
    kind: "question",
    cause: "question",
    reason: `Is this the customer's account? It was matched by ${GUESS_WORDS[match.guessedFrom]} only, so nothing can be approved until you confirm it.`,
    choices: [accountChoice(match.customer), ANOTHER_ACCOUNT],
    agent,
    runId: id,
  };
}

/** A question that expired is asked again only once the ticket has changed. */
export function confirmationExpired(ticket: Ticket): boolean {
  return escalationsOfKind(ticket, "question").some(
    (question) => isConfirmation(question) && question.status === "expired" && question.revision === ticket.revision,
  );
}

/** What is put in place of an approval, unless a person has been asked already. */
export function confirmationNeeded(ticket: Ticket, proposer: Run): Need | undefined {
  const asked = openEscalations(ticket).some(isConfirmation) || confirmationExpired(ticket);
  return asked ? undefined : confirmationFor(ticket, proposer);
}

/** Without this the ticket would count as answered, with a draft that tells of a refund which nobody approved. */
export function handOverUnconfirmed(draft: Draft, expired: Escalation): void {
  if (isConfirmation(expired)) draft.escalate(handover("expired", UNCONFIRMED));
}
