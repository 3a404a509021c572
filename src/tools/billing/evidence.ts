import { formatDay, type TimeZone } from "../../common/dates.ts";
import { counted, oneLine } from "../../common/words.ts";
import type { BillingConnector } from "../../connectors/records.ts";
import {
  type Allowance,
  actionsAllowedBy,
  type Credit,
  describePrice,
  formatMoney,
  hasEnded,
  type Invoice,
  type Subscription,
  unrefunded,
} from "../../ticket/actions/index.ts";
import type { Fact } from "../../ticket/facts/index.ts";
import type { Evidence } from "../tool.ts";

// How each record of an account is put into words.

const WORDS_LENGTH = 200;

export function accountFact(billing: BillingConnector, customerId: string, aspect: string, value: string): Fact {
  const source = `customer:${customerId}`;
  return {
    key: `${source}#${aspect}`,
    value,
    source,
    title: `Account ${customerId}`,
    url: billing.accountUrl?.(customerId),
  };
}

export function isNamedIn(text: string, ids: readonly string[]): boolean {
  const words = new Set(text.toLowerCase().split(/[^\w-]+/));
  return ids.some((id) => words.has(id.toLowerCase()));
}

export function planOf({ plan }: Subscription): string {
  return oneLine(plan, WORDS_LENGTH);
}

export function chargeOf({ id, total, date }: Invoice, timeZone: TimeZone): string {
  return `${id} (${formatMoney(total)}, ${formatDay(date, timeZone)})`;
}

export function subscriptionEvidence(subscription: Subscription, allowance: Allowance): Evidence {
  const { id, status, interval, intervals = 1, started, renews, ends, ended, url } = subscription;
  const day = (date: Date): string => formatDay(date, allowance.timeZone);
  const period = intervals === 1 ? `a ${interval}` : `every ${counted(intervals, interval)}`;
  const details = [
    `${planOf(subscription)} plan (${id}) at ${describePrice(subscription)} ${period}: ${status.replace("_", " ")}`,
    `started ${day(started)}`,
    renews && `renews ${day(renews)}`,
    ends && `ends ${day(ends)}`,
    ended && `ended ${day(ended)}`,
  ];
  const source = `subscription:${id}`;
  return {
    fact: { key: source, value: `${details.filter(Boolean).join(", ")}.`, source, title: `Subscription ${id}`, url },
    allows: actionsAllowedBy(subscription, allowance),
    about: [id, ...(hasEnded(subscription) ? [] : ["subscription", "plan", "trial", "renewal"])],
    isBackground: !hasEnded(subscription),
  };
}

export function invoiceEvidence(invoice: Invoice, allowance: Allowance, isLatest = false): Evidence {
  const { id, aliases = [], total, refunded, refundedAt, refundPending, status, failure, unrefundable, url } = invoice;
  const day = (date: Date): string => formatDay(date, allowance.timeZone);
  const left = unrefunded(invoice);
  const details = [
    `${id} of ${day(invoice.date)} for ${formatMoney(total)} (${oneLine(invoice.description, WORDS_LENGTH)}): ${status}`,
    refunded.minor > 0 && `${formatMoney(refunded)} refunded${refundedAt ? ` on ${day(refundedAt)}` : ""}`,
    refundPending && `of which ${formatMoney(refundPending)} is still pending`,
    refunded.minor > 0 && left.minor > 0 && `${formatMoney(left)} left`,
    failure && `payment failed (${oneLine(failure, WORDS_LENGTH)})`,
    unrefundable && `only a person can refund it (${unrefundable})`,
  ];
  const source = `invoice:${id}`;
  return {
    fact: { key: source, value: `${details.filter(Boolean).join(", ")}.`, source, title: `Invoice ${id}`, url },
    allows: actionsAllowedBy(invoice, allowance),
    about: [
      id,
      ...aliases,
      ...(isLatest ? ["invoice", "receipt", "refund"] : []),
      ...(refunded.minor > 0 ? ["refund"] : []),
      ...(failure ? ["payment", "card"] : []),
    ],
    isBackground: refunded.minor > 0,
  };
}

export function creditEvidence({ id, amount, date }: Credit, timeZone: TimeZone): Evidence {
  const source = `credit:${id}`;
  const value = `The account was credited ${formatMoney(amount)} on ${formatDay(date, timeZone)}.`;
  return { fact: { key: source, value, source, title: `Credit ${id}` }, about: ["credit"], isBackground: true };
}
