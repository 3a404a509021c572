import { z } from "zod";
import { formatDay } from "../../../common/dates.ts";
import type { ActionKind } from "../action-kind.ts";
import { basisOf, identityOnRecord, stateOf } from "../basis.ts";
import { Money } from "../money.ts";
import { hasEnded, isInvoice } from "../records.ts";

const CancelAtPeriodEnd = z.object({
  type: z.literal("cancel_at_period_end"),
  /** The subscription. */
  target: z.string(),
  plan: z.string(),
  /** Of one period. Null when it varies. */
  price: Money.nullable(),
  /** The day, in words. */
  endsOn: z.string(),
  basis: z.string(),
});

export const cancelAtPeriodEnd: ActionKind<z.infer<typeof CancelAtPeriodEnd>, "billing"> = {
  schema: CancelAtPeriodEnd,
  provider: "billing",
  forApprover: ({ plan, target }) => `Cancel the ${plan} subscription ${target} at the end of its period`,
  consequences: ({ plan, endsOn }) => [`Access to ${plan} ends on ${endsOn}, and it does not renew.`],
  forCustomer({ plan, endsOn }) {
    const phrase = `set your ${plan} subscription to end on ${endsOn}, so it does not renew`;
    return { will: phrase, have: phrase };
  },
  choice: "Cancel at the end of the period",
  stem: "cancel",
  amount: null,
  worth: ({ price }) => price ?? "unknown",
  chargedAt: () => null,
  allowedBy(record, { timeZone }) {
    if (isInvoice(record) || hasEnded(record) || !record.renews || record.ends || record.isScheduled) return undefined;
    const { id: target, plan, price = null } = record;
    const endsOn = formatDay(record.renews, timeZone);
    const basis = basisOf(stateOf(record), `${target} renews ${endsOn}`);
    return { type: "cancel_at_period_end", target, plan, price, endsOn, basis };
  },
  identity: identityOnRecord,
  erased: ({ type, target, plan, price, endsOn, basis }) => ({ type, target, plan, price, endsOn, basis }),
  hasPrivateResult: false,
  mayBeResent: true,
  followDays: 0,
};
