import { SetupError } from "../../common/errors.ts";
import type { Bounds } from "../bounds.ts";
import type { BillingConnector } from "../records.ts";
import { type Account, explained, type KeyName, stripeClient } from "./client.ts";
import { readCredits } from "./credits.ts";
import { findCustomers } from "./customers.ts";
import { stripeDashboard } from "./dashboard.ts";
import { stripeHandlers } from "./handlers.ts";
import { readInvoices } from "./invoices.ts";
import { readSubscriptions } from "./subscriptions.ts";

const ONE = { limit: 1 };

export interface StripeAccess {
  readKey: string;
  /** Absent: approved actions are left to a person. */
  writeKey?: string;
  apiUrl?: string;
}

export function stripeBilling({ readKey, writeKey, apiUrl }: StripeAccess, bounds: Bounds): BillingConnector {
  const stripe = stripeClient(readKey, apiUrl, bounds);
  const writing = writeKey === undefined ? undefined : stripeClient(writeKey, apiUrl, bounds);
  const dashboard = stripeDashboard(stripe, isTestKey(readKey));
  const account: Account = { stripe, dashboard, maxRecords: bounds.maxRecords };

  return {
    findCustomers: (clues) => reading("customers and their records", findCustomers(stripe, clues)),
    subscriptions: (id) =>
      reading(
        "subscriptions",
        dashboard.identify().then(() => readSubscriptions(account, id)),
      ),
    invoices: (id) =>
      reading(
        "invoices, charges and refunds",
        dashboard.identify().then(() => readInvoices(account, id)),
      ),
    credits: (id) => reading("customers' balances", readCredits(stripe, id)),
    accountUrl: (id) => dashboard.link(`customers/${id}`),
    ...(writing && { handlers: stripeHandlers(account, writing) }),
    async check() {
      if (writeKey !== undefined && isTestKey(writeKey) !== isTestKey(readKey)) {
        throw new SetupError("One of STRIPE_API_KEY and STRIPE_WRITE_KEY is a test key. Take both from the same mode.");
      }
      await reading("customers", stripe.customers.list(ONE));
      await Promise.all([
        reading("subscriptions", stripe.subscriptions.list(ONE)),
        reading("invoices", stripe.invoices.list({ ...ONE, expand: ["data.payments"] })),
        reading("charges", stripe.charges.list(ONE)),
        reading("refunds", stripe.refunds.list(ONE)),
        // Leave to write includes leave to read, which is all that can be tried without moving money.
        writing && reading("refunds", writing.refunds.list(ONE), "STRIPE_WRITE_KEY"),
        writing && reading("subscriptions", writing.subscriptions.list(ONE), "STRIPE_WRITE_KEY"),
      ]);
    },
  };
}

function isTestKey(key: string): boolean {
  return key.includes("_test_");
}

function reading<Result>(what: string, request: Promise<Result>, key: KeyName = "STRIPE_API_KEY"): Promise<Result> {
  return request.catch((error: unknown) => Promise.reject(explained(error, key, what)));
}
