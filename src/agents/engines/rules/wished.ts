import { amountOf, type BillingAction, formatMoney, money, withAmount } from "../../../ticket/actions/index.ts";
import type { Wishes } from "../../../ticket/plans/index.ts";
import { isNamedIn } from "../../../tools/billing/evidence.ts";
import { amountsIn } from "../../checks/amounts.ts";
import { normalised } from "../../checks/numbers.ts";
import type { Observation } from "../../conversation.ts";

/** The suggested steps, without those that people have declined. An ending that must not be now moves to the period's end. */
export function asWished(
  suggested: readonly BillingAction[],
  { declined }: Wishes,
  findings: readonly Observation[],
): BillingAction[] {
  const allowed = findings.flatMap(({ allows = [] }) => allows);
  const later = ({ type, target }: BillingAction): BillingAction[] =>
    type === "cancel_subscription"
      ? allowed.filter((one) => one.type === "cancel_at_period_end" && one.target === target)
      : [];
  return suggested
    .flatMap((step) => (declined.includes(step.type) ? later(step) : step))
    .filter(({ type }) => !declined.includes(type));
}

/** What these words ask for outright, where they leave no doubt about the record or the amount. */
export function actionsAsked(
  { asked }: Wishes,
  question: string,
  observations: readonly Observation[],
): { action: BillingAction; record: Observation }[] {
  return asked
    .filter(({ words }) => words.includes(question))
    .flatMap(({ type, words, isPartial }) => {
      const options = observations.flatMap((record) =>
        (record.verdict ? [] : (record.allows ?? []))
          .filter((one) => one.type === type)
          .map((action) => ({ action, record })),
      );
      const named = options.filter(({ action }) => isNamedIn(words, [action.target]));
      // An account may well have one subscription, but a refund must name its invoice.
      const [option, another] =
        named.length > 0 ? named : options.filter(({ record }) => record.fact.source.startsWith("subscription:"));
      const action = option && !another ? withAmountIn(words, option.action, isPartial) : undefined;
      return option && action ? [{ ...option, action }] : [];
    });
}

function withAmountIn(words: string, action: BillingAction, isPartial = false): BillingAction | undefined {
  const most = amountOf(action);
  const [given, another] = amountsIn(normalised(words));
  // A number with no currency sign may be the amount or a date, and is not to be guessed at.
  const hasBareNumber = /(?<![\w-])\d/.test(words.replace(given?.written ?? "", ""));
  if (another || hasBareNumber) return undefined;
  if (!most) return action;
  if (!given) return action.type === "refund" && !isPartial ? action : undefined;
  const amount = money(given.number, most.currency);
  const isInItsCurrency = amountsIn(formatMoney(amount))[0]?.amount === given.amount;
  return isInItsCurrency && amount.minor > 0 && amount.minor <= most.minor
    ? withAmount(action, amount.minor)
    : undefined;
}

/** Whether these words ask for an action so exactly that an article would be no answer. */
export function asksExactly({ asked }: Wishes, question: string): boolean {
  return asked.some(({ words, isPartial }) => words.includes(question) && (isPartial || /\d/.test(words)));
}
