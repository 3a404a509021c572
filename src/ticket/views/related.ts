import { standingSearches } from "../facts/index.ts";
import type { SlackThread } from "../intake/index.ts";
import type { Status, Ticket } from "../state.ts";

/** All that one ticket's card may say of another. It holds none of its words, which erasure could not reach there. */
export interface RelatedTicket {
  id: number;
  thread: SlackThread;
  openedAt: string;
  status: Status;
  /** A person's id, or the helpdesk in which an agent replied. */
  resolvedBy: string | null;
}

export interface RelatedTickets {
  /** The same customer's, newest first. */
  recent: RelatedTicket[];
  /** Resolved by a person, most alike first. */
  similar: RelatedTicket[];
}

/** What a person wrote to settle the ticket: in Slack, or else to the customer in the helpdesk. */
export function personsResolution(ticket: Ticket): { by: string; text: string } | undefined {
  const { resolution, helpdesk, sent, erased, cancellation } = ticket;
  if (erased || cancellation !== null) return undefined;
  if (resolution?.text && resolution.by !== helpdesk?.system) return { by: resolution.by, text: resolution.text };
  const reply = sent.at(-1);
  return reply && helpdesk ? { by: helpdesk.system, text: reply.text } : undefined;
}

/** What was asked. Triage's questions leave out greetings and signatures, so they are used where there are any. */
export function questionsOf(ticket: Ticket): string[] {
  const questions = new Set(standingSearches(ticket).map(({ search }) => search.question));
  return questions.size > 0 ? [...questions] : [ticket.text];
}
