import { z } from "zod";
import { isSameData } from "../../common/same-data.ts";
import type { ActionKind, Provider } from "./action-kind.ts";
import * as table from "./kinds/table.ts";
import { type Money, unitsOf } from "./money.ts";
import { type BillingRecord, basisOf } from "./records.ts";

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
export function withAmount(action: Action, minor: number | undefined): Action {
  const { amount } = kindOf(action);
  return amount && minor !== undefined ? amount.changedTo(action, { ...amount.of(action), minor }) : action;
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
export function actionsAllowedBy(record: BillingRecord, basis = basisOf(record)): BillingAction[] {
  return BILLING_ACTION_TYPES.flatMap((type) => KINDS[type].allowedBy(record, basis) ?? []);
}
