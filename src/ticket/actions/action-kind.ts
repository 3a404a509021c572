import type { z } from "zod";
import type { Money } from "./money.ts";
import type { BillingRecord } from "./records.ts";

export type Provider = "billing" | "mcp";

/** All that the rest of Backline knows about one kind of action. No field is optional, so a new kind must settle each. */
export interface ActionKind<Action extends { type: string; target: string }, By extends Provider = Provider> {
  /** How it is stored. */
  schema: z.ZodType<Action> & z.ZodObject;
  /** Who carries it out. A billing action is proposed in a report. An MCP call is asked for by a run, which waits for it. */
  provider: By;
  /** An order, as in "Refund $49.00 on invoice INV-1". */
  forApprover(action: Action): string;
  /** What follows "We have" in the draft once it is done. Null when the customer is not told. */
  forCustomer(action: Action): string | null;
  /** The money that it pays out, which counts against an approver's limit and can be lowered. Null when it pays none. */
  amount: {
    /** As in "refund". */
    noun: string;
    of(action: Action): Money;
    changedTo(action: Action, amount: Money): Action;
  } | null;
  /** When the payment that it gives back was taken, for `limits.refundDays`. Null when it gives none back. */
  chargedAt(action: Action): string | null;
  /** The most that may be proposed on this record, if anything. It is asked again just before the action starts. */
  allowedBy(record: BillingRecord, basis: string): Action | undefined;
  /** Two actions with the same identity are one, and are not done or ordered twice. It is stored, so it must not change. */
  identity(action: Action): string[];
  /** What stays of it when its ticket is erased. List the fields to keep, so that a new one is erased by default. */
  erased(action: Action): Action;
  /** Whether its result can hold a customer's words, and so is erased too. A billing system's receipt is only an id. */
  hasPrivateResult: boolean;
  /** Whether it may be sent again when an attempt has no result. That needs a provider that never acts twice on one key. */
  mayBeResent: boolean;
}
