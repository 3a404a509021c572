import type { JobData } from "../../../queues/jobs.ts";
import type { Conversation } from "../../agents/conversation.ts";
import { type Meter, ModelOutage } from "../../agents/meter.ts";
import type { Link } from "../../agents/roles/colleagues.ts";
import { NotYet, RetryLater } from "../../common/errors.ts";
import { type Attempt, takeOverCheckpoint } from "../../store/checkpoints.ts";
import type { DeskState } from "../../store/desk-state.ts";
import { reserveCall, settleCall } from "../../store/reservations.ts";
import { workingMsLeft } from "../../ticket/budget/index.ts";
import { shadowedId } from "../../ticket/intake/index.ts";
import { engineOf } from "../../ticket/lookups.ts";
import { heldRun, type Run, type RunResult } from "../../ticket/runs/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import { readConversation } from "../helpdesk/reading.ts";
import { joinIncident, submitIncident } from "../incidents.ts";
import type { Services } from "../services.ts";
import { withAttachments } from "./attached-run.ts";
import { roleFor } from "./roles.ts";

const CLAUDE = "claude";
/** Longer than this, and the rules engine's answer now is better than Claude's later. */
const LONGEST_HOLD_MS = 120_000;
const READING_MS = 60_000;
/** Long enough that a quiet desk has a second ticket. */
const REPEATS_WITHIN_MS = 86_400_000;

interface Claim {
  attempt: Attempt;
  ticket: Ticket;
  run: Run;
  desk: DeskState;
}

/** The ticket was cancelled, or a later attempt has the run. There is nothing to record and nothing to retry. */
class Withdrawn extends Error {}

class OutOfTime extends Error {}

class Interrupted extends RetryLater {}

export async function runJob(
  { ticketId, runId }: JobData<"run">,
  services: Services,
  stopping: AbortSignal,
): Promise<void> {
  const { tickets, pacing, engines } = services;
  const [desk, heldMs] = await Promise.all([services.deskState(), engines.claude ? pacing.heldFor(CLAUDE) : 0]);
  if (desk.paused) return;
  if (heldMs > 0 && heldMs <= LONGEST_HOLD_MS) throw new NotYet(heldMs);

  const change = await tickets.submit(ticketId, { type: "ClaimRun", runId });
  const run = change?.ticket.runs.find(({ id }) => id === runId);
  // Jobs arrive at least once. No claim means that this work was finished or withdrawn meanwhile.
  if (!run || !change?.events.some(({ type }) => type === "RunClaimed")) return;

  const owner = { runId, attempt: run.attempt };
  const halt = new AbortController();
  // Taking the ticket over, deleting it or changing it stops even a model call in flight.
  const stopWatching = tickets.watch(change, (ticket) => heldRun(ticket, owner) || halt.abort(new Withdrawn()));
  const deadline = setTimeout(() => halt.abort(new OutOfTime()), timeFor(run, change.ticket));
  stopping.addEventListener("abort", () => halt.abort(new Interrupted("its worker was stopped")));
  try {
    const claim = { attempt: { ticketId, ...owner }, ticket: change.ticket, run, desk };
    const outcome = await investigate(claim, services, halt.signal).finally(stopWatching);
    const finished = await tickets.submit(ticketId, { type: "FinishRun", ...owner, outcome });
    // A ticket joins before its account is known, and the incident's message lists accounts.
    if (finished?.ticket.incident && finished.events.some(({ type }) => type === "CustomerIdentified"))
      await submitIncident(services, finished.ticket.incident.id, { type: "NoteChange", ticketId });
  } catch (error) {
    await recover({ ticketId, ...owner }, halt.signal.reason ?? error, services);
  } finally {
    clearTimeout(deadline);
  }
}

/** A reply is read even when the ticket's time is up, since it may be a person taking over. */
function timeFor({ kind }: Run, ticket: Ticket): number {
  return kind === "read" ? READING_MS : workingMsLeft(ticket);
}

/** Throws when the queue should try the job again. Releasing the run stops the ticket's clock meanwhile. */
async function recover({ ticketId, ...owner }: Attempt, error: unknown, services: Services): Promise<void> {
  const { tickets, pacing } = services;
  if (error instanceof Withdrawn) return;
  if (error instanceof OutOfTime) {
    await tickets.submit(ticketId, { type: "FinishRun", ...owner, outcome: { kind: "over_budget", limit: "minutes" } });
    return;
  }

  const reason = error instanceof RetryLater ? error.message : "it met an internal error, which is in the logs";
  const waitMs = error instanceof ModelOutage ? (error.retryAfterMs ?? 0) : 0;
  const outage =
    error instanceof ModelOutage ? (error.lasting || waitMs > LONGEST_HOLD_MS ? "lasting" : "passing") : undefined;
  if (waitMs > 0) await pacing.hold(CLAUDE, waitMs);
  const isInterrupted = error instanceof Interrupted;
  const change = await tickets.submit(ticketId, { type: "ReleaseRun", ...owner, reason, outage, isInterrupted });
  const topic = error instanceof ModelOutage ? error.topic : undefined;
  if (outage === "lasting") await services.tellOperator(`Backline is answering without Claude: ${reason}`, topic);
  if (!change?.events.some(({ type }) => type === "RunRestarted")) throw error;
}

async function investigate(claim: Claim, services: Services, signal: AbortSignal): Promise<RunResult> {
  const { attempt, run, desk } = claim;
  const { db, engines, pacing } = services;
  const log = services.log.child({ ticket: refOf(attempt.ticketId), agent: run.agent });
  if (timeFor(run, claim.ticket) === 0) throw new OutOfTime();

  const ticket = await withConversation(claim, services, signal);
  // Joining starts triage again, with the outage left out.
  if (run.kind === "triage" && (await joinIncident(attempt.ticketId, ticket, services))) throw new Withdrawn();

  const team = await services.team(desk);
  const attached = await withAttachments({ ...attempt, ticket, run }, services, signal);
  const role = await roleFor(attempt.ticketId, attached.ticket, linkFor(claim, services), { ...services, team, log });
  if (!role) return { kind: "failed", reason: "it is no longer one of this desk's specialists." };

  const engine = engineOf(ticket, run);
  const saved = attempt.attempt > 1 ? ((await takeOverCheckpoint(db, attempt)) as Conversation | null) : null;
  const checkpoint = saved?.engine === engine ? saved : undefined;
  const caller = { ticket, taskId: run.task.id };
  return attached.runAgent(role, {
    engines,
    engine,
    caller,
    meter: meterFor(claim, services),
    checkpoint,
    async isRepeated({ kind }) {
      const ours = String(shadowedId(ticket) ?? attempt.ticketId);
      return (await pacing.firstCaller(`rejected ${kind}`, ours, REPEATS_WITHIN_MS)) !== ours;
    },
    signal,
    log,
  });
}

/** Triage reads the helpdesk ticket first. After a few tries it goes on with the preview, until the helpdesk is back. */
async function withConversation(
  { attempt, ticket, run }: Claim,
  services: Services,
  signal: AbortSignal,
): Promise<Ticket> {
  if (run.kind !== "triage" || !ticket.helpdesk || ticket.conversation) return ticket;

  const read = await readConversation({ ticketId: attempt.ticketId, ticket, byTriage: true }, services, signal).catch(
    (error) => {
      const isWorthWaiting = error instanceof RetryLater && run.claims < 2 && (error.retryAfterMs ?? 0) <= 10_000;
      return error instanceof RetryLater && !isWorthWaiting ? ticket : Promise.reject(error);
    },
  );
  if (!heldRun(read, attempt)) throw new Withdrawn();
  return read;
}

function linkFor({ attempt: { ticketId, ...owner }, run }: Claim, { tickets }: Services): Link {
  function stillOurs(ticket: Ticket | undefined): Ticket {
    if (!ticket || !heldRun(ticket, owner)) throw new Withdrawn();
    return ticket;
  }
  return {
    run,
    ticket: async () => stillOurs(await tickets.load(ticketId)),
    submit: async (command) => stillOurs((await tickets.submit(ticketId, { ...command, ...owner }))?.ticket),
  };
}

function meterFor({ attempt, ticket, run }: Claim, { db, pacing }: Services): Meter {
  return {
    async reserve(call, unsaved) {
      // Another worker may have been told to wait since the job began.
      const heldMs = call.engine === CLAUDE ? await pacing.heldFor(CLAUDE) : 0;
      if (heldMs > 0) throw new ModelOutage("Claude asked Backline to wait", { retryAfterMs: heldMs });

      const reservation = await reserveCall(db, { agent: run.agent, ...call, ...attempt }, ticket, unsaved);
      if ("refused" in reservation) {
        if (reservation.refused === "withdrawn") throw new Withdrawn();
        return { kind: "over_budget", limit: reservation.refused };
      }
      return {
        kind: "reserved",
        async settle(charge, conversation) {
          if (!(await settleCall(db, reservation, charge, conversation)) && conversation) throw new Withdrawn();
        },
      };
    },
  };
}
