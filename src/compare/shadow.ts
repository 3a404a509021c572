import { createHash } from "node:crypto";
import type { Opening } from "../ticket/events.ts";

export interface ShadowSettings {
  percent: number;
  dayUsd: number;
}

/**
 * How a live ticket's shadow differs from it, or nothing when it gets none. The sample is by a hash of the Slack
 * message, so it cannot lean towards easy or hard tickets, and every process picks the same ones.
 */
export function shadowFor(
  { source, mode, limits, overRate }: Opening,
  { percent, dayUsd }: ShadowSettings,
): Partial<Opening> | undefined {
  if (source.kind !== "slack" || overRate) return undefined;
  const draw = createHash("sha256").update(`${source.channel}:${source.ts}`).digest().readUInt32BE() / 2 ** 32;
  if (draw * 100 >= percent) return undefined;
  // A desk that already runs on one agent is compared with the team that it could have.
  return { mode: mode === "single" ? "team" : "single", limits: { ...limits, dayUsd } };
}
