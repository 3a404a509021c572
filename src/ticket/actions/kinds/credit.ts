import { z } from "zod";
import { daysBefore } from "../../../common/dates.ts";
import type { ActionKind } from "../action-kind.ts";
import { basisOf, identityOnRecord, stateOf } from "../basis.ts";
import { formatMoney, Money, money } from "../money.ts";
import { hasEnded, isInvoice } from "../records.ts";

const AccountCredit = z.object({
  type: z.literal("credit"),
  /** The subscription or the invoice that it makes up for. The money goes on the account's balance. */
  target: z.string(),
  amount: Money,
  basis: z.string(),
});

/** The cap is on all the credit that an account gets in this time. */
const CAP_DAYS = 30;

export const credit: ActionKind<z.infer<typeof AccountCredit>, "billing"> = {
  schema: AccountCredit,
  provider: "billing",
  forApprover: ({ amount, target }) => `Credit ${formatMoney(amount)} to the account, for ${target}`,
  consequences: ({ amount }) => [
    `The credit comes off the next invoice in ${amount.currency.toUpperCase()}, and not off one that is already open.`,
  ],
  forCustomer({ amount }) {
    const what = `a credit of ${formatMoney(amount)} to your account, which comes off your next invoice`;
    return { will: `add ${what}`, have: `added ${what}` };
  },
  choice: "Credit the account",
  stem: "credit",
  amount: { noun: "credit", of: ({ amount }) => amount, changedTo: (action, amount) => ({ ...action, amount }) },
  worth: ({ amount }) => amount,
  chargedAt: () => null,
  allowedBy(record, { credits, maxCredit, now }) {
    const price = isInvoice(record) ? record.status === "paid" && record.total : !hasEnded(record) && record.price;
    if (!price || !credits) return undefined;
    const { currency } = price;
    const cap = currency in maxCredit ? money(maxCredit[currency] ?? 0, currency) : price;
    const minor = credits
      .filter(({ amount, date }) => amount.currency === currency && date > daysBefore(now, CAP_DAYS))
      .reduce((left, { amount }) => left - amount.minor, cap.minor);
    // A credit leaves its record unchanged, so the latest one is what shows that another has been given meanwhile.
    const basis = basisOf(stateOf(record), `${record.id} after credit ${credits[0]?.id ?? "none"}`);
    return minor > 0 ? { type: "credit", target: record.id, amount: { minor, currency }, basis } : undefined;
  },
  identity: identityOnRecord,
  erased: ({ type, target, amount, basis }) => ({ type, target, amount, basis }),
  hasPrivateResult: false,
  mayBeResent: true,
  followDays: 0,
};
