import type Stripe from "stripe";
import type { ActionOf, Credit } from "../../ticket/actions/index.ts";
import { ActionRefused, type Handler } from "../handlers.ts";
import { fromStripe, isAmbiguous, toStripe } from "./amounts.ts";
import { type Account, dateOf, EVERY_PAGE, KEY_FIELD } from "./client.ts";
import { verdictOn } from "./refusals.ts";

// A credit is an entry on the customer's balance. Unlike a credit note, it sends no email and changes no invoice.

function entriesOf(stripe: Stripe, customer: string): Promise<Stripe.CustomerBalanceTransaction[]> {
  return stripe.customers.listBalanceTransactions(customer, { limit: 100 }).autoPagingToArray(EVERY_PAGE);
}

export async function readCredits(stripe: Stripe, customer: string): Promise<Credit[]> {
  // A negative amount credits. Stripe makes other entries of its own, such as when it applies a balance to an invoice.
  return (await entriesOf(stripe, customer))
    .filter(({ amount, type }) => amount < 0 && (type === "adjustment" || type === "credit_note"))
    .map(({ id, amount, currency, created }) => ({ id, amount: fromStripe(-amount, currency), date: dateOf(created) }));
}

export function crediting({ stripe }: Account, writing: Stripe): Handler<ActionOf<"credit">> {
  async function receiptFor({ customerId, key }: { customerId: string; key: string }): Promise<string | undefined> {
    return (await entriesOf(stripe, customerId)).find(({ metadata }) => metadata?.[KEY_FIELD] === key)?.id;
  }

  return {
    receiptFor,
    async perform(order) {
      const {
        action: { amount, target },
        customerId,
        key,
      } = order;
      const earlier = await receiptFor(order);
      if (earlier) return earlier;
      if (isAmbiguous(amount.currency))
        throw new ActionRefused(`amounts in ${amount.currency.toUpperCase()} need checking in Stripe`);

      const entry = { amount: -toStripe(amount), currency: amount.currency, description: `Credit for ${target}` };
      const created = await writing.customers
        .createBalanceTransaction(customerId, { ...entry, metadata: { [KEY_FIELD]: key } }, { idempotencyKey: key })
        .catch((error: unknown) => Promise.reject(verdictOn(error)));
      return created.id;
    },
  };
}
