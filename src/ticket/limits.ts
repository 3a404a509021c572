import { z } from "zod";

const count = z.int().min(1);
const positive = z.number().positive();

/** Pinned when a ticket opens, so a change of settings never moves the goalposts for work under way. */
export const Limits = z.strictObject({
  delegations: count.default(4),
  noProgress: count.default(2),
  depth: count.max(2).default(2),
  runsAtOnce: count.max(8).default(8),
  peerQuestions: z.int().min(0).default(2),
  calls: count.default(30),
  ticketUsd: positive.default(1),
  dayUsd: positive.default(50),
  minutes: positive.default(5),
  refundDays: count.default(90),
  ticketsPerMinute: count.default(6_000),
});
export type Limits = z.infer<typeof Limits>;

/** The limits that can stop a run between two model calls. */
export type SpendLimit = "calls" | "ticketUsd" | "dayUsd" | "minutes";

/** Five times the longest message that Slack keeps, which leaves room for a long email. */
export const MAX_TICKET_CHARACTERS = 200_000;

/** What one thread may add to its ticket. Each message can cost a triage call, and two bots can talk for ever. */
export const THREAD_LIMITS = { replies: 100, edits: 100, characters: MAX_TICKET_CHARACTERS } as const;
export type ThreadLimit = keyof typeof THREAD_LIMITS;

/** A run that keeps crashing or cannot reach its model goes to a person after this many tries. */
export const MAX_CLAIMS = 6;
