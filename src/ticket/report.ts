import { formatMoney, type Money } from "./money.ts";

export type EngineName = "claude" | "rules";

/** Key and value come from a tool's own output, never from a model's wording. */
export interface Fact {
  key: string;
  value: string;
  /** Where to look it up, such as `billing:kb-201` or `invoice:INV-10421`. */
  source: string;
  /** The source as a person would name it. */
  title: string;
  /** The article's id, when the fact is a passage of one. */
  article?: string;
  /** Where a person can open the source. Only an https address is shown as a link. */
  url?: string;
  /** For the support team only. It must not reach the draft for the customer. */
  internal?: true;
}

export type Action = {
  target: string;
  /** The state of the records that it rests on, in a tool's own terms. If that has changed, an approval lapses. */
  basis: string;
} & ({ type: "refund"; amount: Money; chargedAt: string } | { type: "cancel_subscription"; plan: string });

/** A specialist's report after code has checked it. */
export interface Report {
  verdict: "answered" | "out_of_scope" | "needs_person";
  confidence: "high" | "medium" | "low";
  facts: Fact[];
  /** For the support agent. */
  recommendation: string;
  /** This specialist's part of the draft for the customer. */
  reply: string;
  actions: Action[];
  /** Lookups that failed. They say nothing about what would have been found. */
  notChecked: string[];
  engine: EngineName;
}

export function describeAction(action: Action): string {
  return action.type === "refund"
    ? `Refund ${formatMoney(action.amount)} on invoice ${action.target}`
    : `Cancel the ${action.plan} subscription ${action.target}`;
}

/** A fact's title and id, as in "Exports that come back empty (kb-101)". */
export function sourceLabel({ title, article, internal }: Fact): string {
  return article ? `${title} (${article}${internal ? ", internal" : ""})` : title;
}
