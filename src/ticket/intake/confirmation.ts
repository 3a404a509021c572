import type { Escalation, NewEscalation } from "../escalations/index.ts";
import { escalationsOfKind, findEscalation, openEscalations } from "../lookups.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import { accountChoice, type Customer, type CustomerMatch, GUESS_WORDS, picks } from "./customer.ts";

// An account that was matched by name or domain may be read, but nothing is approved on it until a person confirms it.

const ANOTHER_ACCOUNT = "No, it is another account";

export function isConfirmation(escalation: Escalation | undefined): boolean {
  return escalation?.cause === "confirm_account";
}

export function confirmationFor(
  { customer: match }: Ticket,
  { id, agent }: Run,
): (NewEscalation & { kind: "question" }) | undefined {
  if (match?.status !== "found" || !match.guessedFrom) return undefined;
  return {
    kind: "question",
    cause: "confirm_account",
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

/** What is asked in place of an approval, unless a person has been asked already. */
export function confirmationNeeded(ticket: Ticket, proposer: Run): NewEscalation | undefined {
  const asked = openEscalations(ticket).some(isConfirmation) || confirmationExpired(ticket);
  return asked ? undefined : confirmationFor(ticket, proposer);
}

/** The customer, if this answer is exactly one of the accounts that code found. */
export function customerChosenBy(ticket: Ticket, escalationId: string, answer: string): CustomerMatch | undefined {
  const { customer: match } = ticket;
  const confirmed = ({ id, name }: Customer) => ({ status: "found", customer: { id, name }, confirmed: true }) as const;
  if (match?.status === "several") {
    const [chosen, ambiguous] = match.candidates.filter((candidate) => picks(answer, candidate));
    return chosen && !ambiguous ? confirmed(chosen) : undefined;
  }

  if (match?.status !== "found" || !match.guessedFrom) return undefined;
  if (!isConfirmation(findEscalation(ticket, escalationId))) return undefined;
  if (answer === ANOTHER_ACCOUNT) return { status: "ruled_out", id: match.customer.id };
  return picks(answer, match.customer) ? confirmed(match.customer) : undefined;
}
