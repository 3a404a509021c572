import { z } from "zod";
import type { ActionKind } from "../action-kind.ts";
import { hasEnded, isInvoice } from "../records.ts";

const CancelSubscription = z.object({
  type: z.literal("cancel_subscription"),
  /** The subscription. */
  target: z.string(),
  plan: z.string(),
  basis: z.string(),
});

export const cancelSubscription: ActionKind<z.infer<typeof CancelSubscription>, "billing"> = {
  schema: CancelSubscription,
  provider: "billing",
  forApprover: ({ plan, target }) => `Cancel the ${plan} subscription ${target}`,
  forCustomer: ({ plan }) => `cancelled your ${plan} subscription`,
  amount: null,
  chargedAt: () => null,
  allowedBy(record, basis) {
    if (isInvoice(record) || hasEnded(record)) return undefined;
    return { type: "cancel_subscription", target: record.id, plan: record.plan, basis };
  },
  identity: ({ type, target, basis }) => [type, target, basis],
  erased: ({ type, target, plan, basis }) => ({ type, target, plan, basis }),
  hasPrivateResult: false,
  mayBeResent: true,
};
