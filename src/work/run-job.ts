import type { RunJob } from "../../queues/jobs.ts";
import type { Link } from "../agents/colleagues.ts";
import type { Conversation } from "../agents/conversation.ts";
import type { Ledger } from "../agents/meter.ts";
import { RetryLater } from "../common/errors.ts";
import { type Attempt, saveCheckpoint, takeOverCheckpoint } from "../store/checkpoints.ts";
import { loadTicket } from "../store/journal.ts";
import { reserveCall, settleCall } from "../store/ledger.ts";
import { workingMsLeft } from "../ticket/budget.ts";
import type { RunResult } from "../ticket/events.ts";
import { heldRun, type Run } from "../ticket/runs.ts";
import type { Ticket } from "../ticket/state.ts";
import { refOf } from "../ticket/view.ts";
import { withAttachments } from "./attached-run.ts";
import { roleFor } from "./roles.ts";
import type { Services } from "./services.ts";

interface Claim {
  attempt: Attempt;
  ticket: Ticket;
  run: Run;
}

/** The ticket was cancelled, or a later attempt has the run. There is nothing to record and nothing to retry. */
class Withdrawn extends Error {}

export async function runJob({ ticketId, runId }: RunJob, services: Services, signal: AbortSignal): Promise<void> {
  const { tickets } = services;
  if (await services.isPaused()) return;
  const change = await tickets.submit(ticketId, { type: "ClaimRun", runId });
  const run = change?.ticket.runs.find(({ id }) => id === runId);
  // Jobs arrive at least once. No claim means that this work was finished or withdrawn meanwhile.
  if (!run || change?.events[0]?.type !== "RunClaimed") return;

  const { attempt } = run;
  const [over, withdrawn] = [new AbortController(), new AbortController()];
  // Taking the ticket over, deleting it or changing it stops even a model call in flight.
  tickets
    .until(change, (ticket) => !heldRun(ticket, { runId, attempt }), over.signal)
    .then(
      () => withdrawn.abort(),
      () => {},
    );
  try {
    const claim = { attempt: { ticketId, runId, attempt }, ticket: change.ticket, run };
    const outcome = await investigate(claim, services, AbortSignal.any([signal, withdrawn.signal]));
    await tickets.submit(ticketId, { type: "FinishRun", runId, attempt, outcome });
  } catch (error) {
    if (error instanceof Withdrawn || withdrawn.signal.aborted) return;
    // Releasing stops the ticket's clock while the job waits to be retried.
    const setback = signal.aborted ? new RetryLater("its worker was stopped") : error;
    const reason = setback instanceof RetryLater ? setback.message : "it met an internal error, which is in the logs";
    await tickets.submit(ticketId, { type: "ReleaseRun", runId, attempt, reason });
    throw setback;
  } finally {
    over.abort();
  }
}

async function investigate(claim: Claim, services: Services, signal: AbortSignal): Promise<RunResult> {
  const { attempt, ticket, run } = claim;
  const { db, engines } = services;
  const log = services.log.child({ ticket: refOf(attempt.ticketId), agent: run.agent });
  const outOfTime: RunResult = { kind: "over_budget", limit: "minutes" };

  const msLeft = workingMsLeft(ticket);
  if (msLeft === 0) return outOfTime;
  const attached = await withAttachments({ ...attempt, ticket, run }, services, signal);
  const role = await roleFor(attempt.ticketId, attached.ticket, linkFor(claim, services), { ...services, log });
  if (!role) return { kind: "failed", reason: "it is no longer one of this desk's specialists." };

  const deadline = AbortSignal.timeout(msLeft);
  return attached
    .runAgent(role, {
      engines,
      engine: ticket.engine,
      ledger: ledgerFor(claim, services),
      checkpoint: ((await takeOverCheckpoint(db, attempt)) ?? undefined) as Conversation | undefined,
      async save(conversation) {
        if (!(await saveCheckpoint(db, attempt, conversation))) throw new Withdrawn();
      },
      signal: AbortSignal.any([signal, deadline]),
      log,
    })
    .catch((error) => {
      if (deadline.aborted) return outOfTime;
      throw error;
    });
}

function linkFor({ attempt: { ticketId, ...owner }, run }: Claim, { db, tickets }: Services): Link {
  function stillOurs(ticket: Ticket | undefined): Ticket {
    if (!ticket || !heldRun(ticket, owner)) throw new Withdrawn();
    return ticket;
  }
  return {
    run,
    ticket: async () => stillOurs(await loadTicket(db, ticketId)),
    submit: async (command) => stillOurs((await tickets.submit(ticketId, { ...command, ...owner }))?.ticket),
  };
}

function ledgerFor({ attempt: { ticketId, runId }, ticket, run }: Claim, { db }: Services): Ledger {
  return {
    async reserve(call) {
      const reservation = await reserveCall(db, { ...call, ticketId, runId, agent: run.agent }, ticket);
      if (!("refused" in reservation))
        return { kind: "reserved", settle: (charge) => settleCall(db, reservation, charge) };
      if (reservation.refused === "withdrawn") throw new Withdrawn();
      return { kind: "over_budget", limit: reservation.refused };
    },
  };
}
