import { DateTime } from "luxon";
import type { z } from "zod";
import type { Connectors } from "../connectors/records.ts";
import type { BillingAction } from "../ticket/actions/index.ts";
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
  remedy?: BillingAction[];
  /** Phrases for what a record is about. The rules engine cites it when a ticket is about one of them. */
  about?: string[];
  /** It says that the account lacks what `about` names. */
  absence?: true;
  /** What the lookup left out, as a sentence. The card shows it whether or not this is cited. */
  gap?: string;
}

/** Set by code for each run. No tool takes a customer or a knowledge base from a model. */
export interface ToolContext {
  /** The best passages that this specialist may read. */
  passagesFor(query: string): Promise<Evidence[]>;
  /** One of this specialist's articles, or that part of a long one. Nothing when there is no such article or part. */
  article(id: string, part: number): Evidence | undefined;
  /** What to search for before the first turn. */
  queries: readonly string[];
  connectors: Connectors;
  customerId: string | undefined;
  /** The task and the ticket, which may name records to fetch. */
  task: string;
  now: Date;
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
  prefetch(queries: readonly string[]): object[];
  /** `input` has already been checked against the schema above. */
  run(input: Record<string, unknown>, context: ToolContext): Promise<Evidence[]>;
}

/** The model asked for something that cannot be looked up. The message tells it how to ask. */
export class BadInput extends Error {}

/** A date or a time as a model writes it. A bare date at the end of a range stands for the end of that day. */
export function momentOf(text: unknown, end: "start" | "end"): Date | undefined {
  if (typeof text !== "string" || text.trim() === "") return undefined;
  const time = DateTime.fromISO(text.trim(), { zone: "utc" });
  if (!time.isValid) throw new BadInput("give dates as 2026-03-31, and times as 2026-03-31T09:00Z.");
  const span = text.trim().length <= "2026-03".length ? "month" : "day";
  return (end === "end" && !text.includes("T") ? time.endOf(span) : time).toJSDate();
}

/** For what a tool's `connector` and `needsCustomer` have already promised. */
export function given<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error("A tool was run without the connector or customer that it declares.");
  return value;
}

const day = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const minute = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });

// Facts hold absolute times, since "3 days ago" would be untrue by the time that someone reads the journal.
export function formatDay(time: Date): string {
  return day.format(time);
}

export function formatMinute(time: Date): string {
  return `${minute.format(time)} UTC`;
}

export function daysBefore(time: Date, days: number): Date {
  return new Date(time.getTime() - days * 86_400_000);
}
