import type { JobData } from "../../../queues/jobs.ts";
import { rulesOfDesk, type Team } from "../../agents/team.ts";
import { NotYet, RetryLater } from "../../common/errors.ts";
import { ActionPending, ActionRefused, type Handler, type Order } from "../../connectors/handlers.ts";
import { mcpHandlers } from "../../connectors/mcp/handlers.ts";
import type { Connectors } from "../../connectors/records.ts";
import { accountHistory, holdAccount } from "../../store/accounts.ts";
import {
  type Action,
  type ActionType,
  hasStarted,
  isStillAllowed,
  isUnderWay,
  kindOf,
  leftByAnother,
  limitPassed,
  type Remedy,
  type RemedyEnding,
  remedyOf,
  type Step,
  type StepResult,
} from "../../ticket/actions/index.ts";
import type { RemedyCommand } from "../../ticket/commands.ts";
import { otherThreadsOf } from "../../ticket/delivery/index.ts";
import type { Fact } from "../../ticket/facts/index.ts";
import { slackSourceOf } from "../../ticket/intake/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import { factsAfter, readAccount } from "../../tools/billing/account.ts";
import { readConversation } from "../helpdesk/reading.ts";
import type { Services } from "../services.ts";

/** A thread that was read longer ago than this is read again before the first step. */
const THREAD_FRESH_MS = 2_000;

interface Job extends JobData<"remedy"> {
  services: Services;
  team: Team;
}

/** The only code that carries out an approved action. It is safe to run twice, or to stop at any line. */
export async function remedyJob(ids: JobData<"remedy">, services: Services): Promise<void> {
  const { ticketId, escalationId } = ids;
  const { db, tickets, timings } = services;
  const desk = await services.deskState();
  if (desk.paused) return;
  const job = { ...ids, services, team: await services.team(desk) };
  const ticket = await makeDueChecks(job);
  const remedy = ticket && remedyOf(ticket, escalationId);
  if (!remedy || !isUnderWay(remedy)) return;

  // Waiting for the account or for Slack comes before the claim, so that it uses up no attempt.
  const holder =
    isOnAccount(remedy) && (await holdAccount(db, { customerId: remedy.customerId, ticketId, escalationId }));
  if (holder && (holder.because === "under_way" || hasStarted(remedy))) throw new NotYet(timings.lookEveryMs);
  const readAt = performance.now();
  const isReadable = hasStarted(remedy) || (await readThreads(job));

  const claim = await tickets.submit(ticketId, { type: "ClaimRemedy", escalationId });
  const claimed = claim && remedyOf(claim.ticket, escalationId);
  if (!claimed || claim.events[0]?.type !== "RemedyClaimed") return;
  if (holder) await end(job, claimed, "blocked", holder.ticketId);
  else if (!isReadable) await end(job, claimed, "unread");
  else await carryOut(job, claimed, claim.ticket, readAt);
}

async function carryOut(job: Job, remedy: Remedy, ticket: Ticket, readAt: number): Promise<void> {
  const { ticketId, escalationId, services, team } = job;
  const { attempt, steps } = remedy;
  const handlers = steps.map(({ action }) => handlerFor(action, ticket, team.connectors));
  const accepted = async (command: RemedyCommand): Promise<boolean> =>
    Boolean((await services.tickets.submit(ticketId, command))?.events.length);

  for (const [step, { action, started, result: earlier }] of steps.entries()) {
    if (earlier) continue;
    const handler = handlers[step];
    const order = orderFor(job, remedy, step, action);
    const isFirstTry = step === 0 && !started;
    const obstacle = step === 0 && isOnAccount(remedy) ? await obstacleTo(job, remedy, ticket) : undefined;
    // Looked up after the check, since an earlier attempt's own refund makes the records look changed.
    const found = started && handler ? await resultOf(handler.receiptFor(order)) : undefined;

    let result: StepResult;
    if (found) {
      result = found;
    } else if (!handler && !isFirstTry) {
      // Telling a person to do the whole remedy would repeat what has been done.
      result = { status: started ? "unknown" : "failed", reason: "Backline can no longer write to your billing" };
    } else if (obstacle) {
      return end(job, remedy, obstacle.ending, obstacle.otherTicket);
    } else if (isFirstTry && performance.now() - readAt > THREAD_FRESH_MS && !(await readThreads(job))) {
      return end(job, remedy, "unread");
    } else if (!handler || (isFirstTry && handlers.includes(undefined))) {
      // If a person must do one step, they get them all, so that the account is never left half changed.
      return end(job, remedy, "by_hand");
    } else {
      if (!(await accepted({ type: "StartAction", escalationId, attempt, step }))) return;
      result = await resultOf(handler.perform(order));
    }

    const facts = "receipt" in result ? await factsNow(job, remedy, action) : undefined;
    const recorded = await accepted({ type: "EndAction", escalationId, attempt, step, result, facts });
    if (!recorded || result.status !== "succeeded") return;
  }
}

/** Looks up each result that is due for it, and gives the ticket as it then is. */
async function makeDueChecks(job: Job): Promise<Ticket | undefined> {
  const { ticketId, escalationId, services, team } = job;
  let ticket = await services.tickets.load(ticketId);
  const remedy = ticket && remedyOf(ticket, escalationId);
  for (const [step, { action, isCheckDue, result: was }] of remedy?.steps.entries() ?? []) {
    if (!isCheckDue || !remedy || !ticket) continue;
    const handler = handlerFor(action, ticket, team.connectors);
    const result =
      handler && (await resultOf(handler.receiptFor(orderFor(job, remedy, step, action))).catch(() => undefined));
    if (was?.status === "pending" && result?.status === "succeeded") await readThreads(job);
    const facts = result && result.status !== was?.status ? await factsNow(job, remedy, action) : undefined;
    ticket = (await services.tickets.submit(ticketId, { type: "RecordCheck", escalationId, step, result, facts }))
      ?.ticket;
  }
  return ticket;
}

/** Brings the ticket up to date with its threads, which holds the remedy back if they have changed. False when Slack refuses. */
async function readThreads({ ticketId, services }: Job): Promise<boolean> {
  const { tickets, readThread } = services;
  const ticket = await tickets.load(ticketId);
  const source = ticket && slackSourceOf(ticket);
  if (!source) return true;

  // The customer may have written again. A helpdesk that is down does not hold up what a person has approved.
  if (ticket.conversation) await readConversation({ ticketId, ticket }, services).catch(() => undefined);

  const before = { replies: ticket.followUps.length, edits: ticket.edits };
  // A copy that someone has deleted can hold no reply, so only the ticket's own thread must be readable.
  for (const under of otherThreadsOf(ticket)) {
    const messages = await readThread?.(under);
    if (messages) await tickets.submit(ticketId, { type: "SyncThread", messages, under, before });
  }
  if (source.isShared) return true;

  const messages = await readThread?.(source);
  if (messages) await tickets.submit(ticketId, { type: "SyncThread", messages, before });
  return messages !== undefined;
}

async function end(
  { ticketId, services }: Job,
  remedy: Remedy,
  ending: RemedyEnding,
  otherTicket?: number,
): Promise<void> {
  const { escalationId, attempt } = remedy;
  const earlierTicket = otherTicket === undefined ? undefined : refOf(otherTicket);
  await services.tickets.submit(ticketId, { type: "EndRemedy", escalationId, attempt, ending, earlierTicket });
}

function isOnAccount({ steps }: Remedy): boolean {
  return steps.some(({ action }) => kindOf(action).provider === "billing");
}

function orderFor(
  { ticketId, escalationId, services }: Job,
  { customerId }: Remedy,
  step: number,
  action: Action,
): Order {
  return { action, customerId, key: `backline-${services.installation}-${ticketId}-${escalationId}-${step}` };
}

/** Nothing, when the action is for a person to do. */
function handlerFor(action: Action, { mayAct, performs }: Ticket, { billing, mcp }: Connectors): Handler | undefined {
  // An approver who was told that a person would do it may already have, even if Backline has been given a key since.
  const promised = kindOf(action).provider !== "billing" || performs.includes(action.type);
  const handlers: Partial<Record<ActionType, Handler | null>> = { ...billing?.handlers, ...mcpHandlers(mcp) };
  return (mayAct && promised && handlers[action.type]) || undefined;
}

async function obstacleTo(
  { ticketId, services, team }: Job,
  remedy: Remedy,
  ticket: Ticket,
): Promise<{ ending: RemedyEnding; otherTicket?: number } | undefined> {
  const { billing } = team.connectors;
  if (!billing) return { ending: "lapsed" };
  const { invoices, subscriptions, allowance } = await readAccount(billing, remedy.customerId, rulesOfDesk(team));
  const isCredit = ({ action }: Step): boolean => action.type === "credit";
  if (!allowance.credits && remedy.steps.some(isCredit))
    throw new RetryLater("The account's credits could not be read.");
  if (!remedy.steps.every(({ action }) => isStillAllowed(action, [...invoices, ...subscriptions], allowance)))
    return { ending: "lapsed" };

  const history = await accountHistory(services.db, remedy.customerId, ticketId);
  const other = leftByAnother(remedy, history);
  if (other) return { ending: "repeated", otherTicket: other.ticketId };
  const ending = limitPassed(remedy, ticket, history, new Date());
  return ending && { ending };
}

/** The result matters more than these, so trouble with the reading gives none and is not tried again. */
async function factsNow({ team }: Job, { customerId }: Remedy, action: Action): Promise<Fact[] | undefined> {
  const { billing } = team.connectors;
  if (!billing || kindOf(action).provider !== "billing") return undefined;
  return readAccount(billing, customerId, rulesOfDesk(team)).then(
    (account) => factsAfter(action, account),
    () => [],
  );
}

async function resultOf(attempt: Promise<string>): Promise<StepResult>;
async function resultOf(attempt: Promise<string | undefined>): Promise<StepResult | undefined>;
async function resultOf(attempt: Promise<string | undefined>): Promise<StepResult | undefined> {
  try {
    const receipt = await attempt;
    return receipt === undefined ? undefined : { status: "succeeded", receipt };
  } catch (cause) {
    if (cause instanceof ActionRefused) return { status: "failed", reason: cause.message };
    if (!(cause instanceof ActionPending))
      throw new RetryLater("The provider gave no result, so it will be looked up.", { cause });
    // Like any unknown result, one that cannot be followed keeps other approvals off the account until a person has looked.
    return cause.receipt ? { status: "pending", receipt: cause.receipt } : { status: "unknown", reason: cause.message };
  }
}
