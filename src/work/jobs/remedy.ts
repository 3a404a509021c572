import type { RemedyJob } from "../../../queues/jobs.ts";
import { RetryLater } from "../../common/errors.ts";
import { ActionPending, ActionRefused, type BillingConnector } from "../../connectors/records.ts";
import { holdAccount, leaveWithPerson, leftByAnother } from "../../store/holds.ts";
import { remedyOf } from "../../ticket/approval.ts";
import type { RemedyCommand } from "../../ticket/commands.ts";
import type { RemedyEnding, StepResult } from "../../ticket/events.ts";
import { oldCharges } from "../../ticket/needs.ts";
import type { Remedy, Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/view.ts";
import { stillAllowed } from "../../tools/billing.ts";
import type { Services } from "../services.ts";

/** The only code that moves money. Safe to run twice, or to stop at any line. */
export async function remedyJob({ ticketId, escalationId }: RemedyJob, services: Services): Promise<void> {
  const { db, tickets, installation } = services;
  if ((await services.deskState()).paused) return;

  const claim = await tickets.submit(ticketId, { type: "ClaimRemedy", escalationId });
  const remedy = claim && remedyOf(claim.ticket, escalationId);
  if (!remedy || claim.events[0]?.type !== "RemedyClaimed") return;

  const { customerId, attempt } = remedy;
  if (!(await holdAccount(db, { customerId, ticketId, escalationId }))) {
    throw new RetryLater("Another approval is at work on this account.");
  }
  const { billing } = (await services.team()).connectors;
  // An approver who was told that a person would do it may already have. A ticket from `ask` has no approver.
  const writer = claim.ticket.canAct && claim.ticket.slack ? billing?.writer : undefined;
  const accepted = async (command: RemedyCommand): Promise<boolean> =>
    Boolean((await tickets.submit(ticketId, command))?.events.length);

  for (const [step, { action, started, result: earlier }] of remedy.steps.entries()) {
    if (earlier) continue;
    const key = `backline-${installation}-${ticketId}-${escalationId}-${step}`;
    const obstacle = step === 0 ? await obstacleTo(remedy, claim.ticket, billing) : undefined;
    const other = step === 0 && !started ? await leftByAnother(db, ticketId, remedy) : undefined;
    // Looked up after the check, since an earlier attempt's own refund makes the records look changed.
    const found = started && writer ? await resultOf(writer.receiptFor(key, customerId, action)) : undefined;

    let result: StepResult;
    if (found) {
      result = found;
    } else if (!writer && (started || step > 0)) {
      // Telling a person to do the whole remedy would repeat what has been done.
      result = { status: started ? "unknown" : "failed", reason: "Backline can no longer write to your billing" };
    } else if (obstacle) {
      await accepted({ type: "EndRemedy", escalationId, attempt, ending: obstacle });
      return;
    } else if (other !== undefined) {
      await accepted({ type: "EndRemedy", escalationId, attempt, ending: "repeated", earlierTicket: refOf(other) });
      return;
    } else if (!writer) {
      await leaveWithPerson(db, ticketId, remedy);
      await accepted({ type: "EndRemedy", escalationId, attempt, ending: "by_hand" });
      return;
    } else {
      if (!(await accepted({ type: "StartAction", escalationId, attempt, step }))) return;
      result = await resultOf(writer.perform(customerId, action, key));
    }
    // It may yet go through, and the records may not show that in time to stop a second ticket.
    if (result.status === "unknown") await leaveWithPerson(db, ticketId, remedy);
    const recorded = await accepted({ type: "EndAction", escalationId, attempt, step, result });
    if (!recorded || result.status !== "succeeded") return;
  }
}

async function obstacleTo(
  { steps, customerId }: Remedy,
  { limits }: Ticket,
  billing: BillingConnector | undefined,
): Promise<RemedyEnding | undefined> {
  const actions = steps.map(({ action }) => action);
  if (!billing || !(await stillAllowed(actions, billing, customerId))) return "lapsed";
  return oldCharges(actions, limits, new Date()).length > 0 ? "old_charge" : undefined;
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
    throw new RetryLater("The billing system gave no result, so it will be looked up.", { cause });
  }
}
