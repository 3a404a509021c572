import type { TimeZone } from "../../common/dates.ts";
import { formatMoney, type Money } from "./money.ts";

export interface Subscription {
  id: string;
  plan: string;
  /** The billing system's ids for what it sells. Two plans of one product replace each other. */
  products?: string[] | undefined;
  /** Such as `active`, `trialing`, `past_due` or `canceled`. A billing system may have others. */
  status: string;
  /** Absent when it depends on usage or tiers. */
  price?: Money;
  interval: string;
  /** How many intervals one payment covers, when more than one. */
  intervals?: number;
  started: Date;
  /** When the current period began, if the billing system says. */
  periodStarted?: Date | undefined;
  renews?: Date;
  /** When a cancellation that is already booked takes effect. */
  ends?: Date;
  ended?: Date;
  /** Another part of the billing system decides its future, so only a person can book its end. */
  isScheduled?: boolean;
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
  /** When the latest refund was made, if the billing system says. */
  refundedAt?: Date | undefined;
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

/** Money on the customer's balance, which comes off their next invoice. */
export interface Credit {
  id: string;
  amount: Money;
  date: Date;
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

/** All but the record itself that decides what may be proposed on it. */
export interface Allowance {
  /** The account's, newest first. Absent when they cannot be read, and then no credit may be given. */
  credits: readonly Credit[] | undefined;
  /** In whole units, by currency. */
  maxCredit: Readonly<Record<string, number>>;
  now: Date;
  timeZone: TimeZone;
}
