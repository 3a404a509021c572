import type { Action } from "../ticket/report.ts";
import { ActionRefused, type BillingConnector, type Invoice, type Listing, type Subscription } from "./records.ts";

interface LedgerEntry {
  action: Action;
  at: Date;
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
      const minor = entries.reduce(
        (total, { action }) =>
          total + (action.type === "refund" && action.target === invoice.id ? action.amount.minor : 0),
        invoice.refunded.minor,
      );
      return { ...invoice, refunded: { ...invoice.refunded, minor } };
    });
    return { ...listing, records };
  }

  async function subscriptions(customerId: string): Promise<Listing<Subscription>> {
    const entries = await ledger.entriesFor(customerId);
    const listing = await files.subscriptions(customerId);
    const records = listing.records.map((subscription) => {
      const ended = entries.find(({ action }) => action.target === subscription.id)?.at;
      return ended ? { ...subscription, status: "canceled", renews: undefined, ended } : subscription;
    });
    return { ...listing, records };
  }

  async function refusal(customerId: string, action: Action): Promise<string | undefined> {
    if (action.type === "cancel_subscription") {
      const subscription = (await subscriptions(customerId)).records.find(({ id }) => id === action.target);
      return subscription && subscription.status !== "canceled" ? undefined : "the subscription is not active";
    }
    const invoice = (await invoices(customerId)).records.find(
      ({ id, status }) => id === action.target && status === "paid",
    );
    const left = invoice ? invoice.total.minor - invoice.refunded.minor : 0;
    return action.amount.minor <= left ? undefined : "that is more than is left to refund";
  }

  return {
    ...files,
    invoices,
    subscriptions,
    writer: {
      receiptFor: ledger.receiptFor,
      async perform(customerId, action, key) {
        const reason = await refusal(customerId, action);
        if (reason && !(await ledger.receiptFor(key))) throw new ActionRefused(reason);
        return ledger.append(key, customerId, action);
      },
    },
  };
}
