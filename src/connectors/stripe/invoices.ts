import pMap from "p-map";
import type Stripe from "stripe";
import type { Invoice } from "../../ticket/actions/index.ts";
import { newest } from "../bounds.ts";
import type { Listing } from "../records.ts";
import { fromStripe, isAmbiguous } from "./amounts.ts";
import { type Account, AT_ONCE, dateOf, idOf, upTo } from "./client.ts";
import type { Dashboard } from "./dashboard.ts";
import { refundProgress } from "./refunds.ts";

/** Each takes a request, and a refund on an older charge has long since settled. */
const REFUNDED_CHARGES_READ = 10;

/** An invoice, or a one-off payment, with the charges that paid it. */
export interface Bill {
  invoice: Invoice;
  charges: Stripe.Charge[];
}

export async function readInvoices(account: Account, customer: string): Promise<Listing<Invoice>> {
  const { records, cutOff } = await readBills(account, customer);
  const refunded = records.flatMap(({ charges }) => charges).filter(({ amount_refunded }) => amount_refunded > 0);
  const progress = new Map(
    await pMap(
      refunded.slice(0, REFUNDED_CHARGES_READ),
      async ({ id }) => [id, await refundProgress(account.stripe, id)] as const,
      AT_ONCE,
    ),
  );
  const invoices = records.map(({ invoice, charges }) => {
    const refunds = charges.flatMap(({ id }) => progress.get(id) ?? []);
    const [pending, latest] = [
      sum(refunds.map((one) => one.pending)),
      Math.max(0, ...refunds.map((one) => one.latest)),
    ];
    return {
      ...invoice,
      ...(pending > 0 && { refundPending: fromStripe(pending, invoice.total.currency) }),
      ...(latest > 0 && { refundedAt: dateOf(latest) }),
    };
  });
  return { records: invoices, cutOff };
}

export async function readBills({ stripe, maxRecords, dashboard }: Account, customer: string): Promise<Listing<Bill>> {
  const [invoices, charges] = await Promise.all([
    upTo(maxRecords, (page) => stripe.invoices.list({ ...page, customer, expand: ["data.payments"] })),
    upTo(maxRecords, (page) => stripe.charges.list({ ...page, customer })),
  ]);
  const billed = invoices.records
    .filter(({ status }) => status !== "draft")
    .map((invoice) =>
      billOf(
        invoice,
        charges.records.filter((charge) => isFor(invoice, charge)),
        dashboard,
      ),
    );
  const oneOffs = charges.records
    .filter((charge) => isTaken(charge) && !invoices.records.some((invoice) => isFor(invoice, charge)))
    .map((charge) => oneOffBill(charge, dashboard));

  // Past the end of either list, an invoice may be missing its refunds, or a charge its invoice.
  const horizon = Math.max(
    ...[invoices, charges].map(({ records, cutOff }) => (cutOff && records.at(-1)?.created) || 0),
  );
  const bills = [...billed, ...oneOffs].filter(({ invoice }) => invoice.date >= dateOf(horizon));
  const { records, cutOff } = newest(bills, maxRecords, ({ invoice }) => invoice.date);
  return { records, cutOff: cutOff || invoices.cutOff || charges.cutOff };
}

/** Neither an invoice nor a charge names the other: the invoice's payments join them. */
function isFor({ payments }: Stripe.Invoice, charge: Stripe.Charge): boolean {
  return (payments?.data ?? []).some(({ payment }) => {
    const id = idOf(payment.payment_intent ?? payment.charge);
    return id !== undefined && (id === charge.id || id === idOf(charge.payment_intent));
  });
}

function isTaken({ status, captured }: Stripe.Charge): boolean {
  return status === "succeeded" && captured;
}

function billOf(invoice: Stripe.Invoice, attempts: Stripe.Charge[], dashboard: Dashboard): Bill {
  const { id, number, status, currency, lines, parent } = invoice;
  const charges = attempts.filter(isTaken);
  const [latest] = attempts;
  const failed = status !== "paid" && latest?.status === "failed";
  return {
    charges,
    invoice: {
      id: number ?? id,
      aliases: [id, ...charges.map((charge) => charge.id)],
      subscription: idOf(parent?.subscription_details?.subscription),
      description: lines.data.flatMap(({ description }) => description ?? []).join("; ") || "no description",
      // What the customer was asked to pay, after any credit that they had.
      total: fromStripe(invoice.amount_due, currency),
      refunded: fromStripe(sum(charges.map(({ amount_refunded }) => amount_refunded)), currency),
      status: status ?? "unknown",
      // Not the day of payment, or two overdue months that were paid together would look like a duplicate.
      date: dateOf(invoice.created),
      failure: failed ? (latest.failure_message ?? latest.failure_code ?? "no reason given") : undefined,
      unrefundable: status === "paid" && invoice.amount_due > 0 ? invoiceObstacle(invoice, charges) : undefined,
      url: dashboard.link(`invoices/${id}`),
    },
  };
}

function oneOffBill(charge: Stripe.Charge, dashboard: Dashboard): Bill {
  const { id, currency } = charge;
  return {
    charges: [charge],
    invoice: {
      id,
      description: ["one-off payment", charge.description].filter(Boolean).join(": "),
      total: fromStripe(charge.amount_captured, currency),
      refunded: fromStripe(charge.amount_refunded, currency),
      status: "paid",
      date: dateOf(charge.created),
      unrefundable: chargeObstacle(charge),
      url: dashboard.link(`payments/${idOf(charge.payment_intent) ?? id}`),
    },
  };
}

function invoiceObstacle(invoice: Stripe.Invoice, [charge, ...others]: Stripe.Charge[]): string | undefined {
  if (!charge) return "no Stripe charge paid it";
  if (others.length > 0 || charge.amount_captured !== invoice.amount_due)
    return "it was not paid by one charge of that amount";
  if (invoice.post_payment_credit_notes_amount > charge.amount_refunded) return "it already has a credit note";
  return chargeObstacle(charge);
}

function chargeObstacle({ disputed, currency }: Stripe.Charge): string | undefined {
  if (disputed) return "the charge is disputed";
  return isAmbiguous(currency) ? `amounts in ${currency.toUpperCase()} need checking in Stripe` : undefined;
}

function sum(amounts: readonly number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}
