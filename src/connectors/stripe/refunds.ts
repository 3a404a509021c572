import type Stripe from "stripe";
import { ActionPending, ActionRefused } from "../handlers.ts";
import { verdictOn } from "./refusals.ts";

/** Stripe forgets an idempotency key after a day, so the refund itself carries it too. */
const KEY_FIELD = "backline_key";
const EVERY_PAGE = { limit: 10_000 };

function refundsOn(stripe: Stripe, charge: string): Promise<Stripe.Refund[]> {
  return stripe.refunds.list({ charge, limit: 100 }).autoPagingToArray(EVERY_PAGE);
}

export async function pendingAmount(stripe: Stripe, charge: string): Promise<number> {
  return (await refundsOn(stripe, charge))
    .filter(({ status }) => status === "pending" || status === "requires_action")
    .reduce((total, { amount }) => total + amount, 0);
}

export async function earlierRefund(stripe: Stripe, charge: string, key: string): Promise<string | undefined> {
  const refund = (await refundsOn(stripe, charge)).find(({ metadata }) => metadata?.[KEY_FIELD] === key);
  return refund && receiptOf(refund);
}

/** Without an amount, Stripe would refund all that is left. */
export async function createRefund(
  stripe: Stripe,
  refund: { charge: string; amount: number },
  key: string,
): Promise<string> {
  const created = await stripe.refunds
    .create({ ...refund, metadata: { [KEY_FIELD]: key } }, { idempotencyKey: key })
    .catch((error: unknown) => Promise.reject(verdictOn(error)));
  return receiptOf(created);
}

function receiptOf({ id, status, failure_reason }: Stripe.Refund): string {
  if (status === "succeeded") return id;
  if (status === "failed" || status === "canceled") {
    throw new ActionRefused(
      `refund ${id} ${status === "failed" ? "failed" : "was cancelled"} in Stripe${failure_reason ? `: ${failure_reason}` : ""}`,
    );
  }
  const state = status === "requires_action" ? "is waiting for the customer to act" : "is still pending";
  throw new ActionPending(`Stripe accepted refund ${id}, which ${state}`);
}
