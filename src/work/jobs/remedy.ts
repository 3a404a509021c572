import type { JobData } from "../../../queues/jobs.ts";
import { RetryLater } from "../../common/errors.ts";
import { ActionPending, ActionRefused, type Handler } from "../../connectors/handlers.ts";
import { mcpHandlers } from "../../connectors/mcp/handlers.ts";
import type { BillingConnector, Connectors } from "../../connectors/records.ts";
import { holdAccount, leaveWithPerson, leftByAnother } from "../../store/holds.ts";
import {
  type Action,
  type ActionType,
  isPastRefundDays,
  kindOf,
  type Remedy,
  type RemedyEnding,
  remedyOf,
  type StepResult,
} from "../../ticket/actions/index.ts";
import type { RemedyCommand } from "../../ticket/commands.ts";
import type { Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import { stillAllowed } from "../../tools/billing.ts";
import type { Services } from "../services.ts";

/** The only code that carries out an approved action. It is safe to run twice, or to stop at any line. */
export async function remedyJob({ ticketId, escalationId }: JobData<"remedy">, services: Services): Promise<void> {
  const { db, tickets, installation } = services;
  if ((await services.deskState()).paused) return;

  const claim = await tickets.submit(ticketId, { type: "ClaimRemedy", escalationId });
  const remedy = claim && remedyOf(claim.ticket, escalationId);
  if (!remedy || claim.events[0]?.type !== "RemedyClaimed") return;

  const { customerId, attempt, steps } = remedy;
  const onAccount = steps.some(({ action }) => kindOf(action).provider === "billing");
  if (onAccount && !(await holdAccount(db, { customerId, ticketId, escalationId }))) {
    throw new RetryLater("Another approval is at work on this account.");
  }
  const { connectors } = await services.team();
  const handlers = steps.map(({ action }) => handlerFor(action, claim.ticket, connectors));
  const accepted = async (command: RemedyCommand): Promise<boolean> =>
    Boolean((await tickets.submit(ticketId, command))?.events.length);
  const end = async (ending: RemedyEnding, earlierTicket?: string): Promise<void> =>
    void (await accepted({ type: "EndRemedy", escalationId, attempt, ending, earlierTicket }));

  for (const [step, { action, started, result: earlier }] of steps.entries()) {
    if (earlier) continue;
    const handler = handlers[step];
    const order = { action, customerId, key: `backline-${installation}-${ticketId}-${escalationId}-${step}` };
    const isFirstTry = step === 0 && !started;
    const obstacle = step === 0 && onAccount ? await obstacleTo(remedy, claim.ticket, connectors.billing) : undefined;
    const other = isFirstTry && onAccount ? await leftByAnother(db, ticketId, remedy) : undefined;
    // Looked up after the check, since an earlier attempt's own refund makes the records look changed.
    const found = started && handler ? await resultOf(handler.receiptFor(order)) : undefined;

    let result: StepResult;
    if (found) {
      result = found;
    } else if (!handler && !isFirstTry) {
      // Telling a person to do the whole remedy would repeat what has been done.
      result = { status: started ? "unknown" : "failed", reason: "Backline can no longer write to your billing" };
    } else if (obstacle) {
      return end(obstacle);
    } else if (other !== undefined) {
      return end("repeated", refOf(other));
    } else if (!handler || (isFirstTry && handlers.includes(undefined))) {
      // If a person must do one step, they get them all, so that the account is never left half changed.
      await leaveWithPerson(db, ticketId, remedy);
      return end("by_hand");
    } else {
      if (!(await accepted({ type: "StartAction", escalationId, attempt, step }))) return;
      result = await resultOf(handler.perform(order));
    }
    // It may yet go through, and the records may not show that in time to stop a second ticket.
    if (result.status === "unknown" && onAccount) await leaveWithPerson(db, ticketId, remedy);
    const recorded = await accepted({ type: "EndAction", escalationId, attempt, step, result });
    if (!recorded || result.status !== "succeeded") return;
  }
}

/** Nothing, when the action is for a person to do. */
function handlerFor(action: Action, { mayAct, performs }: Ticket, { billing, mcp }: Connectors): Handler | undefined {
  // An approver who was told that a person would do it may already have, even if Backline has been given a key since.
  const promised = kindOf(action).provider !== "billing" || performs.includes(action.type);
  const handlers: Partial<Record<ActionType, Handler | null>> = { ...billing?.handlers, ...mcpHandlers(mcp) };
  return (mayAct && promised && handlers[action.type]) || undefined;
}

async function obstacleTo(
  { steps, customerId }: Remedy,
  { limits }: Ticket,
  billing: BillingConnector | undefined,
): Promise<RemedyEnding | undefined> {
  const actions = steps.map(({ action }) => action);
  if (!billing || !(await stillAllowed(actions, billing, customerId))) return "lapsed";
  return actions.some((action) => isPastRefundDays(action, limits, new Date())) ? "old_charge" : undefined;
}

async function resultOf(attempt: Promise<string>): Promise<StepResult>;
async function resultOf(attempt: Promise<string | undefined>): Promise<StepResult | undefined>;
async function resultOf(attempt: Promise<string | undefined>): Promise<StepResult | undefined> {
  try {
    const receipt = await attempt;
    return receipt === undefined ? undefined : { status: "succeeded", receipt };
  } catch (cause) {
    if (cause instanceof ActionRefused) return { status: "failed", reason: cause.message };
    // Like any unknown result, this keeps other approvals off the account until a person has looked.
    if (cause instanceof ActionPending) return { status: "unknown", reason: cause.message };
    throw new RetryLater("The provider gave no result, so it will be looked up.", { cause });
  }
}
