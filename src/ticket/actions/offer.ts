import type { Fact } from "../facts/index.ts";
import type { BillingAction } from "./action.ts";
import type { Money } from "./money.ts";

/** An invoice or a subscription, as a person who proposes an action picks it. */
export interface RecordOnOffer {
  id: string;
  label: string;
  fact: Fact;
  /** The most that may be proposed on it. */
  allows: BillingAction[];
  /** What the rest of its current period is worth. */
  unused: { amount: Money; working: Fact } | undefined;
}

export interface AccountOnOffer {
  records: RecordOnOffer[];
  /** What an approver should know of the account, whatever is proposed. */
  background: Fact[];
}
