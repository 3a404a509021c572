import { isSameData } from "../../common/same-data.ts";
import { hasEnded, type Invoice, type Subscription } from "../../ticket/actions/index.ts";

const HOUR_MS = 3_600_000;
const UPGRADE_WINDOW_MS = 7 * 24 * HOUR_MS;
const REPEAT_WINDOW_MS = 24 * HOUR_MS;
const YEAR_MS = 365 * 24 * HOUR_MS;
const IN_A_YEAR: Record<string, number> = { day: 365, week: 52, month: 12, year: 1 };

/** Two charges that a customer could take for one charge made twice. */
export type Double =
  | {
      kind: "duplicate";
      extra: Invoice;
      kept: Invoice;
      /** The subscription that should not be running. Absent when one was simply billed twice. */
      leftover?: Subscription;
    }
  /** `overlap`: code cannot tell whether the two subscriptions replace each other. */
  | { kind: "overlap" | "different"; charges: [Invoice, Invoice]; plans: [Subscription, Subscription] };

/** Pairs of paid, unrefunded invoices, newest first. Two subscriptions that are no duplicate are listed once. */
export function findDoubles(
  invoices: readonly Invoice[],
  subscriptions: readonly Subscription[],
  planFamilies: readonly (readonly string[])[],
): Double[] {
  const paid = invoices.filter(isPaidInFull).toSorted((a, b) => b.date.getTime() - a.date.getTime());
  const doubles: Double[] = [];
  const isExtra = (invoice: Invoice): boolean =>
    doubles.some((one) => one.kind === "duplicate" && one.extra === invoice);
  const isListed = (double: Double): boolean =>
    "plans" in double &&
    doubles.some((one) => "plans" in one && one.plans.every((plan) => double.plans.includes(plan)));

  for (const [index, later] of paid.entries()) {
    for (const earlier of paid.slice(index + 1)) {
      const double = billedTwice(earlier, later) ?? billedForBoth(earlier, later, subscriptions, planFamilies);
      if (double && !isExtra(later) && !isExtra(earlier) && !isListed(double)) doubles.push(double);
    }
  }
  return doubles;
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

function billedTwice(earlier: Invoice, later: Invoice): Double | undefined {
  const same =
    earlier.subscription === later.subscription &&
    earlier.description === later.description &&
    earlier.total.minor === later.total.minor;
  return same && within(REPEAT_WINDOW_MS, earlier, later)
    ? { kind: "duplicate", extra: later, kept: earlier }
    : undefined;
}

function billedForBoth(
  earlier: Invoice,
  later: Invoice,
  subscriptions: readonly Subscription[],
  planFamilies: readonly (readonly string[])[],
): Double | undefined {
  const [old, current] = subscriptions
    .filter(({ id }) => id === earlier.subscription || id === later.subscription)
    .toSorted((a, b) => a.started.getTime() - b.started.getTime());
  if (!old || !current || old.status !== "active" || hasEnded(current)) return undefined;
  const [ofOld, ofCurrent] = earlier.subscription === old.id ? [earlier, later] : [later, earlier];
  const relation = relationOf(old, current, planFamilies);

  if (relation === "same" && old.interval === current.interval && isSameData(old.price, current.price)) {
    const periodMs = (YEAR_MS * (old.intervals ?? 1)) / (IN_A_YEAR[old.interval] ?? 1);
    return within(periodMs, earlier, later)
      ? { kind: "duplicate", extra: ofCurrent, kept: ofOld, leftover: current }
      : undefined;
  }

  // Either they came close together, or the old plan billed again once the new one had been paid for.
  const isClose = within(UPGRADE_WINDOW_MS, earlier, later);
  if (!isClose && ofOld !== later) return undefined;
  // Only an upgrade shows which of the two is no longer wanted.
  if (relation === "different" || relation === "unknown" || !isDearer(current, old))
    return {
      kind: relation === "different" ? relation : "overlap",
      charges: [ofOld, ofCurrent],
      plans: [old, current],
    };
  const [extra, kept] = isClose && ofCurrent.total.minor < ofOld.total.minor ? [ofCurrent, ofOld] : [ofOld, ofCurrent];
  return { kind: "duplicate", extra, kept, leftover: old };
}

/** Plans replace each other when they share a product or a declared family. One outside its partner's family does not. */
function relationOf(
  a: Subscription,
  b: Subscription,
  planFamilies: readonly (readonly string[])[],
): "same" | "family" | "different" | "unknown" {
  if (a.plan === b.plan) return "same";
  if (a.products?.length && isSameData(a.products, b.products)) return "family";
  const [ofA, ofB] = [a, b].map(({ plan }) =>
    planFamilies.find((family) => family.some((name) => name.toLowerCase() === plan.toLowerCase())),
  );
  if (!ofA && !ofB) return "unknown";
  return ofA === ofB ? "family" : "different";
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
