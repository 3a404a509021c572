import type { Helpdesk } from "./helpdesk.ts";
import type { Vendor } from "./vendor.ts";

/** Both helpdesks' searches show a change some time after it was made. */
const SEARCH_LAG_MS = 300_000;

/** A change that the search shows late counts from when it was first seen, so a poll that has moved on still gets it. */
export function changeFeed({ changedSince }: Vendor): Helpdesk["changedSince"] {
  let firstSeen = new Map<string, number>();

  return async (since) => {
    const askedAt = Date.now();
    const changes = (await changedSince(new Date(Math.max(0, since.getTime() - SEARCH_LAG_MS)))).map((change) => {
      const key = `${change.id}/${change.updatedAt}`;
      return { ...change, key, seenAt: firstSeen.get(key) ?? askedAt };
    });
    firstSeen = new Map(changes.map(({ key, seenAt }) => [key, seenAt]));
    // Times are in whole seconds, so a change can be up to a second later than it says.
    const isNews = ({ updatedAt, seenAt }: (typeof changes)[number]): boolean =>
      Math.max(updatedAt + 999, seenAt) >= since.getTime();
    return [...new Set(changes.filter(isNews).map(({ id }) => id))];
  };
}
