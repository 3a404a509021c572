import { counted } from "../../common/words.ts";
import type { Usage } from "../../ticket/budget/index.ts";
import type { Figures } from "../figures.ts";

export function duration(seconds: number): string {
  if (seconds < 90) return `${Number(seconds.toPrecision(2))} s`;
  if (seconds < 5_400) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${Number((seconds / 3_600).toFixed(1))} h` : counted(Math.floor(seconds / 86_400), "day");
}

/** What the tickets cost, with running some a second time to compare. */
export function totalCost({ spend: a, shadowSpend: b }: Figures): Usage {
  const added = (x: number | null, y: number | null): number | null => (x === null || y === null ? null : x + y);
  return {
    calls: a.calls + b.calls,
    tokens: a.tokens + b.tokens,
    usd: added(a.usd, b.usd),
    estimatedUsd: added(a.estimatedUsd, b.estimatedUsd),
    estimated: a.estimated || b.estimated,
  };
}
