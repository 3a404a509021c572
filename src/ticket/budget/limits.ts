import { z } from "zod";

const count = z.int().min(1);

const positive = z.number().positive();

/** As the settings give them. */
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

/**
 * As a ticket stores them when it opens, so that a change of settings does not affect work under way. A limit that an
 * older ticket lacks takes its default. Any number is valid, since `eval` can leave a ticket nothing to spend.
 */
export const PinnedLimits: z.ZodType<Limits> = z
  .partialRecord(Limits.keyof(), z.number())
  .transform((pinned) => ({ ...DEFAULT_LIMITS, ...pinned }));
const DEFAULT_LIMITS = Limits.parse({});

/** The limits that can stop a run between two model calls. */
export const SpendLimit = z.enum(["calls", "ticketUsd", "dayUsd", "minutes"]);
export type SpendLimit = z.infer<typeof SpendLimit>;

/** The limits that a person can raise for one ticket. */
export const GrantableLimit = z.enum([...SpendLimit.options, "delegations"]);
export type GrantableLimit = z.infer<typeof GrantableLimit>;

/** Five times the longest message that Slack keeps, which leaves room for a long email. */
export const MAX_TICKET_CHARACTERS = 200_000;

/** What one thread may add to its ticket. Each message can cost a triage call, and two bots can talk for ever. */
export const THREAD_LIMITS = { replies: 100, edits: 100, characters: MAX_TICKET_CHARACTERS } as const;

export type ThreadLimit = keyof typeof THREAD_LIMITS;
