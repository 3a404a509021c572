import type { SlackThread } from "../ticket/intake/index.ts";

const MINUTE_MS = 60_000;

/** Admits `perMinute` threads in any minute, in this process. Slack may deliver a message twice, and it counts once. */
export function intakeRate(perMinute: number): (thread: SlackThread, now: number) => boolean {
  const admittedAt = new Map<string, number>();
  return ({ channel, ts }, now) => {
    for (const [key, at] of admittedAt) {
      if (at > now - MINUTE_MS) break;
      admittedAt.delete(key);
    }
    const key = `${channel}:${ts}`;
    if (!admittedAt.has(key) && admittedAt.size < perMinute) admittedAt.set(key, now);
    return admittedAt.has(key);
  };
}
