import type Stripe from "stripe";
import type { Action } from "../../ticket/report.ts";
import { ActionRefused, type BillingWriter } from "../records.ts";
import { toStripe } from "./amounts.ts";
import { type Account, idOf } from "./client.ts";
import { type Bill, readBills } from "./invoices.ts";
import { createRefund, earlierRefund } from "./refunds.ts";
import { verdictOn } from "./refusals.ts";

type Refund = Extract<Action, { type: "refund" }>;

/** `writing` holds the write key, and sends nothing but the write itself. */
export function stripeWriter(account: Account, writing: Stripe): BillingWriter {
  const { stripe } = account;

  async function billFor(customerId: string, target: string): Promise<Bill | undefined> {
    return (await readBills(account, customerId)).records.find(({ invoice }) => invoice.id === target);
  }

  async function refundUnder(key: string, { charges }: Bill): Promise<string | undefined> {
    return (await Promise.all(charges.map(({ id }) => earlierRefund(stripe, id, key)))).find(Boolean);
  }

  async function refund(customerId: string, { target, amount }: Refund, key: string): Promise<string> {
    const bill = await billFor(customerId, target);
    if (!bill) throw new ActionRefused("the customer has no such invoice");
    const earlier = await refundUnder(key, bill);
    if (earlier) return earlier;

    const [charge] = bill.charges;
    if (!charge || bill.invoice.unrefundable) throw new ActionRefused(bill.invoice.unrefundable ?? "it was never paid");
    if (charge.currency !== amount.currency) throw new ActionRefused("the charge is in another currency");
    return createRefund(writing, { charge: charge.id, amount: toStripe(amount) }, key);
  }

  async function cancel(customerId: string, id: string, key: string): Promise<string> {
    const subscription = await stripe.subscriptions.retrieve(id);
    if (idOf(subscription.customer) !== customerId) throw new ActionRefused("the customer has no such subscription");
    if (wasCancelledUnder(key, subscription)) return id;
    if (subscription.status === "canceled") throw new ActionRefused("it has already been cancelled");

    await writing.subscriptions
      .cancel(id, { prorate: false, invoice_now: false, cancellation_details: { comment: commentFor(key) } })
      .catch((error: unknown) => Promise.reject(verdictOn(error)));
    return id;
  }

  return {
    perform: (customerId, action, key) =>
      action.type === "refund" ? refund(customerId, action, key) : cancel(customerId, action.target, key),
    async receiptFor(key, customerId, { type, target }) {
      if (type === "cancel_subscription") {
        return wasCancelledUnder(key, await stripe.subscriptions.retrieve(target)) ? target : undefined;
      }
      const bill = await billFor(customerId, target);
      if (!bill) throw new Error("The invoice is no longer listed, so its refunds cannot be looked at.");
      return refundUnder(key, bill);
    },
  };
}

/** A cancellation takes no idempotency key, so its comment is how ours is told from a person's. */
function commentFor(key: string): string {
  return `Approved in Backline (${key})`;
}

function wasCancelledUnder(key: string, { status, cancellation_details }: Stripe.Subscription): boolean {
  return status === "canceled" && cancellation_details?.comment === commentFor(key);
}
