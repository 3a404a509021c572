import { z } from "zod";
import type { ActionKind } from "../action-kind.ts";
import { identityOnRecord, stateOf } from "../basis.ts";
import { Money } from "../money.ts";
import { hasEnded, isInvoice } from "../records.ts";

const CancelSubscription = z.object({
  type: z.literal("cancel_subscription"),
  /** The subscription. */
  target: z.string(),
  plan: z.string(),
  /** Of one period. Null when it varies, and absent in what release 0.1.0 proposed. */
  price: Money.nullish(),
  basis: z.string(),
});

export const cancelSubscription: ActionKind<z.infer<typeof CancelSubscription>, "billing"> = {
  schema: CancelSubscription,
  provider: "billing",
  forApprover: ({ plan, target }) => `Cancel the ${plan} subscription ${target}`,
  consequences: ({ plan }) => [
    `Access to ${plan} ends at once.`,
    "Its pending prorations are dropped, and the customer's open invoices are no longer collected automatically.",
  ],
  forCustomer: ({ plan }) => ({
    will: `cancel your ${plan} subscription`,
    have: `cancelled your ${plan} subscription`,
  }),
  choice: "Cancel now",
  stem: "cancel",
  amount: null,
  worth: ({ price }) => (price === null ? "unknown" : (price ?? null)),
  chargedAt: () => null,
  allowedBy(record) {
    if (isInvoice(record) || hasEnded(record)) return undefined;
    const { id: target, plan, price = null } = record;
    return { type: "cancel_subscription", target, plan, price, basis: stateOf(record) };
  },
  identity: identityOnRecord,
  erased: ({ type, target, plan, price, basis }) => ({ type, target, plan, price, basis }),
  hasPrivateResult: false,
  mayBeResent: true,
  followDays: 0,
};
