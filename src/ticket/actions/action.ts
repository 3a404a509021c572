import { z } from "zod";
import { isSameData } from "../../common/same-data.ts";
import { wordsOf } from "../../common/words.ts";
import type { ActionKind, Provider } from "./action-kind.ts";
import { basisOf, stateOf, statesIn } from "./basis.ts";
import * as table from "./kinds/table.ts";
import { type Money, unitsOf } from "./money.ts";
import type { Allowance, BillingRecord } from "./records.ts";

type Table = typeof table;

export type ActionType = keyof Table;
export type ActionOf<Type extends ActionType> = Parameters<Table[Type]["erased"]>[0];
/** The kinds that one provider must have a handler for. */
export type ActionTypeOf<By extends Provider> = {
  [Type in ActionType]: Table[Type]["provider"] extends By ? Type : never;
}[ActionType];

export type Action = ActionOf<ActionType>;
export type BillingAction = ActionOf<ActionTypeOf<"billing">>;

/** This type fails to compile when a kind is listed under a name that is not its own. */
const KINDS: { [Type in ActionType]: ActionKind<ActionOf<Type> & { type: Type }> } = table;
const ALL_KINDS: readonly ActionKind<Action>[] = Object.values(KINDS);

export const Action: z.ZodType<Action> = z.union(ALL_KINDS.map(({ schema }) => schema));

export function kindOf({ type }: Pick<Action, "type">): ActionKind<Action> {
  return KINDS[type];
}

export const BILLING_ACTION_TYPES = (Object.keys(KINDS) as ActionType[]).filter(
  (type): type is ActionTypeOf<"billing"> => KINDS[type].provider === "billing",
);

export function describeAction(action: Action): string {
  return kindOf(action).forApprover(action);
}

export function amountOf(action: Action): Money | undefined {
  return kindOf(action).amount?.of(action);
}

/** An action that pays nothing is given back unchanged. */
export function withAmount<One extends Action>(action: One, minor: number | undefined): One {
  const { amount } = kindOf(action);
  return amount && minor !== undefined ? (amount.changedTo(action, { ...amount.of(action), minor }) as One) : action;
}

/** Its amount in whole units, as JSON and the audit print it. */
export function amountColumns(action: Action): { amount?: number; currency?: string } {
  const amount = amountOf(action);
  return amount ? { amount: unitsOf(amount), currency: amount.currency } : {};
}

export function isSameAction(a: Action, b: Action): boolean {
  return isSameData(kindOf(a).identity(a), kindOf(b).identity(b));
}

/** Everything that may be proposed on this record. */
export function actionsAllowedBy(record: BillingRecord, allowance: Allowance): BillingAction[] {
  return BILLING_ACTION_TYPES.flatMap((type) => KINDS[type].allowedBy(record, allowance) ?? []);
}

/** The same action, made to lapse if any of these other records changes. */
export function restingOn(action: BillingAction, records: readonly BillingRecord[]): BillingAction {
  return { ...action, basis: basisOf(...statesIn(action.basis), ...records.map(stateOf)) };
}

/** Whether the account is still as it was when the action was proposed, and still allows that much. */
export function isStillAllowed(action: Action, records: readonly BillingRecord[], allowance: Allowance): boolean {
  const target = records.find(({ id }) => id === action.target);
  const most = target && actionsAllowedBy(target, allowance).find((allowed) => isSameAction(allowed, action));
  if (!most || !("basis" in action)) return false;
  const current = new Set([...statesIn(most.basis), ...records.map(stateOf)]);
  const fits = (amountOf(action)?.minor ?? 0) <= (amountOf(most)?.minor ?? 0);
  return fits && statesIn(action.basis).every((state) => current.has(state));
}

/** An article's text without the paragraphs that speak of these kinds of action, for when the records say otherwise. */
export function withoutMentionOf(text: string, types: readonly ActionType[]): string {
  const mentions = (word: string): boolean => types.some((type) => word.startsWith(KINDS[type].stem));
  return text
    .split(/\n{2,}/)
    .filter((paragraph) => !wordsOf(paragraph).some(mentions))
    .join("\n\n");
}
