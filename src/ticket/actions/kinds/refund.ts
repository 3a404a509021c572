import { z } from "zod";
import type { ActionKind } from "../action-kind.ts";
import { formatMoney, Money } from "../money.ts";
import { isInvoice, unrefunded } from "../records.ts";

const Refund = z.object({
  type: z.literal("refund"),
  /** The invoice. */
  target: z.string(),
  amount: Money,
  chargedAt: z.string(),
  basis: z.string(),
});

export const refund: ActionKind<z.infer<typeof Refund>, "billing"> = {
  schema: Refund,
  provider: "billing",
  forApprover: ({ amount, target }) => `Refund ${formatMoney(amount)} on invoice ${target}`,
  forCustomer: ({ amount, target }) => `refunded ${formatMoney(amount)} on invoice ${target}`,
  amount: { noun: "refund", of: ({ amount }) => amount, changedTo: (action, amount) => ({ ...action, amount }) },
  chargedAt: ({ chargedAt }) => chargedAt,
  allowedBy(record, basis) {
    if (!isInvoice(record) || record.status !== "paid" || record.unrefundable) return undefined;
    const amount = unrefunded(record);
    if (amount.minor <= 0) return undefined;
    return { type: "refund", target: record.id, amount, chargedAt: record.date.toISOString(), basis };
  },
  identity: ({ type, target, basis }) => [type, target, basis],
  erased: ({ type, target, amount, chargedAt, basis }) => ({ type, target, amount, chargedAt, basis }),
  hasPrivateResult: false,
  mayBeResent: true,
};
