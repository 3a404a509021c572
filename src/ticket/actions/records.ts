import { formatMoney, type Money } from "./money.ts";

export interface Subscription {
  id: string;
  plan: string;
  /** Such as `active`, `trialing`, `past_due` or `canceled`. A billing system may have others. */
  status: string;
  /** Absent when it depends on usage or tiers. */
  price?: Money;
  interval: string;
  /** How many intervals one payment covers, when more than one. */
  intervals?: number;
  started: Date;
  renews?: Date;
  /** When a cancellation that is already booked takes effect. */
  ends?: Date;
  ended?: Date;
  url?: string;
}

export function hasEnded({ status }: Subscription): boolean {
  return status === "canceled" || status === "incomplete_expired";
}

export interface Invoice {
  /** What the customer knows it by. */
  id: string;
  /** The billing system's other ids for it. */
  aliases?: string[];
  subscription?: string;
  description: string;
  total: Money;
  refunded: Money;
  /** The part of `refunded` that has not gone through yet. */
  refundPending?: Money;
  /** Such as `paid`, `open` or `void`. A billing system may have others. */
  status: string;
  date: Date;
  /** Why the payment failed, on an open invoice. */
  failure?: string;
  /** Why only a person can refund it. */
  unrefundable?: string;
  url?: string;
}

export type BillingRecord = Invoice | Subscription;

export function isInvoice(record: BillingRecord): record is Invoice {
  return "total" in record;
}

export function unrefunded({ total, refunded }: Invoice): Money {
  return { ...total, minor: total.minor - refunded.minor };
}

export function describePrice({ price }: Subscription): string {
  return price ? formatMoney(price) : "a varying price";
}

/** The state of the records that an action rests on. Its approval lapses if this has changed by the time it starts. */
export function basisOf(...records: readonly BillingRecord[]): string {
  const amounts = (record: BillingRecord): string =>
    isInvoice(record) ? `${formatMoney(record.total)} less ${formatMoney(record.refunded)}` : describePrice(record);
  return records.map((record) => `${record.id} ${record.status} ${amounts(record)}`).join("; ");
}
