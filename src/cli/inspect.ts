import type { HelpdeskPeople } from "../local/helpdesk/tickets.ts";
import type { Inspection } from "../local/playground/inspection.ts";
import { loadTicket } from "../store/journal.ts";
import { loadUsage } from "../store/spend.ts";
import { ticketInThread } from "../store/ticket-index.ts";
import { delegationsThisRound, dollars, workingMs } from "../ticket/budget/index.ts";
import { sourceLabel } from "../ticket/facts/index.ts";
import type { SlackThread } from "../ticket/intake/index.ts";
import { statusOf } from "../ticket/state.ts";
import { answerOf, progressOf, refOf } from "../ticket/views/index.ts";
import type { Services } from "../work/services.ts";

/** The blackboard, the budget and any ticket in the local helpdesk, for the panel beside a thread in the playground. */
export async function inspect(
  { db, blackboard }: Services,
  thread: SlackThread,
  helpdesk?: HelpdeskPeople,
): Promise<Inspection | null> {
  const id = await ticketInThread(db, thread);
  const ticket = id === undefined ? undefined : await loadTicket(db, id);
  if (id === undefined || !ticket) return null;

  const { limits } = ticket;
  const { calls, usd } = await loadUsage(db, id);
  const seconds = Math.round(limits.minutes * 60);
  const meter = (label: string, used: number, limit: number): Inspection["budget"][number] => {
    return { label, used, limit, text: `${used} of ${limit}` };
  };
  const board = [...(await blackboard.read(id, ticket))].toSorted(([a], [b]) => a.localeCompare(b));
  // A link may name a ticket that the helpdesk does not have, which is then never read.
  const linked = ticket.conversation ? ticket.helpdesk?.id : undefined;

  return {
    helpdesk:
      helpdesk && linked ? { ...helpdesk.ticket(linked), id: linked, draft: answerOf(ticket).draft } : undefined,
    ref: refOf(id),
    status: statusOf(ticket),
    plan: progressOf(ticket).map(({ id, status, dependsOn, reviewOf, parent }) => {
      const after = reviewOf.length === 0 && dependsOn.length > 0 ? `after ${dependsOn.join(", ")}` : "";
      return { id, status, note: parent ? `for ${parent}` : after };
    }),
    facts: board.flatMap(([, claims]) =>
      claims.map((claim) => ({
        value: claim.value,
        source: sourceLabel(claim),
        foundBy: [...new Set(claim.support.map(({ specialist }) => specialist))],
        disputed: claims.length > 1,
      })),
    ),
    budget: [
      meter("Specialist tasks", delegationsThisRound(ticket), limits.delegations),
      meter(ticket.engine === "rules" ? "Calls that a model would make" : "Model calls", calls, limits.calls),
      {
        ...meter("Spend", usd ?? 0, limits.ticketUsd),
        text: `${usd === null ? "unknown" : dollars(usd)} of ${dollars(limits.ticketUsd)}`,
      },
      meter("Seconds of work", Math.round(workingMs(ticket) / 1_000), seconds),
    ],
  };
}
