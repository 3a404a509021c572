import pTimeout from "p-timeout";
import Stripe from "stripe";

/** A better link is not worth holding up a lookup for longer. */
const PATIENCE_MS = 2_000;

/** A link with no account id opens whichever account its reader used last. */
export interface Dashboard {
  /** Asks Stripe whose key this is, unless it has said. Never throws. */
  identify(): Promise<void>;
  link(path: string): string;
}

export function stripeDashboard(stripe: Stripe, isTest: boolean): Dashboard {
  let accountId: string | undefined;
  let asking: Promise<void> | undefined;

  async function ask(): Promise<void> {
    try {
      accountId = (await stripe.accounts.retrieveCurrent()).id;
    } catch (error) {
      // A restricted key may not read the account, and the refusal names it.
      if (error instanceof Stripe.errors.StripePermissionError) accountId = /\bacct_\w+/.exec(error.message)?.[0];
      else asking = undefined;
    }
  }

  return {
    identify() {
      asking ??= ask();
      return pTimeout(asking, { milliseconds: PATIENCE_MS, message: false });
    },
    link: (path) => ["https://dashboard.stripe.com", accountId, isTest && "test", path].filter(Boolean).join("/"),
  };
}
