import { readFileSync } from "node:fs";
import { join } from "node:path";
import type Stripe from "stripe";
import { PACKAGE_DIR } from "../../../src/common/package.ts";
import { timeSchema } from "../../../src/connectors/times.ts";

/** An account as the file connector reads it. */
export interface AccountFile {
  id: string;
  name: string;
  emails: string[];
  subscriptions?: (Priced & { plan: string; interval: string; started: string; renews?: string; ended?: string })[];
  invoices?: (Priced & {
    subscription?: string;
    description: string;
    date: string;
    refunded?: number;
    failure?: string;
  })[];
}
type Priced = { id: string; status: string; amount: number; currency: string };

type Some<Shape> = Shape extends object ? { [Key in keyof Shape]?: Some<Shape[Key]> } : Shape;

export interface Objects {
  customers: Some<Stripe.Customer>[];
  products: Some<Stripe.Product>[];
  subscriptions: Some<Stripe.Subscription>[];
  invoices: Some<Stripe.Invoice>[];
  charges: Some<Stripe.Charge>[];
  refunds: Some<Stripe.Refund>[];
  balance_transactions: Some<Stripe.CustomerBalanceTransaction>[];
}

export const SAMPLE_ACCOUNTS: AccountFile[] = JSON.parse(
  readFileSync(join(PACKAGE_DIR, "sample/accounts.json"), "utf8"),
);

const seconds = (time: string | undefined) => (time ? timeSchema({}).parse(time).getTime() / 1_000 : undefined);
const amountOf = (units: number, currency: string) => Math.round(units * ({ jpy: 1, kwd: 1_000 }[currency] ?? 100));

/** The same accounts as Stripe would hold them. Invoice INV-7 is in_INV7, paid by pi_INV7 and ch_INV7. */
export function stripeObjects(accounts: AccountFile[]): Objects {
  const all: Objects = {
    customers: [],
    products: [],
    subscriptions: [],
    invoices: [],
    charges: [],
    refunds: [],
    balance_transactions: [],
  };
  for (const { id: customer, name, emails, subscriptions = [], invoices = [] } of accounts) {
    all.customers.push({ id: customer, name, email: emails[0] });

    for (const { id, plan, status, amount, currency, interval, started, renews, ended } of subscriptions) {
      const product = `prod_${plan}`;
      if (!all.products.some((known) => known.id === product)) all.products.push({ id: product, name: plan });
      const recurring = { interval, interval_count: 1, usage_type: "licensed" };
      const price = { id: `price_${plan}`, product, currency, unit_amount: amountOf(amount, currency), recurring };
      all.subscriptions.push({
        id,
        customer,
        status,
        currency,
        created: seconds(started),
        start_date: seconds(started),
        ended_at: seconds(ended) ?? null,
        items: { data: [{ price, quantity: 1, current_period_end: seconds(renews ?? ended) }], has_more: false },
      });
    }

    for (const { id: number, subscription, description, currency, status, date, failure, ...units } of invoices) {
      const tail = number.replace(/\W/g, "");
      const [amount, refunded] = [amountOf(units.amount, currency), amountOf(units.refunded ?? 0, currency)];
      const common = { customer, currency, created: seconds(date) };
      all.invoices.push({
        ...common,
        id: `in_${tail}`,
        number,
        status,
        amount_due: amount,
        post_payment_credit_notes_amount: 0,
        parent: subscription ? { subscription_details: { subscription } } : null,
        lines: { data: [{ description }] },
        payments: { data: [{ payment: { type: "payment_intent", payment_intent: `pi_${tail}` } }] },
      });
      if (status !== "paid" && !failure) continue;
      all.charges.push({
        ...common,
        id: `ch_${tail}`,
        payment_intent: `pi_${tail}`,
        status: failure ? "failed" : "succeeded",
        captured: !failure,
        amount_captured: failure ? 0 : amount,
        amount_refunded: refunded,
        failure_message: failure ?? null,
      });
      if (refunded > 0)
        all.refunds.push({ id: `re_${tail}`, charge: `ch_${tail}`, amount: refunded, status: "succeeded" });
    }
  }
  return all;
}
