import { DateTime } from "luxon";
import type { z } from "zod";
import type { TimeZone } from "../common/dates.ts";
import type { Connectors } from "../connectors/records.ts";
import type { Policies } from "../knowledge/policies.ts";
import type { ActionType, Allowance, BillingAction } from "../ticket/actions/index.ts";
import type { Fact } from "../ticket/facts/index.ts";

/** One citable thing that a tool found. */
export interface Evidence {
  fact: Fact;
  /** For a passage: whether it is all of its article. */
  isWhole?: boolean;
  /** What a model would be sent in place of the fact's value, so that the rules engine's estimate counts it. */
  shownAs?: string;
  /** The colleague who found it, when this run did not. */
  from?: string;
  /** The most that a specialist may propose on the strength of this. */
  allows?: BillingAction[];
  /** What the tool worked out should be done. */
  suggests?: BillingAction[];
  /** It settles what `about` names, in these words for the customer. An article's rule about those actions is then left out. */
  verdict?: { forCustomer: string; replaces: ActionType[] };
  /** Why only a person can settle what `about` names. */
  needsPerson?: string;
  /** The source of the article whose rule it applies. It then bears on whatever that article answers. */
  applies?: string;
  /** An approver of any action on the account should know it. */
  isBackground?: boolean;
  /** Phrases for what a record is about. The rules engine cites it when a ticket is about one of them. */
  about?: string[];
  /** It says that the account lacks what `about` names. */
  absence?: true;
  /** What the lookup left out, as a sentence. The card shows it whether or not this is cited. */
  gap?: string;
}

/** Set by code for each run. No tool takes a customer or a knowledge base from a model. */
export interface ToolContext extends DeskRules {
  /** The best passages that this specialist may read. */
  passagesFor(query: string): Promise<Evidence[]>;
  /** One of this specialist's articles, or that part of a long one. Nothing when there is no such article or part. */
  article(id: string, part: number): Evidence | undefined;
  /** What to search for before the first turn. */
  queries: readonly string[];
  /** The sources of the articles that those searches found. */
  found: readonly string[];
  connectors: Connectors;
  customerId: string | undefined;
  /** The task and the ticket, which may name records to fetch. */
  task: string;
}

/** The desk's side of reading an account. */
export interface DeskRules extends Omit<Allowance, "credits"> {
  policies: Policies;
}

/** A tool as a model sees it. */
export interface ToolOffer {
  name: string;
  description: string;
  input: z.ZodObject;
}

/** A tool whose schema someone else wrote. Such schemas often break the API's strict rules, so they go as they are. */
export interface ForeignOffer {
  name: string;
  description?: string;
  input_schema: { type: "object"; properties?: unknown; required?: string[] | null; [keyword: string]: unknown };
}

export interface Tool extends ToolOffer {
  /** What it looks at, as in "Not checked: invoices". */
  subject: string;
  connector?: keyof Connectors;
  needsCustomer?: true;
  /** Whether its evidence can allow an action. */
  proposes?: true;
  /** A specialist that has any of these tools has this one too. */
  comesWith?: string[];
  /** The calls that code makes before the first turn. */
  prefetch(context: ToolContext): object[];
  /** `input` has already been checked against the schema above. */
  run(input: Record<string, unknown>, context: ToolContext): Promise<Evidence[]>;
}

/** The model asked for something that cannot be looked up. The message tells it how to ask. */
export class BadInput extends Error {}

/** A date or a time as a model writes it. A bare date at the end of a range stands for the end of that day. */
export function momentOf(text: unknown, end: "start" | "end", zone: TimeZone): Date | undefined {
  if (typeof text !== "string" || text.trim() === "") return undefined;
  const time = DateTime.fromISO(text.trim(), { zone: zone ?? "utc" });
  if (!time.isValid) throw new BadInput("give dates as 2026-03-31, and times as 2026-03-31T09:00Z.");
  const span = text.trim().length <= "2026-03".length ? "month" : "day";
  return (end === "end" && !text.includes("T") ? time.endOf(span) : time).toJSDate();
}

/** For what a tool's `connector` and `needsCustomer` have already promised. */
export function given<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error("A tool was run without the connector or customer that it declares.");
  return value;
}
