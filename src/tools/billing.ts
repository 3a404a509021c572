import { z } from "zod";
import { counted, oneLine, wordsOf } from "../common/words.ts";
import type { BillingConnector } from "../connectors/records.ts";
import {
  type Action,
  actionsAllowedBy,
  basisOf,
  describePrice,
  formatMoney,
  hasEnded,
  type Invoice,
  isSameAction,
  type Subscription,
  unrefunded,
} from "../ticket/actions/index.ts";
import type { Fact } from "../ticket/facts/index.ts";
import { type Duplicate, findChargeOnBoth, findDuplicates } from "./duplicates.ts";
import { invoiceFilter } from "./invoice-filter.ts";
import { type Evidence, formatDay, given, type Tool } from "./tool.ts";

const INVOICES_SHOWN = 6;
const MATCHES_SHOWN = 15;
const SUBSCRIPTIONS_SHOWN = 10;
const DUPLICATES_SHOWN = 10;
const OTHER_ACCOUNTS_READ = 3;
const WORDS_LENGTH = 200;
const DUPLICATE_WORDS = ["charge", "bill", "paid", "payment", "invoice"].flatMap((money) => {
  return ["twice", "double", "duplicate", "two", "extra"].map((again) => `${money} ${again}`);
});

export const getSubscription: Tool = {
  name: "get_subscription",
  description: "The customer's subscriptions: plan, price, status and dates.",
  input: z.strictObject({}),
  subject: "subscriptions",
  connector: "billing",
  needsCustomer: true,
  proposes: true,
  prefetch: () => [{}],
  async run(_, { connectors, customerId, task }) {
    const [billing, id] = [given(connectors.billing), given(customerId)];
    const { records, cutOff } = await billing.subscriptions(id);
    if (records.length === 0) {
      const fact = accountFact(billing, id, "subscriptions", "The account has no subscription.");
      return [{ fact, about: ["subscription"], absence: true }];
    }
    const shown = records
      .toSorted((a, b) => Number(hasEnded(a)) - Number(hasEnded(b)))
      .filter((subscription, index) => index < SUBSCRIPTIONS_SHOWN || names(task, [subscription.id]))
      .toSorted((a, b) => a.started.getTime() - b.started.getTime());
    const gap = `Only ${shown.length} of the account's subscriptions were checked.`;
    const isPartial = cutOff || shown.length < records.length;
    return [
      ...shown.map(subscriptionEvidence),
      ...(isPartial ? [{ fact: accountFact(billing, id, "more-subscriptions", gap), gap }] : []),
    ];
  },
};

export const getInvoices: Tool = {
  name: "get_invoices",
  description: `The customer's invoices. With no input: the latest ${INVOICES_SHOWN}, any that the ticket names, and a check for duplicate charges. Give filters to find others.`,
  input: z.strictObject({
    number: z.string().optional().describe("An invoice number, or part of one."),
    from: z.string().optional().describe("The earliest date, such as 2025-12-01."),
    to: z.string().optional().describe("The latest date."),
    amount: z.number().optional().describe("The total, in whole units such as 149 or 24.5."),
  }),
  subject: "invoices",
  connector: "billing",
  needsCustomer: true,
  proposes: true,
  prefetch: () => [{}],
  async run(input, { connectors, customerId, task }) {
    const [billing, id] = [given(connectors.billing), given(customerId)];
    const filter = invoiceFilter(input);
    if (filter) return findInvoices(filter, billing, id);

    const [invoices, subscriptions] = await Promise.all([billing.invoices(id), billing.subscriptions(id)]);

    const duplicates = findDuplicates(invoices.records, subscriptions.records);
    // The account's own records are worth showing even when the others cannot be read.
    const elsewhere = await chargesElsewhere(billing, id, invoices.records).catch(() => undefined);
    const read = `${invoices.cutOff ? "latest " : ""}${counted(invoices.records.length, "invoice")}`;
    const noDuplicate = `No duplicate charge in the account's ${read}, apart from any with a refund.`;
    const absence: Evidence = {
      fact: accountFact(billing, id, "duplicates", noDuplicate),
      about: DUPLICATE_WORDS,
      absence: true,
    };
    const shown = invoices.records.filter(
      (invoice, index) => index < INVOICES_SHOWN || names(task, [invoice.id, ...(invoice.aliases ?? [])]),
    );
    const gap = [
      !elsewhere && "Other accounts with the same email could not be checked.",
      invoices.cutOff && `Only the account's ${read} could be checked.`,
      duplicates.length > DUPLICATES_SHOWN &&
        `Only ${DUPLICATES_SHOWN} of ${duplicates.length} duplicate charges were looked at.`,
    ]
      .filter(Boolean)
      .join(" ");
    const doubled = [...duplicates.slice(0, DUPLICATES_SHOWN).map(duplicateEvidence), ...(elsewhere ?? [])];
    return [
      ...(doubled.length > 0 ? doubled : [absence]),
      ...shown.map((invoice, index) => invoiceEvidence(invoice, index === 0)),
      ...(gap ? [{ fact: accountFact(billing, id, "more-invoices", gap), gap }] : []),
    ];
  },
};

async function findInvoices(
  matches: (invoice: Invoice) => boolean,
  billing: BillingConnector,
  id: string,
): Promise<Evidence[]> {
  const { records, cutOff } = await billing.invoices(id);
  const found = records.filter(matches);
  const oldest = records.at(-1);
  const reach = oldest ? `${counted(records.length, "invoice")}, back to ${formatDay(oldest.date)}` : "0 invoices";
  const gap = [
    cutOff && `Only the account's latest ${reach}, could be searched.`,
    found.length > MATCHES_SHOWN && `Only the latest ${MATCHES_SHOWN} of ${found.length} matching invoices were read.`,
  ]
    .filter(Boolean)
    .join(" ");
  // It leaves out what was searched for, since a model's own figure would then pass for a fact.
  const searched = accountFact(billing, id, "invoice-range", `The account has ${cutOff ? "at least " : ""}${reach}.`);
  return [
    ...found.slice(0, MATCHES_SHOWN).map((invoice) => invoiceEvidence(invoice, false)),
    { fact: searched, ...(gap && { gap }) },
  ];
}

/** A checkout that is tried twice can make two accounts. Which to keep is for a person, so this allows no action. */
async function chargesElsewhere(billing: BillingConnector, id: string, own: readonly Invoice[]): Promise<Evidence[]> {
  const account = (await billing.findCustomers({ emails: [], ids: [id] })).find((found) => found.id === id);
  if (!account || account.emails.length === 0) return [];

  const sharing = await billing.findCustomers({ emails: account.emails, ids: [] });
  const others = sharing.filter((other) => other.id !== id).slice(0, OTHER_ACCOUNTS_READ);
  const evidence = others.map(async (other): Promise<Evidence[]> => {
    const sameName = wordsOf(other.name)[0] === wordsOf(account.name)[0];
    const pair = findChargeOnBoth(own.slice(0, INVOICES_SHOWN), (await billing.invoices(other.id)).records, sameName);
    if (!pair) return [];

    const where = `${oneLine(other.name, WORDS_LENGTH)} (${other.id})`;
    const value = `Charged on two accounts with the same email: ${chargeOf(pair[0])} was paid on this one, and ${chargeOf(pair[1])} on ${where}.`;
    const gap = `${where} has the same email and also paid ${formatMoney(pair[1].total)}. A person must check whether both accounts are wanted.`;
    return [{ fact: accountFact(billing, id, `also-${other.id}`, value), about: DUPLICATE_WORDS, gap }];
  });
  return (await Promise.all(evidence)).flat();
}

function chargeOf({ id, total, date }: Invoice): string {
  return `${id} (${formatMoney(total)}, ${formatDay(date)})`;
}

function names(task: string, ids: readonly string[]): boolean {
  return ids.some((id) => task.toLowerCase().includes(id.toLowerCase()));
}

function accountFact(billing: BillingConnector, customerId: string, aspect: string, value: string): Fact {
  const source = `customer:${customerId}`;
  return {
    key: `${source}#${aspect}`,
    value,
    source,
    title: `Account ${customerId}`,
    url: billing.accountUrl?.(customerId),
  };
}

/** Whether the records are still as they were when these actions were proposed. */
export async function stillAllowed(
  actions: readonly Action[],
  billing: BillingConnector,
  customerId: string,
): Promise<boolean> {
  const [{ records: invoices }, { records: subscriptions }] = await Promise.all([
    billing.invoices(customerId),
    billing.subscriptions(customerId),
  ]);
  const allowed = [
    ...findDuplicates(invoices, subscriptions).map(duplicateEvidence),
    ...invoices.map((invoice) => invoiceEvidence(invoice, false)),
    ...subscriptions.map(subscriptionEvidence),
  ].flatMap(({ allows = [] }) => allows);
  return actions.every((action) => allowed.some((now) => isSameAction(now, action)));
}

function subscriptionEvidence(subscription: Subscription): Evidence {
  const { id, plan, status, interval, intervals = 1, started, renews, ends, ended, url } = subscription;
  const period = intervals === 1 ? `a ${interval}` : `every ${counted(intervals, interval)}`;
  const details = [
    `${oneLine(plan, WORDS_LENGTH)} plan (${id}) at ${describePrice(subscription)} ${period}: ${status.replace("_", " ")}`,
    `started ${formatDay(started)}`,
    renews && `renews ${formatDay(renews)}`,
    ends && `ends ${formatDay(ends)}`,
    ended && `ended ${formatDay(ended)}`,
  ];
  const source = `subscription:${id}`;
  return {
    fact: { key: source, value: `${details.filter(Boolean).join(", ")}.`, source, title: `Subscription ${id}`, url },
    allows: actionsAllowedBy(subscription),
    about: [id, ...(hasEnded(subscription) ? [] : ["subscription", "plan", "trial", "renewal"])],
  };
}

function invoiceEvidence(invoice: Invoice, latest: boolean): Evidence {
  const {
    id,
    aliases = [],
    description,
    total,
    refunded,
    refundPending,
    status,
    date,
    failure,
    unrefundable,
    url,
  } = invoice;
  const left = unrefunded(invoice);
  const details = [
    `${id} of ${formatDay(date)} for ${formatMoney(total)} (${oneLine(description, WORDS_LENGTH)}): ${status}`,
    refunded.minor > 0 && `${formatMoney(refunded)} refunded`,
    refundPending && `of which ${formatMoney(refundPending)} is still pending`,
    refunded.minor > 0 && left.minor > 0 && `${formatMoney(left)} left`,
    failure && `payment failed (${oneLine(failure, WORDS_LENGTH)})`,
    unrefundable && `only a person can refund it (${unrefundable})`,
  ];
  const source = `invoice:${id}`;
  return {
    fact: { key: source, value: `${details.filter(Boolean).join(", ")}.`, source, title: `Invoice ${id}`, url },
    allows: actionsAllowedBy(invoice),
    about: [
      id,
      ...aliases,
      ...(latest ? ["invoice", "receipt", "refund"] : []),
      ...(refunded.minor > 0 ? ["refund", ...DUPLICATE_WORDS] : []),
      ...(failure ? ["payment", "card"] : []),
    ],
  };
}

function duplicateEvidence({ extra, kept, leftover }: Duplicate): Evidence {
  const value = [
    `Duplicate charge: ${chargeOf(extra)} was paid as well as ${chargeOf(kept)}.`,
    ...(leftover ? [`The old ${leftover.plan} subscription ${leftover.id} is still active.`] : []),
    ...(extra.unrefundable ? [`Only a person can refund ${extra.id}: ${extra.unrefundable}.`] : []),
  ].join(" ");
  const basis = basisOf(extra, kept, ...(leftover ? [leftover] : []));
  const remedy = [
    ...actionsAllowedBy(extra, basis).filter(({ type }) => type === "refund"),
    ...(leftover ? actionsAllowedBy(leftover, basis) : []).filter(({ type }) => type === "cancel_subscription"),
  ];
  const source = `invoice:${extra.id}`;
  return {
    fact: { key: `${source}#duplicate`, value, source, title: `Invoice ${extra.id}`, url: extra.url },
    ...(!extra.unrefundable && { allows: remedy, remedy }),
    about: DUPLICATE_WORDS,
  };
}
