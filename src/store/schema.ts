import { sql } from "drizzle-orm";
import {
  bigint,
  boolean,
  date,
  index,
  integer,
  json,
  pgTable,
  primaryKey,
  text,
  timestamp,
  unique,
  uuid,
} from "drizzle-orm/pg-core";
import type { FaultReport } from "../incident/grouping.ts";
import type { Action } from "../ticket/actions/index.ts";
import type { Person } from "../ticket/escalations/index.ts";
import type { EngineName } from "../ticket/facts/index.ts";
import type { Status } from "../ticket/state.ts";

// Documents are `json`, not `jsonb`, which refuses NUL and reorders the keys that prompt caching depends on.

const time = (name: string) => timestamp(name, { withTimezone: true });
const microUsd = (name: string) => bigint(name, { mode: "number" }).notNull();
const ticketId = () =>
  integer("ticket_id")
    .notNull()
    .references(() => tickets.id);

/** One row. Its id keeps this database's queues and boards apart from any others on the same Redis. */
export const installation = pgTable("installation", {
  id: uuid().primaryKey().defaultRandom(),
});

/** The row to lock, and what is needed to find a ticket. The events are the truth. */
export const tickets = pgTable(
  "tickets",
  {
    /** A shadow's is its live ticket's, negated, so that the numbers that people see have no gaps. */
    id: integer().primaryKey().generatedByDefaultAsIdentity(),
    name: text(),
    lane: text().notNull(),
    slackChannel: text("slack_channel"),
    slackTs: text("slack_ts"),
    helpdeskId: text("helpdesk_id"),
    /** What agents call it, once it has been read. */
    helpdeskNumber: text("helpdesk_number"),
    /** Its helpdesk ticket's address, on the one live ticket that follows it. Deleting the post or erasure gives it up. */
    follows: text().unique(),
    shadowOf: integer("shadow_of").unique(),
    openedAt: time("opened_at").notNull(),
    status: text().$type<Status>().notNull(),
    /** Whether a run is queued or running. No model call is booked or saved for a ticket that has none. */
    hasWork: boolean("has_work").notNull().default(false),
    /** That of its last event. An append must name it, so of two that race, one is decided again. */
    position: integer().notNull(),
    /** The totals of its rows in `calls`, kept here so that a reservation can lock them. */
    calls: integer().notNull().default(0),
    microUsd: microUsd("micro_usd").default(0),
    /** When the sweeper should next look at it. Null when nothing is owed and no deadline is to come. */
    dueAt: time("due_at"),
  },
  (table) => [
    unique("tickets_slack_message").on(table.slackChannel, table.slackTs),
    index("tickets_opened").on(table.openedAt),
    index("tickets_status").on(table.status),
    index("tickets_helpdesk_id").on(table.helpdeskId).where(sql`${table.helpdeskId} is not null`),
    index("tickets_helpdesk_number").on(table.helpdeskNumber).where(sql`${table.helpdeskNumber} is not null`),
    index("tickets_name").on(table.name),
    index("tickets_due").on(table.lane, table.dueAt).where(sql`${table.dueAt} is not null`),
  ],
);

export const events = pgTable(
  "events",
  {
    ticketId: ticketId(),
    position: integer().notNull(),
    version: integer().notNull(),
    at: time("at").notNull(),
    /** In the shape of its version. `readEvents` parses it. */
    event: json().notNull(),
  },
  (table) => [primaryKey({ columns: [table.ticketId, table.position] })],
);

export const checkpoints = pgTable(
  "checkpoints",
  {
    ticketId: ticketId(),
    runId: text("run_id").notNull(),
    attempt: integer().notNull(),
    conversation: json(),
  },
  (table) => [primaryKey({ columns: [table.ticketId, table.runId] })],
);

/** One row for each model call. Until it is settled, a row holds the call's worst case and is an estimate. */
export const calls = pgTable(
  "calls",
  {
    id: integer().primaryKey().generatedAlwaysAsIdentity(),
    ticketId: ticketId(),
    runId: text("run_id").notNull(),
    agent: text().notNull(),
    engine: text().$type<EngineName>().notNull(),
    model: text().notNull(),
    at: time("at").notNull(),
    inputTokens: integer("input_tokens").notNull().default(0),
    outputTokens: integer("output_tokens").notNull().default(0),
    cacheReadTokens: integer("cache_read_tokens").notNull().default(0),
    cacheWriteTokens: integer("cache_write_tokens").notNull().default(0),
    /** What counts against the budgets. For an unpriced model it is a ceiling, and is never shown as the cost. */
    microUsd: microUsd("micro_usd"),
    warmMicroUsd: microUsd("warm_micro_usd"),
    priced: boolean().notNull(),
    estimated: boolean().notNull(),
  },
  (table) => [index("calls_ticket").on(table.ticketId), index("calls_at").on(table.at)],
);

/** The sum of each UTC day's calls, kept as a row so that reservations can lock it. Shadow runs have their own. */
export const daySpend = pgTable(
  "day_spend",
  { day: date().notNull(), shadow: boolean().notNull(), microUsd: microUsd("micro_usd") },
  (table) => [primaryKey({ columns: [table.day, table.shadow] })],
);

/** The approval that last acted on each account. Its journal says whether it still holds it. */
export const accountHolds = pgTable("account_holds", {
  customerId: text("customer_id").primaryKey(),
  ticketId: ticketId(),
  escalationId: text("escalation_id").notNull(),
});

/** Which tickets have concerned which account. `askedAt` is when an approver was last asked on it. */
export const accountTickets = pgTable(
  "account_tickets",
  { customerId: text("customer_id").notNull(), ticketId: ticketId(), askedAt: time("asked_at") },
  (table) => [
    primaryKey({ columns: [table.customerId, table.ticketId] }),
    index("account_tickets_ticket").on(table.ticketId),
  ],
);

/** What a ticket is found by, without case or accents. It is made from the journal, and may be behind it. */
export const ticketSearch = pgTable(
  "ticket_search",
  {
    ticketId: ticketId().primaryKey(),
    /** That of the last event that it was made from. */
    position: integer().notNull(),
    text: text().notNull(),
    /** The account's id exactly as it is, and then one name on each line. */
    customer: text().notNull(),
    /** A person's id, or the helpdesk in which an agent replied. */
    resolvedBy: text("resolved_by"),
    /** The stems of what was asked, once a person has resolved it. */
    terms: json().$type<string[]>().notNull(),
  },
  (table) => [index("ticket_search_resolved").on(table.ticketId).where(sql`${table.resolvedBy} is not null`)],
);

/** Posts that were deleted before Slack delivered them. Each is kept for as long as Slack could still deliver it. */
export const deletedPosts = pgTable(
  "deleted_posts",
  { channel: text().notNull(), ts: text().notNull(), at: time("at").notNull() },
  (table) => [primaryKey({ columns: [table.channel, table.ts] })],
);

/** Backline's own top-level messages for each ticket, and its later cards, so that a reply under one finds it. */
export const ownMessages = pgTable("own_messages", { ts: text().notNull(), ticketId: ticketId() }, (table) => [
  primaryKey({ columns: [table.ts, table.ticketId] }),
]);

/** What has been done to the sample company's accounts. */
export const sampleLedger = pgTable("sample_ledger", {
  id: integer().primaryKey().generatedAlwaysAsIdentity(),
  key: text().notNull().unique(),
  customerId: text("customer_id").notNull(),
  action: json().$type<Action>().notNull(),
  at: time("at").notNull(),
});

export const learnedArticles = pgTable("learned_articles", {
  id: integer().primaryKey().generatedAlwaysAsIdentity(),
  ticketId: ticketId(),
  article: json().$type<{ specialist: string; title: string; question: string; body: string; by: Person }>().notNull(),
  at: time("at").notNull(),
});

/** One row for each erased ticket. */
export const erasures = pgTable(
  "erasures",
  { ticketId: ticketId().primaryKey(), boardCleared: boolean("board_cleared").notNull().default(false) },
  (table) => [index("erasures_to_clear").on(table.ticketId).where(sql`not ${table.boardCleared}`)],
);

/** One row: how far the helpdesk has been followed, and whether notes have been stopped because one was public. */
export const helpdeskState = pgTable("helpdesk_state", {
  id: integer().primaryKey().default(1),
  readUntil: time("read_until"),
  notesStopped: boolean("notes_stopped").notNull().default(false),
});

/** The latest row says whether the bot is paused. */
export const pauses = pgTable("pauses", {
  id: integer().primaryKey().generatedAlwaysAsIdentity(),
  paused: boolean().notNull(),
  by: json().$type<Person>().notNull(),
  at: time("at").notNull(),
});

/** One row for each week whose report has been taken on. The key is what makes it once a week. */
export const weeklyReports = pgTable("weekly_reports", {
  week: text().primaryKey(),
  /** Where it ends and the next begins, even if the schedule has moved since. */
  until: time("until").notNull(),
  /** A worker is posting it, or was until it died. */
  claimedAt: time("claimed_at"),
  /** A post was sent and may have landed. */
  started: boolean().notNull().default(false),
  done: boolean().notNull().default(false),
});

/** A row for each day. The latest is the time up to which every channel's history is known to have been read. */
export const caughtUp = pgTable("caught_up", {
  id: integer().primaryKey().default(1),
  until: time("until").notNull(),
});

/** The helpdesk's help centre as it was last synced, one row for each language of an article. */
export const syncedArticles = pgTable("synced_articles", {
  id: text().primaryKey(),
  digest: text().notNull(),
  article: json().$type<{ id: string }>().notNull(),
});

/** One row, about `synced_articles`. */
export const articleSync = pgTable("article_sync", {
  id: integer().primaryKey().default(1),
  /** Changes whenever any of the articles does. */
  stamp: text(),
  /** When the last sync that succeeded began. */
  readAt: time("read_at"),
  /** No scheduled sync starts before then, because a worker is at one or has just failed. */
  claimedUntil: time("claimed_until"),
});

export const incidents = pgTable(
  "incidents",
  {
    id: integer().primaryKey().generatedAlwaysAsIdentity(),
    openedAt: time("opened_at").notNull(),
    /** When its latest ticket joined, or it was ended or dismissed. */
    changedAt: time("changed_at").notNull(),
    isOwed: boolean("is_owed").notNull(),
  },
  (table) => [
    index("incidents_owed").on(table.id).where(sql`${table.isOwed}`),
    index("incidents_changed").on(table.changedAt),
  ],
);

export const incidentEvents = pgTable(
  "incident_events",
  {
    incidentId: integer("incident_id")
      .notNull()
      .references(() => incidents.id),
    position: integer().notNull(),
    version: integer().notNull(),
    at: time("at").notNull(),
    event: json().notNull(),
  },
  (table) => [primaryKey({ columns: [table.incidentId, table.position] })],
);

/** The last day's tickets that may report an outage. */
export const faultReports = pgTable(
  "fault_reports",
  {
    ticketId: ticketId().primaryKey(),
    at: time("at").notNull(),
    report: json().$type<FaultReport>().notNull(),
    /** The incident that took it. It stays when the ticket is taken out, which keeps it from joining another. */
    incidentId: integer("incident_id"),
  },
  (table) => [index("fault_reports_at").on(table.at)],
);
