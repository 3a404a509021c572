import type { Limits } from "../budget/index.ts";
import { type Action, amountOf, kindOf } from "./action.ts";
import { formatMoney, type Money, money } from "./money.ts";

/** What one of the settings' approver entries allows: whole units by currency, or any amount when null. */
export interface Tier {
  upTo: Record<string, number> | null;
}

const DAY_MS = 86_400_000;

/** What the actions pay out in each currency. A limit applies to the whole remedy, not to each step. */
function totalsOf(actions: readonly Action[]): (Money & { noun: string })[] {
  const totals = new Map<string, Money & { noun: string }>();
  for (const action of actions) {
    const { amount } = kindOf(action);
    if (!amount) continue;
    const { currency, minor } = amount.of(action);
    totals.set(currency, { currency, minor: minor + (totals.get(currency)?.minor ?? 0), noun: amount.noun });
  }
  return [...totals.values()];
}

function limitIn(currency: string, { upTo }: Tier): number {
  return upTo === null ? Number.POSITIVE_INFINITY : money(upTo[currency] ?? 0, currency).minor;
}

export function covers(tier: Tier, actions: readonly Action[]): boolean {
  return totalsOf(actions).every(({ currency, minor }) => minor <= limitIn(currency, tier));
}

/** Why someone in these tiers cannot approve the actions, or nothing when they can. */
export function authorityGap(tiers: readonly Tier[], actions: readonly Action[]): string | undefined {
  if (tiers.length === 0) return "Only an approver can do this, and you are not listed as one.";

  for (const total of totalsOf(actions)) {
    const { currency, noun } = total;
    const limit = Math.max(...tiers.map((tier) => limitIn(currency, tier)));
    if (limit === 0) return `You cannot approve ${noun}s in ${currency.toUpperCase()}.`;
    if (total.minor > limit) {
      return `You can approve up to ${formatMoney({ currency, minor: limit })}, and this comes to ${formatMoney(total)}.`;
    }
  }
  return undefined;
}

/** An approver may lower an amount, and never raise it. */
export function amountFault(action: Action, minor: number | undefined): string | undefined {
  const proposed = amountOf(action);
  if (!proposed || minor === undefined) return undefined;
  if (Number.isInteger(minor) && minor > 0 && minor <= proposed.minor) return undefined;
  return `Give an amount above zero, up to the ${formatMoney(proposed)} proposed.`;
}

/** Whether it gives back a payment that is older than the desk's refund window. */
export function isPastRefundDays(action: Action, { refundDays }: Limits, now: Date): boolean {
  const chargedAt = kindOf(action).chargedAt(action);
  return chargedAt !== null && now.getTime() - Date.parse(chargedAt) > refundDays * DAY_MS;
}
