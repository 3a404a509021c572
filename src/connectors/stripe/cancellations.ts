import type Stripe from "stripe";
import type { ActionOf } from "../../ticket/actions/index.ts";
import { ActionRefused, type Handler } from "../handlers.ts";
import { type Account, idOf, KEY_FIELD } from "./client.ts";
import { verdictOn } from "./refusals.ts";

export function cancellingNow({ stripe }: Account, writing: Stripe): Handler<ActionOf<"cancel_subscription">> {
  return {
    async perform({ action: { target: id }, customerId, key }) {
      const subscription = await subscriptionOf(stripe, customerId, id);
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

export function cancellingLater({ stripe }: Account, writing: Stripe): Handler<ActionOf<"cancel_at_period_end">> {
  return {
    async perform({ action: { target: id }, customerId, key }) {
      const { metadata, status, cancel_at, cancel_at_period_end } = await subscriptionOf(stripe, customerId, id);
      if (metadata?.[KEY_FIELD] === key) return id;
      if (status === "canceled" || cancel_at || cancel_at_period_end)
        throw new ActionRefused("it has already been cancelled");

      const change = {
        cancel_at_period_end: true,
        proration_behavior: "none",
        metadata: { [KEY_FIELD]: key },
      } as const;
      await writing.subscriptions
        .update(id, change, { idempotencyKey: key })
        .catch((error: unknown) => Promise.reject(verdictOn(error)));
      return id;
    },
    async receiptFor({ action: { target: id }, key }) {
      return (await stripe.subscriptions.retrieve(id)).metadata?.[KEY_FIELD] === key ? id : undefined;
    },
  };
}

async function subscriptionOf(stripe: Stripe, customerId: string, id: string): Promise<Stripe.Subscription> {
  const subscription = await stripe.subscriptions.retrieve(id);
  if (idOf(subscription.customer) !== customerId) throw new ActionRefused("the customer has no such subscription");
  return subscription;
}
