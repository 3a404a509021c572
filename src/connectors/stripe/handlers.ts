import type Stripe from "stripe";
import type { ActionOf } from "../../ticket/actions/index.ts";
import { ActionRefused, type Handler, type Handlers } from "../handlers.ts";
import { toStripe } from "./amounts.ts";
import { cancellingLater, cancellingNow } from "./cancellations.ts";
import type { Account } from "./client.ts";
import { crediting } from "./credits.ts";
import { type Bill, readBills } from "./invoices.ts";
import { createRefund, earlierRefund } from "./refunds.ts";

/** `writing` holds the write key, and sends nothing but the write itself. */
export function stripeHandlers(account: Account, writing: Stripe): Handlers<"billing"> {
  return {
    refund: refunding(account, writing),
    credit: crediting(account, writing),
    cancel_subscription: cancellingNow(account, writing),
    cancel_at_period_end: cancellingLater(account, writing),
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
