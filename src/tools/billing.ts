import { z } from "zod";
import type { BillingConnector, Invoice, Subscription } from "../connectors/records.ts";
import { formatMoney, type Money } from "../ticket/money.ts";
import type { Action } from "../ticket/report.ts";
import { counted } from "../ticket/words.ts";
import { type Duplicate, findDuplicates } from "./duplicates.ts";
import { type Evidence, formatDay, given, type Tool } from "./tool.ts";

const INVOICES_SHOWN = 6;
const DUPLICATE_WORDS = ["charge", "bill", "paid", "payment", "invoice"].flatMap((money) => {
  return ["twice", "double", "duplicate", "two", "extra"].map((again) => `${money} ${again}`);
});

export const getSubscription: Tool = {
  name: "get_subscription",
  description: "The customer's subscriptions.",
  input: z.strictObject({}),
  subject: "subscriptions",
  connector: "billing",
  needsCustomer: true,
  proposes: true,
  prefetch: () => [{}],
  async run(_, { connectors, customerId }) {
    const subscriptions = await given(connectors.billing).subscriptions(given(customerId));
    if (subscriptions.length > 0) return subscriptions.map(subscriptionEvidence);
    return [absenceEvidence(given(customerId), "subscriptions", "The account has no subscription.", ["subscription"])];
  },
};

export const getInvoices: Tool = {
  name: "get_invoices",
  description: "The customer's latest invoices, any that the task names, and a check for duplicate charges.",
  input: z.strictObject({}),
  subject: "invoices",
  connector: "billing",
  needsCustomer: true,
  proposes: true,
  prefetch: () => [{}],
  async run(_, { connectors, customerId, task }) {
    const [billing, id] = [given(connectors.billing), given(customerId)];
    const [invoices, subscriptions] = await Promise.all([billing.invoices(id), billing.subscriptions(id)]);

    const duplicates = findDuplicates(invoices, subscriptions).map(duplicateEvidence);
    const noDuplicate = `No duplicate charge in the account's ${counted(invoices.length, "invoice")}, apart from any with a refund.`;
    const shown = invoices
      .toSorted((a, b) => b.date.getTime() - a.date.getTime())
      .filter((invoice, index) => index < INVOICES_SHOWN || task.toLowerCase().includes(invoice.id.toLowerCase()));
    return [
      ...(duplicates.length > 0 ? duplicates : [absenceEvidence(id, "duplicates", noDuplicate, DUPLICATE_WORDS)]),
      ...shown.map((invoice, index) => invoiceEvidence(invoice, index === 0)),
    ];
  },
};

function absenceEvidence(customerId: string, aspect: string, value: string, about: string[]): Evidence {
  const source = `customer:${customerId}`;
  return { fact: { key: `${source}#${aspect}`, value, source, title: `Account ${customerId}` }, about, absence: true };
}

/** Whether the records are still as they were when these actions were proposed. */
export async function stillAllowed(
  actions: readonly Action[],
  billing: BillingConnector,
  customerId: string,
): Promise<boolean> {
  const [invoices, subscriptions] = await Promise.all([
    billing.invoices(customerId),
    billing.subscriptions(customerId),
  ]);
  const allowed = [
    ...findDuplicates(invoices, subscriptions).map(duplicateEvidence),
    ...invoices.map((invoice) => invoiceEvidence(invoice, false)),
    ...subscriptions.map(subscriptionEvidence),
  ].flatMap(({ allows = [] }) => allows);
  return actions.every(({ type, target, basis }) => {
    return allowed.some((now) => now.type === type && now.target === target && now.basis === basis);
  });
}

function basisOf(...records: readonly (Invoice | Subscription)[]): string {
  const amounts = (record: Invoice | Subscription): string =>
    "total" in record ? `${formatMoney(record.total)} less ${formatMoney(record.refunded)}` : formatMoney(record.price);
  return records.map((record) => `${record.id} ${record.status} ${amounts(record)}`).join("; ");
}

function cancellationOf(subscription: Subscription, basis = basisOf(subscription)): Action {
  return { type: "cancel_subscription", target: subscription.id, plan: subscription.plan, basis };
}

function unrefunded({ total, refunded }: Invoice): Money {
  return { ...total, minor: total.minor - refunded.minor };
}

function refundOf(invoice: Invoice, basis = basisOf(invoice)): Action {
  return {
    type: "refund",
    target: invoice.id,
    amount: unrefunded(invoice),
    chargedAt: invoice.date.toISOString(),
    basis,
  };
}

function subscriptionEvidence(subscription: Subscription): Evidence {
  const { id, plan, status, price, interval, started, renews, ended } = subscription;
  const details = [
    `${plan} plan (${id}) at ${formatMoney(price)} a ${interval}: ${status.replace("_", " ")}`,
    `started ${formatDay(started)}`,
    renews && `renews ${formatDay(renews)}`,
    ended && `ended ${formatDay(ended)}`,
  ];
  const source = `subscription:${id}`;
  return {
    fact: { key: source, value: `${details.filter(Boolean).join(", ")}.`, source, title: `Subscription ${id}` },
    allows: status === "canceled" ? [] : [cancellationOf(subscription)],
    about: [id, ...(status === "canceled" ? [] : ["subscription", "plan", "trial", "renewal"])],
  };
}

function invoiceEvidence(invoice: Invoice, latest: boolean): Evidence {
  const { id, description, total, refunded, status, date, failure } = invoice;
  const left = unrefunded(invoice);
  const details = [
    `${id} of ${formatDay(date)} for ${formatMoney(total)} (${description}): ${status}`,
    refunded.minor > 0 && `${formatMoney(refunded)} refunded`,
    refunded.minor > 0 && left.minor > 0 && `${formatMoney(left)} left`,
    failure && `payment failed (${failure})`,
  ];
  const source = `invoice:${id}`;
  return {
    fact: { key: source, value: `${details.filter(Boolean).join(", ")}.`, source, title: `Invoice ${id}` },
    allows: status === "paid" && left.minor > 0 ? [refundOf(invoice)] : [],
    about: [
      id,
      ...(latest ? ["invoice", "receipt", "refund"] : []),
      ...(refunded.minor > 0 ? ["refund", ...DUPLICATE_WORDS] : []),
      ...(failure ? ["payment", "card"] : []),
    ],
  };
}

function duplicateEvidence({ extra, kept, leftover }: Duplicate): Evidence {
  const charge = ({ id, total, date }: Invoice): string => `${id} (${formatMoney(total)}, ${formatDay(date)})`;
  const value = [
    `Duplicate charge: ${charge(extra)} was paid as well as ${charge(kept)}.`,
    ...(leftover ? [`The old ${leftover.plan} subscription ${leftover.id} is still active.`] : []),
  ].join(" ");
  const basis = basisOf(extra, kept, ...(leftover ? [leftover] : []));
  const remedy = [refundOf(extra, basis), ...(leftover ? [cancellationOf(leftover, basis)] : [])];
  const source = `invoice:${extra.id}`;
  return {
    fact: { key: `${source}#duplicate`, value, source, title: `Invoice ${extra.id}` },
    allows: remedy,
    remedy,
    about: DUPLICATE_WORDS,
  };
}
