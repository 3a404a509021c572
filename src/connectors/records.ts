import type { Customer } from "../ticket/customer.ts";
import type { Money } from "../ticket/money.ts";
import type { Action } from "../ticket/report.ts";

export interface Subscription {
  id: string;
  plan: string;
  status: "active" | "trialing" | "past_due" | "canceled";
  price: Money;
  interval: "month" | "year";
  started: Date;
  renews?: Date;
  ended?: Date;
}

export interface Invoice {
  id: string;
  subscription?: string;
  description: string;
  total: Money;
  refunded: Money;
  status: "paid" | "open" | "void";
  date: Date;
  /** Why the payment failed, on an open invoice. */
  failure?: string;
}

export interface LogLine {
  time: Date;
  level: "info" | "warn" | "error";
  service: string;
  message: string;
}

export interface Incident {
  id: string;
  title: string;
  components: string[];
  started: Date;
  resolved?: Date;
  summary: string;
}

export interface SystemStatus {
  components: { name: string; status: string }[];
  incidents: Incident[];
}

/** What in a ticket might name a customer. Emails are lower case. */
export interface Clues {
  emails: string[];
  ids: string[];
}

export interface BillingConnector {
  /** Every customer with one of these emails, customer ids or invoice ids. */
  findCustomers(clues: Clues): Promise<Customer[]>;
  subscriptions(customerId: string): Promise<Subscription[]>;
  invoices(customerId: string): Promise<Invoice[]>;
  /** Absent when the connector can only read. No tool ever reaches it: only an approved remedy does. */
  writer?: BillingWriter;
}

export interface BillingWriter {
  /**
   * Gives a receipt. The same key never acts twice. Throws `ActionRefused` when it certainly did nothing, and
   * anything else when that is not known.
   */
  perform(customerId: string, action: Action, key: string): Promise<string>;
  receiptFor(key: string): Promise<string | undefined>;
}

export class ActionRefused extends Error {}

export interface LogsConnector {
  lines(customerId: string, since: Date): Promise<LogLine[]>;
}

export interface StatusConnector {
  status(): Promise<SystemStatus>;
}

/** A connector that is absent takes its tools with it. One that throws makes a lookup "not checked". */
export interface Connectors {
  billing?: BillingConnector;
  logs?: LogsConnector;
  status?: StatusConnector;
}
