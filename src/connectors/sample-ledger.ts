import {
  type Action,
  type ActionOf,
  type ActionType,
  amountOf,
  type Credit,
  type Invoice,
  type Subscription,
  unrefunded,
} from "../ticket/actions/index.ts";
import { ActionRefused, type Handler } from "./handlers.ts";
import type { BillingConnector, Listing } from "./records.ts";

interface LedgerEntry {
  action: Action;
  at: Date;
  receipt: string;
}

/** Durable, and shared by every process. */
export interface LedgerStore {
  entriesFor(customerId: string): Promise<LedgerEntry[]>;
  receiptFor(key: string): Promise<string | undefined>;
  /** Gives the receipt, which for a key that is already there is the first one. */
  append(key: string, customerId: string, action: Action): Promise<string>;
}

/** The sample's records as a billing system that can act: its files, with everything in the ledger applied. */
export function withLedger(files: BillingConnector, ledger: LedgerStore): BillingConnector {
  async function invoices(customerId: string): Promise<Listing<Invoice>> {
    const entries = await ledger.entriesFor(customerId);
    const listing = await files.invoices(customerId);
    const records = listing.records.map((invoice) => {
      const refunds = entries.filter(({ action }) => action.type === "refund" && action.target === invoice.id);
      const minor = refunds.reduce(
        (total, { action }) => total + (amountOf(action)?.minor ?? 0),
        invoice.refunded.minor,
      );
      return {
        ...invoice,
        refunded: { ...invoice.refunded, minor },
        refundedAt: refunds.at(-1)?.at ?? invoice.refundedAt,
      };
    });
    return { ...listing, records };
  }

  async function subscriptions(customerId: string): Promise<Listing<Subscription>> {
    const entries = await ledger.entriesFor(customerId);
    const listing = await files.subscriptions(customerId);
    const records = listing.records.map((subscription) => {
      const when = (type: ActionType): Date | undefined =>
        entries.find(({ action }) => action.type === type && action.target === subscription.id)?.at;
      const ended = when("cancel_subscription");
      if (ended) return { ...subscription, status: "canceled", renews: undefined, ended };
      return when("cancel_at_period_end")
        ? { ...subscription, renews: undefined, ends: subscription.renews }
        : subscription;
    });
    return { ...listing, records };
  }

  async function credits(customerId: string): Promise<Credit[]> {
    const given = (await ledger.entriesFor(customerId)).flatMap(({ action, at, receipt }) =>
      action.type === "credit" ? [{ id: receipt, amount: action.amount, date: at }] : [],
    );
    return [...given.toReversed(), ...(await files.credits(customerId))];
  }

  async function whyNotRenewing({ target }: Action, customerId: string): Promise<string | undefined> {
    const subscription = (await subscriptions(customerId)).records.find(({ id }) => id === target);
    return subscription?.renews ? undefined : "the subscription does not renew";
  }

  /** `refusal` gives why the account does not allow the action, if it does not. */
  function handler<One extends Action>(
    refusal: (action: One, customerId: string) => Promise<string | undefined>,
  ): Handler<One> {
    return {
      receiptFor: ({ key }) => ledger.receiptFor(key),
      async perform({ action, customerId, key }) {
        const reason = await refusal(action, customerId);
        if (reason && !(await ledger.receiptFor(key))) throw new ActionRefused(reason);
        return ledger.append(key, customerId, action);
      },
    };
  }

  return {
    ...files,
    invoices,
    subscriptions,
    credits,
    handlers: {
      credit: handler(async () => undefined),
      cancel_at_period_end: handler<ActionOf<"cancel_at_period_end">>(whyNotRenewing),
      refund: handler(async ({ target, amount }, customerId) => {
        const invoice = (await invoices(customerId)).records.find(
          ({ id, status }) => id === target && status === "paid",
        );
        return invoice && amount.minor <= unrefunded(invoice).minor ? undefined : "that is more than is left to refund";
      }),
      cancel_subscription: handler(async ({ target }, customerId) => {
        const subscription = (await subscriptions(customerId)).records.find(({ id }) => id === target);
        return subscription && subscription.status !== "canceled" ? undefined : "the subscription is not active";
      }),
    },
  };
}
