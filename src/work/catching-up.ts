import type { Listener } from "../slack/app.ts";
import { markCaughtUp } from "../store/catch-up.ts";
import { openThreads } from "../store/ticket-index.ts";
import { every } from "./chores.ts";
import type { Services } from "./services.ts";

const CHECK_EVERY_MS = 3_000;
/** Slack gives up on an event after a few minutes, and a dropped socket says nothing. */
const READ_EVERY_MS = 300_000;
/** Slack's clock and ours may differ. */
const OVERLAP_MS = 60_000;
/** After a longer stop, people have long since dealt with those tickets themselves. */
const FURTHEST_BACK_MS = 7 * 86_400_000;

/** Reads channel history at start-up, soon after an event could not be stored, and every few minutes besides. */
export async function keepCaughtUp(listener: Listener, { db, lane, log }: Services): Promise<() => void> {
  const mark = (until: number): Promise<Date> => markCaughtUp(db, new Date(until), new Date());
  await mark(0);
  let lastRead = -Infinity;
  let lossesSeen = -1;

  const stop = every(
    CHECK_EVERY_MS,
    async () => {
      const [began, losses] = [Date.now(), listener.losses()];
      if (losses === lossesSeen && began - lastRead < READ_EVERY_MS) return;

      const since = new Date(Math.max((await mark(0)).getTime(), began - FURTHEST_BACK_MS));
      // A call for each open ticket is too many to make on a timer.
      await listener.catchUp(since, losses === lossesSeen ? [] : await openThreads(db, lane));
      await mark(began - OVERLAP_MS);
      [lastRead, lossesSeen] = [began, losses];
      log.debug("Caught up with Slack");
    },
    log,
  );
  // It may be waiting out a rate limit, and nothing is lost by leaving it half done.
  return () => void stop();
}
