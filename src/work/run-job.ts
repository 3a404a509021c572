import type { RunJob } from "../../queues/jobs.ts";
import type { Conversation } from "../agents/conversation.ts";
import { type Role, runAgent } from "../agents/loop.ts";
import type { Ledger } from "../agents/meter.ts";
import { specialistRole } from "../agents/specialist.ts";
import { triageRole } from "../agents/triage.ts";
import { RetryLater } from "../common/errors.ts";
import { type Attempt, saveCheckpoint, takeOverCheckpoint } from "../store/checkpoints.ts";
import { reserveCall, settleCall } from "../store/ledger.ts";
import { workingMsLeft } from "../ticket/budget.ts";
import type { RunOutcome } from "../ticket/events.ts";
import { TRIAGE } from "../ticket/plan.ts";
import type { Run, Ticket } from "../ticket/state.ts";
import { refOf } from "../ticket/view.ts";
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
  const change = await tickets.submit(ticketId, { type: "ClaimRun", runId });
  const run = change?.ticket.runs.find(({ id }) => id === runId);
  // Jobs arrive at least once. No claim means that this work was finished or withdrawn meanwhile.
  if (!run || change?.events[0]?.type !== "RunClaimed") return;

  const { attempt } = run;
  try {
    const claim = { attempt: { ticketId, runId, attempt }, ticket: change.ticket, run };
    const outcome = await investigate(claim, services, signal);
    await tickets.submit(ticketId, { type: "FinishRun", runId, attempt, outcome });
  } catch (error) {
    if (error instanceof Withdrawn) return;
    // Releasing stops the ticket's clock while the job waits to be retried.
    const setback = signal.aborted ? new RetryLater("its worker was stopped") : error;
    const reason = setback instanceof RetryLater ? setback.message : "it met an internal error, which is in the logs";
    await tickets.submit(ticketId, { type: "ReleaseRun", runId, attempt, reason });
    throw setback;
  }
}

async function investigate(claim: Claim, services: Services, signal: AbortSignal): Promise<RunOutcome> {
  const { attempt, ticket, run } = claim;
  const { db, engines } = services;
  const log = services.log.child({ ticket: refOf(attempt.ticketId), agent: run.agent });
  const outOfTime: RunOutcome = { kind: "over_budget", limit: "minutes" };

  const msLeft = workingMsLeft(ticket);
  if (msLeft === 0) return outOfTime;
  const role = await roleFor(claim, { ...services, log });
  if (!role) return { kind: "failed", reason: "it is no longer one of this desk's specialists." };

  const deadline = AbortSignal.timeout(msLeft);
  return runAgent(role, {
    engines,
    engine: ticket.engine,
    ledger: ledgerFor(claim, services),
    checkpoint: ((await takeOverCheckpoint(db, attempt)) ?? undefined) as Conversation | undefined,
    async save(conversation) {
      if (!(await saveCheckpoint(db, attempt, conversation))) throw new Withdrawn();
    },
    signal: AbortSignal.any([signal, deadline]),
    log,
  }).catch((error) => {
    if (deadline.aborted) return outOfTime;
    throw error;
  });
}

async function roleFor(
  { attempt, ticket, run }: Claim,
  { team, blackboard, log }: Services,
): Promise<Role | undefined> {
  if (run.agent === TRIAGE) return triageRole(ticket, team, log);

  const specialist = team.specialists.find(({ name }) => name === run.agent);
  if (!specialist) return undefined;
  // Tasks planned together stay independent, however the queues happen to order them.
  const known = run.replaces ? await blackboard.read(attempt.ticketId, ticket) : new Map();
  const { customer, text: ticketText } = ticket;
  return specialistRole(
    { specialist, task: run.prompt, customer, known, ticketText, done: [], now: new Date() },
    team,
    log,
  );
}

function ledgerFor({ attempt: { ticketId, runId }, ticket, run }: Claim, { db }: Services): Ledger {
  return {
    async reserve(call) {
      const reservation = await reserveCall(db, { ...call, ticketId, runId, agent: run.agent }, ticket.limits);
      if (!("refused" in reservation))
        return { kind: "reserved", settle: (charge) => settleCall(db, reservation, charge) };
      if (reservation.refused === "withdrawn") throw new Withdrawn();
      return { kind: "over_budget", limit: reservation.refused };
    },
  };
}
