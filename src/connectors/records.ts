import type { Money } from "../ticket/money.ts";
import type { Action } from "../ticket/report.ts";
import type { McpConnector } from "./mcp/mcp.ts";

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

/** Newest first. With `cutOff`, there may be more than these, so they cannot show that something is absent. */
export interface Listing<Item> {
  records: Item[];
  cutOff: boolean;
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
  url?: string;
}

export interface SystemStatus {
  components: { name: string; status: string }[];
  incidents: Incident[];
  url?: string;
}

/** What in a ticket might name a customer. All but the ids are lower case. */
export interface Clues {
  emails: string[];
  ids: string[];
  /** Email domains. */
  domains?: string[];
  /** Parts of a name, of three characters or more. */
  names?: string[];
}

export interface Account {
  id: string;
  name: string;
  /** In lower case. */
  emails: string[];
}

export interface Connector {
  /** Cheap, and changes nothing. Throws a `SetupError` that says what to mend. */
  check(): Promise<void>;
}

export interface BillingConnector extends Connector {
  /** Every customer with one of these emails, customer ids or invoice ids, and those that a domain or name may mean. */
  findCustomers(clues: Clues): Promise<Account[]>;
  subscriptions(customerId: string): Promise<Listing<Subscription>>;
  invoices(customerId: string): Promise<Listing<Invoice>>;
  accountUrl?(customerId: string): string;
  /** Absent when the connector can only read. No tool ever reaches it: only an approved remedy does. */
  writer?: BillingWriter;
}

export interface BillingWriter {
  /**
   * Gives a receipt. The same key never acts twice. Throws `ActionRefused` when it certainly did nothing,
   * `ActionPending` when the billing system has yet to finish it, and anything else when neither is known.
   */
  perform(customerId: string, action: Action, key: string): Promise<string>;
  /** What `perform` would have given or thrown for an earlier attempt, or nothing if none arrived. */
  receiptFor(key: string, customerId: string, action: Action): Promise<string | undefined>;
}

export class ActionRefused extends Error {}

/** It may still happen without Backline, so it must be neither tried again nor called done. */
export class ActionPending extends Error {}

export interface LogQuery {
  customerId: string;
  since: Date;
  until: Date;
  /** Runs here and not in the log store, so that a model's words never become part of a query. */
  matches(line: LogLine): boolean;
  most: number;
}

export interface LogsConnector extends Connector {
  /** The newest lines that match. `cutOff` says that part of the window went unsearched. */
  lines(query: LogQuery): Promise<Listing<LogLine>>;
}

export interface StatusConnector extends Connector {
  status(): Promise<SystemStatus>;
}

/** A connector that is absent takes its tools with it. One that throws makes a lookup "not checked". */
export interface Connectors {
  billing?: BillingConnector;
  logs?: LogsConnector;
  status?: StatusConnector;
  mcp?: McpConnector;
}
