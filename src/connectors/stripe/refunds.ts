import type Stripe from "stripe";
import { ActionPending, ActionRefused } from "../handlers.ts";
import { EVERY_PAGE, KEY_FIELD } from "./client.ts";
import { verdictOn } from "./refusals.ts";

function refundsOn(stripe: Stripe, charge: string): Promise<Stripe.Refund[]> {
  return stripe.refunds.list({ charge, limit: 100 }).autoPagingToArray(EVERY_PAGE);
}

/** How much of a charge's refunds has not gone through yet, and when the latest was made. */
export async function refundProgress(stripe: Stripe, charge: string): Promise<{ pending: number; latest: number }> {
  const refunds = (await refundsOn(stripe, charge)).filter(
    ({ status }) => status !== "failed" && status !== "canceled",
  );
  return {
    pending: refunds.reduce((total, { amount, status }) => total + (status === "succeeded" ? 0 : amount), 0),
    latest: Math.max(0, ...refunds.map(({ created }) => created || 0)),
  };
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
  throw new ActionPending(`Stripe accepted refund ${id}, which ${state}`, id);
}
