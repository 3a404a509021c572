import type { Order } from "../../../src/connectors/handlers.ts";
import type { BillingConnector } from "../../../src/connectors/records.ts";
import { withLedger } from "../../../src/connectors/sample-ledger.ts";
import {
  type Action,
  describeAction,
  type Invoice,
  money,
  type Subscription,
} from "../../../src/ticket/actions/index.ts";
import { DAY } from "../clock.ts";
import type { Send } from "../network.ts";
import type { World } from "../world.ts";

export interface Payment {
  key: string;
  customerId: string;
  action: Action;
  at: Date;
  receipt: string;
}

export type Billing = ReturnType<typeof createBilling>;

/** The sample desk's billing system over a ledger in memory. Like Stripe, it acts once for each key. */
export function createBilling({ random, trace, count }: World) {
  const accounts = new Map<string, { invoice: Invoice; subscription: Subscription; payments: Payment[] }>();
  const ledger = new Map<string, Payment>();
  const accountOf = (id: string) => accounts.get(id) as NonNullable<ReturnType<typeof accounts.get>>;

  const records = {
    invoices: async (id: string) => ({ records: [accountOf(id).invoice], cutOff: false }),
    subscriptions: async (id: string) => ({ records: [accountOf(id).subscription], cutOff: false }),
    credits: async () => [],
  };
  const system = withLedger(records as unknown as BillingConnector, {
    entriesFor: async (id) => [...accountOf(id).payments],
    receiptFor: async (key) => ledger.get(key)?.receipt,
    async append(key, customerId, action) {
      if (!ledger.has(key)) {
        const payment = { key, customerId, action, at: new Date(), receipt: `re_${ledger.size + 1}` };
        ledger.set(key, payment);
        accountOf(customerId).payments.push(payment);
        count(`paid: ${action.type}`);
        trace(`billing ${key} ${describeAction(action)}`);
      }
      return ledger.get(key)?.receipt ?? "";
    },
  });

  return {
    ledger,
    openAccount() {
      const number = accounts.size + 1;
      // The lead may approve $500, so two of the middle price pass that limit together, and the highest alone.
      const price = money(random.pick([49, 49, 300, 900]), "usd");
      const [date, renews] = [new Date(Date.now() - 10 * DAY), new Date(Date.now() + 20 * DAY)];
      const paid = { total: price, refunded: money(0, "usd"), status: "paid", date };
      const active = { price, status: "active", interval: "month", started: date, renews };
      accounts.set(`cus_${number}`, {
        invoice: { id: `INV-${number}`, description: "Starter", ...paid },
        subscription: { id: `sub_${number}`, plan: "Starter", ...active },
        payments: [],
      });
      return `cus_${number}`;
    },

    connect(send: Send) {
      const handlers = Object.entries(system.handlers ?? {}).map(([type, handler]) => [
        type,
        {
          perform: (order: Order<never>) => send("payment", () => handler?.perform(order)),
          receiptFor: (order: Order<never>) => send("billing", () => handler?.receiptFor(order)),
        },
      ]);
      return {
        invoices: (id: string) => send("billing", () => system.invoices(id)),
        subscriptions: (id: string) => send("billing", () => system.subscriptions(id)),
        credits: (id: string) => send("billing", () => system.credits(id)),
        handlers: Object.fromEntries(handlers),
      } as BillingConnector;
    },
  };
}
