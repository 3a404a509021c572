import type { Backoff } from "../../queues/topology.ts";
import { RESEND_AFTER_MS } from "../store/ticket-index.ts";

/** How long a process waits before it looks or tries again. None of these changes what happens, only how soon. */
export interface Timings {
  /** For a job that failed without saying how long to wait. */
  backoff: Backoff;
  sweepEveryMs: number;
  /** How long owed work may sit before the sweeper sends it again. */
  resendAfterMs: number;
  /** How often a waiting process reads the journal for what other processes have done. */
  lookEveryMs: number;
  /** How often to check whether Slack's history needs reading, or a Home tab drawing. */
  catchUpEveryMs: number;
  /** How often to ask the helpdesk what has changed. */
  helpdeskEveryMs: number;
  /** A post whose connection broke may still land, so it is given this long before anyone looks for it. */
  postSettlesMs: number;
  /** How long a sender waits after another has taken its turn to post. */
  lostTurnMs: number;
  /** The length of the second in which Slack's rate limits are counted. */
  rateSecondMs: number;
}

export const TIMINGS: Timings = {
  // The longest is short, so that work resumes soon after an outage.
  backoff: { firstMs: 1_000, longestMs: 8_000 },
  sweepEveryMs: 1_000,
  resendAfterMs: RESEND_AFTER_MS,
  lookEveryMs: 1_000,
  catchUpEveryMs: 3_000,
  helpdeskEveryMs: 30_000,
  postSettlesMs: 3_000,
  lostTurnMs: 500,
  rateSecondMs: 1_000,
};
