import { formatMoney, type Money, money } from "./money.ts";
import type { Action } from "./report.ts";

/** What one of the settings' approver entries allows: whole units by currency, or any amount when null. */
export interface Tier {
  upTo: Record<string, number> | null;
}

/** What the refunds come to in each currency. A limit applies to the whole remedy, not to each part. */
function refundTotals(actions: readonly Action[]): Money[] {
  const totals = new Map<string, number>();
  for (const action of actions) {
    if (action.type !== "refund") continue;
    totals.set(action.amount.currency, (totals.get(action.amount.currency) ?? 0) + action.amount.minor);
  }
  return [...totals].map(([currency, minor]) => ({ currency, minor }));
}

function limitIn(currency: string, { upTo }: Tier): number {
  return upTo === null ? Number.POSITIVE_INFINITY : money(upTo[currency] ?? 0, currency).minor;
}

export function covers(tier: Tier, actions: readonly Action[]): boolean {
  return refundTotals(actions).every(({ currency, minor }) => minor <= limitIn(currency, tier));
}

/** Why someone in these tiers cannot approve the actions, or nothing when they can. */
export function authorityGap(tiers: readonly Tier[], actions: readonly Action[]): string | undefined {
  if (tiers.length === 0) return "Only an approver can do this, and you are not listed as one.";

  for (const total of refundTotals(actions)) {
    const { currency } = total;
    const limit = Math.max(...tiers.map((tier) => limitIn(currency, tier)));
    if (limit === 0) return `You cannot approve refunds in ${currency.toUpperCase()}.`;
    if (total.minor > limit) {
      return `You can approve up to ${formatMoney({ currency, minor: limit })}, and this comes to ${formatMoney(total)}.`;
    }
  }
  return undefined;
}
