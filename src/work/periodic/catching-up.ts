import { every } from "../../common/every.ts";
import type { Listener } from "../../slack/app.ts";
import { markCaughtUp } from "../../store/catch-up.ts";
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

/** Reads channel history at start-up, soon after an event could not be stored, and every few minutes besides. */
export async function keepCaughtUp(listener: Listener, { db, lane, timings, log }: Services): Promise<() => void> {
  const mark = (until: number): Promise<Date> => markCaughtUp(db, new Date(until), new Date());
  await mark(0);
  const last = { read: -Infinity, threadsRead: -Infinity, losses: 0, tried: -Infinity, failures: 0 };

  const stop = every(
    timings.catchUpEveryMs,
    async () => {
      const [began, losses] = [Date.now(), listener.losses()];
      const lost = losses > last.losses;
      const backoffMs = Math.min(timings.backoff.firstMs * 2 ** last.failures, READ_EVERY_MS);
      const backingOff = last.failures > 0 && began - last.tried < backoffMs;
      if (backingOff || !(lost || began - last.read >= READ_EVERY_MS)) return;

      // Counted as a failure until it has ended well.
      Object.assign(last, { tried: began, failures: last.failures + 1 });
      const since = new Date(Math.max((await mark(0)).getTime(), began - FURTHEST_BACK_MS));
      const threadsToo = lost || began - last.threadsRead >= THREADS_EVERY_MS;
      await listener.catchUp(since, threadsToo ? await openThreads(db, lane) : []);
      await mark(began - OVERLAP_MS);
      Object.assign(last, { read: began, losses, failures: 0 }, threadsToo && { threadsRead: began });
      log.debug("Caught up with Slack");
    },
    log,
  );
  // It may be waiting out a rate limit, and nothing is lost by leaving it half done.
  return () => void stop();
}
