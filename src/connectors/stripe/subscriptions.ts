import Stripe from "stripe";
import type { Money, Subscription } from "../../ticket/actions/index.ts";
import type { Listing } from "../records.ts";
import { fromStripe } from "./amounts.ts";
import { type Account, dateOf, idOf, upTo } from "./client.ts";
import type { Dashboard } from "./dashboard.ts";

const MAX_PRODUCTS = 100;
const RENEWING = new Set(["active", "trialing", "past_due"]);

export async function readSubscriptions(account: Account, customer: string): Promise<Listing<Subscription>> {
  const { stripe, maxRecords, dashboard } = account;
  const { records, cutOff } = await upTo(maxRecords, (page) =>
    stripe.subscriptions.list({ ...page, customer, status: "all" }),
  );
  const names = await productNames(stripe, records);
  return { records: records.map((subscription) => subscriptionOf(subscription, names, dashboard)), cutOff };
}

/** A list cannot be expanded as deep as its products. Their names are a nicety, so a key may go without them. */
async function productNames(stripe: Stripe, subscriptions: Stripe.Subscription[]): Promise<Map<string, string>> {
  const all = subscriptions.flatMap(({ items }) => items.data.flatMap(({ price }) => idOf(price.product) ?? []));
  const ids = [...new Set(all)].slice(0, MAX_PRODUCTS);
  try {
    const products = ids.length > 0 ? (await stripe.products.list({ ids, limit: MAX_PRODUCTS })).data : [];
    return new Map(products.map(({ id, name }) => [id, name]));
  } catch (error) {
    if (error instanceof Stripe.errors.StripePermissionError) return new Map();
    throw error;
  }
}

function subscriptionOf(
  subscription: Stripe.Subscription,
  names: Map<string, string>,
  dashboard: Dashboard,
): Subscription {
  const { id, status, items, start_date, ended_at, cancel_at, cancel_at_period_end } = subscription;
  const [first] = items.data;
  // With items on different intervals, cancelling at the period's end takes the earliest.
  const periodEnd = first && Math.min(...items.data.map((item) => item.current_period_end));
  const ends = ended_at ? undefined : (cancel_at ?? (cancel_at_period_end ? periodEnd : undefined));
  const renews = periodEnd && RENEWING.has(status) && !(ends && ends <= periodEnd);
  const plans = items.data.map(({ price }) => names.get(idOf(price.product) ?? "") ?? price.nickname ?? price.id);
  return {
    id,
    plan: [...new Set(plans)].join(" + "),
    products: items.data.flatMap(({ price }) => idOf(price.product) ?? []).sort(),
    status,
    price: priceOf(subscription),
    interval: first?.price.recurring?.interval ?? "month",
    intervals: first?.price.recurring?.interval_count,
    started: dateOf(start_date),
    periodStarted: first?.current_period_start ? dateOf(first.current_period_start) : undefined,
    isScheduled: Boolean(subscription.schedule),
    renews: renews ? dateOf(periodEnd) : undefined,
    ends: ends ? dateOf(ends) : undefined,
    ended: ended_at ? dateOf(ended_at) : undefined,
    url: dashboard.link(`subscriptions/${id}`),
  };
}

/** The list price, and only where it is a plain sum. */
function priceOf({ items, currency }: Stripe.Subscription): Money | undefined {
  const periods = new Set(
    items.data.map(({ price: { recurring } }) => `${recurring?.interval_count} ${recurring?.interval}`),
  );
  const isFlat = items.data.every(({ price }) => {
    const isCounted = price.recurring?.usage_type === "metered" || price.transform_quantity;
    return price.unit_amount !== null && price.currency === currency && !isCounted;
  });
  if (!isFlat || periods.size !== 1 || items.has_more) return undefined;
  const sum = items.data.reduce((total, { price, quantity = 1 }) => total + (price.unit_amount ?? 0) * quantity, 0);
  return fromStripe(sum, currency);
}
