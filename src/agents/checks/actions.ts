import { type Action, amountColumns, formatMoney, kindOf, money } from "../../ticket/actions/index.ts";
import type { Observation } from "../conversation.ts";
import type { ReportOutput } from "../roles/report-output.ts";

/** The actions that the cited records allow, and what is wrong with the others. */
export function actionsAllowed(
  proposed: ReportOutput["actions"],
  cited: readonly Observation[],
): { actions: Action[]; faults: string[] } {
  const results = proposed.map((action) => actionAllowed(action, cited));
  const actions = results.filter((result) => typeof result !== "string");
  const repeatsATarget = new Set(actions.map(({ target }) => target)).size < actions.length;
  return {
    actions,
    faults: [
      ...results.filter((result) => typeof result === "string"),
      ...(repeatsATarget ? ["Propose one action for each target."] : []),
    ],
  };
}

function actionAllowed(
  { type, target, amount }: ReportOutput["actions"][number],
  cited: readonly Observation[],
): Action | string {
  // A finding's own come first, because they rest on every record that it was worked out from.
  const options = cited
    .toSorted((a, b) => Number(b.suggests !== undefined) - Number(a.suggests !== undefined))
    .flatMap(({ allows = [] }) => allows)
    .filter((a) => a.type === type && a.target === target);
  const allowed = options.find((option) => (amount ?? 0) <= (amountColumns(option).amount ?? 0)) ?? options.at(-1);
  if (!allowed) return `Nothing that you cite allows ${type} on "${target}".`;
  const paid = kindOf(allowed).amount;
  const isWorkedOut = cited.some(({ suggests }) => suggests?.some((one) => one.type === type && one.target === target));
  // All that a record allows as credit is the desk's cap, which is never what is meant.
  if (type === "credit" && amount === null && !isWorkedOut) return "Give the credit's amount.";
  if (!paid || amount === null) return allowed;

  const most = paid.of(allowed);
  const asked = money(amount, most.currency);
  if (asked.minor > 0 && asked.minor <= most.minor) return paid.changedTo(allowed, asked);
  return `A ${paid.noun} on ${target} must be more than nothing and at most ${formatMoney(most)}.`;
}
