import type { z } from "zod";
import type { Money } from "./money.ts";
import type { Allowance, BillingRecord } from "./records.ts";

export type Provider = "billing" | "mcp";

/** One kind of action. No field is optional, so a new kind must settle each. */
export interface ActionKind<Action extends { type: string; target: string }, By extends Provider = Provider> {
  /** How it is stored. */
  schema: z.ZodType<Action> & z.ZodObject;
  /** Who carries it out. A billing action is proposed in a report. An MCP call is asked for by a run, which waits for it. */
  provider: By;
  /** An order, as in "Refund $49.00 on invoice INV-1". */
  forApprover(action: Action): string;
  /** What else will follow from it, in sentences for the approver. */
  consequences(action: Action): string[];
  /** What follows "We will" and "We have" in the draft. Null when the customer is not told. */
  forCustomer(action: Action): { will: string; have: string } | null;
  /** How a person picks it under "Propose…", as in "Refund". */
  choice: string;
  /** How any word for it starts in an English article, as in "cancel". */
  stem: string;
  /** The money that it pays out, which an approver can lower. Null when it pays none. */
  amount: {
    /** As in "refund". */
    noun: string;
    of(action: Action): Money;
    changedTo(action: Action, amount: Money): Action;
  } | null;
  /** What counts against an approver's limit. "unknown" needs an approver with no limit. */
  worth(action: Action): Money | "unknown" | null;
  /** When the payment that it gives back was taken, for `limits.refundDays`. Null when it gives none back. */
  chargedAt(action: Action): string | null;
  /** The most that may be proposed on this record, if anything. It is asked again just before the action starts. */
  allowedBy(record: BillingRecord, allowance: Allowance): Action | undefined;
  /** Two actions with the same identity are one, and are not done or ordered twice. */
  identity(action: Action): string[];
  /** What stays of it when its ticket is erased. List the fields to keep, so that a new one is erased by default. */
  erased(action: Action): Action;
  /** Whether its result can hold a customer's words, and so is erased too. A billing system's receipt is only an id. */
  hasPrivateResult: boolean;
  /** Whether it may be sent again when an attempt has no result. That needs a provider that never acts twice on one key. */
  mayBeResent: boolean;
  /** For how many days after it has succeeded it can still fail. It is looked up until then. */
  followDays: number;
}
