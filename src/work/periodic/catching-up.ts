import { isRecent } from "../../common/dates.ts";
import { every } from "../../common/every.ts";
import type { Listener } from "../../slack/app.ts";
import { caughtUpUntil, markCaughtUp, settledThreads } from "../../store/catch-up.ts";
import { openThreads } from "../../store/ticket-index.ts";
import type { Services } from "../services.ts";

/** Slack gives up on an event after a few minutes, and a dropped socket says nothing. */
const READ_EVERY_MS = 300_000;
/** Each open ticket takes a call of its own. */
const THREADS_EVERY_MS = 3_600_000;
/** Slack's clock and ours may differ. */
const OVERLAP_MS = 60_000;
/** After a longer stop, people have long since dealt with those tickets themselves. */
const FURTHEST_BACK_MS = 7 * 86_400_000;
/** How long after it was posted a settled ticket is still looked at for missed replies. */
const SETTLED_WATCHED_MS = 30 * 86_400_000;

/** Reads channel history at start-up, soon after events may have been lost, and every few minutes besides. */
export async function keepCaughtUp(listener: Listener, { db, lane, timings, log }: Services): Promise<() => void> {
  await caughtUpUntil(db);
  const last = { read: -Infinity, threadsRead: -Infinity, losses: 0, tried: -Infinity, failures: 0 };

  const stop = every(
    timings.catchUpEveryMs,
    async () => {
      const [began, losses] = [Date.now(), listener.losses()];
      const lost = losses > last.losses;
      const backoffMs = Math.min(timings.backoff.firstMs * 2 ** last.failures, READ_EVERY_MS);
      const backingOff = last.failures > 0 && isRecent(last.tried, backoffMs);
      if (backingOff || (!lost && isRecent(last.read, READ_EVERY_MS))) return;

      // Counted as a failure until it has ended well.
      Object.assign(last, { tried: began, failures: last.failures + 1 });
      const since = new Date(Math.max((await caughtUpUntil(db)).getTime(), began - FURTHEST_BACK_MS));
      const threadsToo = lost || !isRecent(last.threadsRead, THREADS_EVERY_MS);
      await listener.catchUp({
        since,
        open: threadsToo ? await openThreads(db, lane) : [],
        settled: threadsToo ? await settledThreads(db, lane, new Date(began - SETTLED_WATCHED_MS)) : [],
        // The mark also moves between two readings of the threads.
        changedSince: new Date(since.getTime() - THREADS_EVERY_MS - READ_EVERY_MS),
      });
      // Never back, or the overlap would reach to before the first start.
      await markCaughtUp(db, new Date(Math.max(since.getTime(), began - OVERLAP_MS)));
      Object.assign(last, { read: began, losses, failures: 0 }, threadsToo && { threadsRead: began });
      log.debug("Caught up with Slack");
    },
    log,
  );
  // It may be waiting out a rate limit, and nothing is lost by leaving it half done.
  return () => void stop();
}
