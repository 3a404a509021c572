import Stripe from "stripe";
import { SetupError } from "../../common/errors.ts";
import type { Bounds } from "../bounds.ts";
import { boundedFetch } from "../http.ts";
import type { Listing } from "../records.ts";
import type { Dashboard } from "./dashboard.ts";

const PAGE_SIZE = 100;
/** Stripe limits how many requests are open at once, as well as how many start in a second. */
export const AT_ONCE = { concurrency: 4 };

/** Stripe forgets an idempotency key after a day, so what is written carries it in this field of its metadata too. */
export const KEY_FIELD = "backline_key";
export const EVERY_PAGE = { limit: 10_000 };

export type KeyName = "STRIPE_API_KEY" | "STRIPE_WRITE_KEY";

/** One Stripe account, as its read key sees it. */
export interface Account {
  stripe: Stripe;
  maxRecords: number;
  dashboard: Dashboard;
}

export function stripeClient(key: string, apiUrl: string | undefined, bounds: Bounds): Stripe {
  const url = apiUrl === undefined ? undefined : new URL(apiUrl);
  const secure = url?.protocol === "https:";
  return new Stripe(key, {
    ...(url && { host: url.hostname, port: url.port || (secure ? 443 : 80), protocol: secure ? "https" : "http" }),
    // The library's own client sends a write again when its connection closes, even with no retries allowed.
    httpClient: Stripe.createFetchHttpClient(boundedFetch("Stripe", bounds)),
    maxNetworkRetries: 0,
    telemetry: false,
  });
}

export async function upTo<Item>(
  most: number,
  list: (page: { limit: number }) => Stripe.ApiListPromise<Item>,
): Promise<Listing<Item>> {
  const records = await list({ limit: Math.min(most + 1, PAGE_SIZE) }).autoPagingToArray({ limit: most + 1 });
  return { records: records.slice(0, most), cutOff: records.length > most };
}

export function idOf(reference: string | { id: string } | null | undefined): string | undefined {
  return typeof reference === "string" ? reference : reference?.id;
}

export function dateOf(seconds: number): Date {
  return new Date(seconds * 1_000);
}

/** Stripe's own messages can quote a key or an email, and these are logged. */
export function explained(cause: unknown, key: KeyName, what: string): unknown {
  if (!(cause instanceof Stripe.errors.StripeError)) return cause;
  if (cause.detail instanceof SetupError) return cause.detail;

  const mend: Record<string, string> = {
    StripeAuthenticationError: `Stripe does not accept ${key}. Copy it again from the dashboard's API keys page.`,
    StripePermissionError: `${key} may not read ${what}. Grant that on the dashboard's API keys page.`,
    StripeRateLimitError: "Stripe is limiting requests (HTTP 429). Try again later.",
  };
  const otherwise = cause.statusCode
    ? `Stripe could not give ${what} (HTTP ${cause.statusCode}, ${cause.code ?? cause.rawType}).`
    : "Stripe answered with something other than its API. Check STRIPE_API_URL and any proxy.";
  return new SetupError(mend[cause.type] ?? otherwise, { cause });
}
