import type Stripe from "stripe";
import type { ActionOf } from "../../ticket/actions/index.ts";
import { ActionRefused, type Handler, type Handlers } from "../handlers.ts";
import { toStripe } from "./amounts.ts";
import { type Account, idOf } from "./client.ts";
import { type Bill, readBills } from "./invoices.ts";
import { createRefund, earlierRefund } from "./refunds.ts";
import { verdictOn } from "./refusals.ts";

/** `writing` holds the write key, and sends nothing but the write itself. */
export function stripeHandlers(account: Account, writing: Stripe): Handlers<"billing"> {
  return {
    refund: refunding(account, writing),
    cancel_subscription: cancelling(account, writing),
  };
}

function refunding(account: Account, writing: Stripe): Handler<ActionOf<"refund">> {
  async function billFor(customerId: string, target: string): Promise<Bill | undefined> {
    return (await readBills(account, customerId)).records.find(({ invoice }) => invoice.id === target);
  }

  async function refundUnder(key: string, { charges }: Bill): Promise<string | undefined> {
    return (await Promise.all(charges.map(({ id }) => earlierRefund(account.stripe, id, key)))).find(Boolean);
  }

  return {
    async perform({ action: { target, amount }, customerId, key }) {
      const bill = await billFor(customerId, target);
      if (!bill) throw new ActionRefused("the customer has no such invoice");
      const earlier = await refundUnder(key, bill);
      if (earlier) return earlier;

      const [charge] = bill.charges;
      if (!charge || bill.invoice.unrefundable)
        throw new ActionRefused(bill.invoice.unrefundable ?? "it was never paid");
      if (charge.currency !== amount.currency) throw new ActionRefused("the charge is in another currency");
      return createRefund(writing, { charge: charge.id, amount: toStripe(amount) }, key);
    },
    async receiptFor({ action, customerId, key }) {
      const bill = await billFor(customerId, action.target);
      if (!bill) throw new Error("The invoice is no longer listed, so its refunds cannot be looked at.");
      return refundUnder(key, bill);
    },
  };
}

function cancelling({ stripe }: Account, writing: Stripe): Handler<ActionOf<"cancel_subscription">> {
  return {
    async perform({ action: { target: id }, customerId, key }) {
      const subscription = await stripe.subscriptions.retrieve(id);
      if (idOf(subscription.customer) !== customerId) throw new ActionRefused("the customer has no such subscription");
      if (wasCancelledUnder(key, subscription)) return id;
      if (subscription.status === "canceled") throw new ActionRefused("it has already been cancelled");

      await writing.subscriptions
        .cancel(id, { prorate: false, invoice_now: false, cancellation_details: { comment: commentFor(key) } })
        .catch((error: unknown) => Promise.reject(verdictOn(error)));
      return id;
    },
    async receiptFor({ action: { target: id }, key }) {
      return wasCancelledUnder(key, await stripe.subscriptions.retrieve(id)) ? id : undefined;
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
