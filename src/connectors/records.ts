import type { Credit, Invoice, Subscription } from "../ticket/actions/index.ts";
import type { Handlers } from "./handlers.ts";
import type { Helpdesk } from "./helpdesk/helpdesk.ts";
import type { McpConnector } from "./mcp/mcp.ts";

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

export interface StatusIncident {
  id: string;
  title: string;
  components: string[];
  /** The service was down, and not only slow or under maintenance. */
  isOutage: boolean;
  started: Date;
  resolved?: Date;
  summary: string;
  url?: string;
}

export interface SystemStatus {
  components: { name: string; status: string }[];
  incidents: StatusIncident[];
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
  /** Newest first. */
  credits(customerId: string): Promise<Credit[]>;
  accountUrl?(customerId: string): string;
  /** Absent when the connector can only read. No tool ever reaches it: only an approved remedy does. */
  handlers?: Handlers<"billing">;
}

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
  /** No tool reaches it: code reads tickets from it, and writes notes. */
  helpdesk?: Helpdesk;
}

/** Whether an incident with this impact, as status pages name it, is an outage. */
export function isOutageImpact(impact: string | null | undefined): boolean {
  return ["major", "critical"].includes(impact?.toLowerCase() ?? "");
}
