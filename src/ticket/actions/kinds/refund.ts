import { z } from "zod";
import type { ActionKind } from "../action-kind.ts";
import { identityOnRecord, stateOf } from "../basis.ts";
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
  consequences: () => [],
  forCustomer({ amount, target }) {
    const what = `${formatMoney(amount)} on invoice ${target}`;
    return { will: `refund ${what}`, have: `refunded ${what}` };
  },
  choice: "Refund",
  stem: "refund",
  amount: { noun: "refund", of: ({ amount }) => amount, changedTo: (action, amount) => ({ ...action, amount }) },
  worth: ({ amount }) => amount,
  chargedAt: ({ chargedAt }) => chargedAt,
  allowedBy(record) {
    if (!isInvoice(record) || record.status !== "paid" || record.unrefundable) return undefined;
    const amount = unrefunded(record);
    if (amount.minor <= 0) return undefined;
    return { type: "refund", target: record.id, amount, chargedAt: record.date.toISOString(), basis: stateOf(record) };
  },
  identity: identityOnRecord,
  erased: ({ type, target, amount, chargedAt, basis }) => ({ type, target, amount, chargedAt, basis }),
  hasPrivateResult: false,
  mayBeResent: true,
  // A bank can send a refund back for up to 30 days.
  followDays: 31,
};
