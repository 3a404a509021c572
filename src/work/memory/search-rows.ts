import { setImmediate } from "node:timers/promises";
import { emailsIn } from "../../common/emails.ts";
import { termsOf, withoutAccents } from "../../knowledge/search/terms.ts";
import type { Db } from "../../store/database.ts";
import { loadTickets } from "../../store/journal.ts";
import { type SearchRow, saveSearchRows, ticketsToIndex } from "../../store/ticket-search.ts";
import { isProposal } from "../../ticket/actions/index.ts";
import { incidentRef } from "../../ticket/incidents/index.ts";
import { customerOf, wholeText } from "../../ticket/intake/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { personsResolution, questionsOf } from "../../ticket/views/index.ts";

const PAGE = 100;
const MAX_TERMS = 40;
const MAX_REQUEST_LENGTH = 2_000;

/** Without case, accents or runs of spaces. Postgres refuses NUL in a text, so control characters go too. */
export function folded(text: string): string {
  return withoutAccents(text)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replaceAll("’", "'")
    .trim();
}

/** The stems of what a ticket asks. The customer's name is left out, or all their tickets would be alike. */
export function subjectTerms(ticket: Ticket): string[] {
  const name = termsOf(customerOf(ticket)?.name ?? "");
  const terms = new Set(termsOf(questionsOf(ticket).join("\n").slice(0, MAX_REQUEST_LENGTH)));
  return [...terms].filter((term) => !name.includes(term)).slice(0, MAX_TERMS);
}

export function searchRowOf(ticketId: number, ticket: Ticket): SearchRow {
  const [account, resolution] = [customerOf(ticket), personsResolution(ticket)];
  // A post that was deleted in Slack is not found by what it said.
  const said =
    ticket.cancellation !== null && ticket.source.kind === "slack"
      ? []
      : [wholeText(ticket), ...ticket.followUps.flatMap(({ text, substantive }) => (substantive ? [] : text))];
  const names = [account?.id, account?.name, ticket.conversation?.company, ...emailsIn(said.join("\n"))];
  const targets = ticket.escalations.filter(isProposal).flatMap(({ actions }) => actions.map(({ target }) => target));
  const references = [...targets, ...(ticket.incident ? [incidentRef(ticket.incident.id)] : [])];
  const lines = (texts: readonly (string | undefined)[]): string => texts.map((text) => folded(text ?? "")).join("\n");
  return {
    ticketId,
    position: ticket.position,
    text: lines([...names, ...said, ...references, resolution?.text]),
    customer: `${account?.id ?? ""}\n${lines(names)}`,
    resolvedBy: resolution?.by ?? null,
    terms: resolution ? subjectTerms(ticket) : [],
  };
}

/** Brings rows up to their journals, and gives how many were behind. */
export async function refreshSearchRows(
  db: Db,
  { resolvedSince, atMost = Infinity }: { resolvedSince?: Date; atMost?: number } = {},
): Promise<number> {
  let [after, count] = [0, 0];
  while (count < atMost) {
    const ids = await ticketsToIndex(db, { after, most: PAGE, resolvedSince });
    if (ids.length === 0) break;
    const rows = (await loadTickets(db, ids)).map(({ id, ticket }) => searchRowOf(id, ticket));
    await saveSearchRows(db, rows);
    [after, count] = [Math.max(...ids), count + ids.length];
    if (ids.length < PAGE) break;
    // Queries to the embedded database never yield, and Slack's events must still be answered meanwhile.
    await setImmediate();
  }
  return count;
}
