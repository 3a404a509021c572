import { hasEnded, type Invoice, type Subscription } from "../ticket/actions/index.ts";

const HOUR_MS = 3_600_000;
const UPGRADE_WINDOW_MS = 7 * 24 * HOUR_MS;
const REPEAT_WINDOW_MS = 24 * HOUR_MS;
const IN_A_YEAR: Record<string, number> = { day: 365, week: 52, month: 12, year: 1 };

export interface Duplicate {
  extra: Invoice;
  kept: Invoice;
  /** The subscription that an upgrade should have ended. Absent when one subscription was simply billed twice. */
  leftover?: Subscription;
}

/** Pairs of paid, unrefunded invoices that look like one charge taken twice, newest first. */
export function findDuplicates(invoices: readonly Invoice[], subscriptions: readonly Subscription[]): Duplicate[] {
  const paid = invoices.filter(isPaidInFull).toSorted((a, b) => b.date.getTime() - a.date.getTime());

  const duplicates: Duplicate[] = [];
  for (const [index, later] of paid.entries()) {
    for (const earlier of paid.slice(index + 1)) {
      if (duplicates.some(({ extra }) => extra === later || extra === earlier)) continue;
      const duplicate = billedTwice(earlier, later) ?? billedForBothPlans(earlier, later, subscriptions);
      if (duplicate) duplicates.push(duplicate);
    }
  }
  return duplicates;
}

/**
 * The newest pair of charges, one on each of two accounts, that may be one purchase made twice. Accounts with different
 * names may only share a bookkeeper, so there the amounts must be equal and the charges a day apart at most.
 */
export function findChargeOnBoth(
  own: readonly Invoice[],
  others: readonly Invoice[],
  sameName: boolean,
): [own: Invoice, other: Invoice] | undefined {
  const candidates = others.filter(isPaidInFull);
  for (const invoice of own.filter(isPaidInFull)) {
    const other = candidates.find((candidate) => {
      const [earlier, later] = candidate.date < invoice.date ? [candidate, invoice] : [invoice, candidate];
      if (sameName) return within(UPGRADE_WINDOW_MS, earlier, later);
      return candidate.total.minor === invoice.total.minor && within(REPEAT_WINDOW_MS, earlier, later);
    });
    if (other) return [invoice, other];
  }
  return undefined;
}

function isPaidInFull({ status, total, refunded }: Invoice): boolean {
  return status === "paid" && total.minor > 0 && refunded.minor === 0;
}

function within(windowMs: number, earlier: Invoice, later: Invoice): boolean {
  return earlier.total.currency === later.total.currency && later.date.getTime() - earlier.date.getTime() <= windowMs;
}

function billedTwice(earlier: Invoice, later: Invoice): Duplicate | undefined {
  const same =
    earlier.subscription === later.subscription &&
    earlier.description === later.description &&
    earlier.total.minor === later.total.minor;
  return same && within(REPEAT_WINDOW_MS, earlier, later) ? { extra: later, kept: earlier } : undefined;
}

function billedForBothPlans(
  earlier: Invoice,
  later: Invoice,
  subscriptions: readonly Subscription[],
): Duplicate | undefined {
  const [old, current] = subscriptions
    .filter(({ id }) => id === earlier.subscription || id === later.subscription)
    .toSorted((a, b) => a.started.getTime() - b.started.getTime());
  if (!old || !current || old.status !== "active" || hasEnded(current)) return undefined;
  // A cheaper subscription bought later is an add-on, and cancelling the older one would end the customer's plan.
  if (!isDearer(current, old)) return undefined;

  const [ofOld, ofCurrent] = earlier.subscription === old.id ? [earlier, later] : [later, earlier];
  if (within(UPGRADE_WINDOW_MS, earlier, later)) {
    const [extra, kept] = ofCurrent.total.minor < ofOld.total.minor ? [ofCurrent, ofOld] : [ofOld, ofCurrent];
    return { extra, kept, leftover: old };
  }
  // However long after: the old plan billed again once the new one had been paid for.
  return ofOld === later ? { extra: ofOld, kept: ofCurrent, leftover: old } : undefined;
}

/** False when the prices cannot be compared, as with one that depends on usage. */
function isDearer(current: Subscription, old: Subscription): boolean {
  const [now, before] = [yearlyMinor(current), yearlyMinor(old)];
  return now !== undefined && before !== undefined && current.price?.currency === old.price?.currency && now > before;
}

function yearlyMinor({ price, interval, intervals = 1 }: Subscription): number | undefined {
  const times = IN_A_YEAR[interval];
  return price && times && (price.minor * times) / intervals;
}
