import { type Action, describeAction, formatMoney, kindOf, money } from "../../ticket/actions/index.ts";
import type { Observation } from "../conversation.ts";
import type { ReportOutput } from "../roles/report-output.ts";

/** The actions that the cited records allow, and what is wrong with the others. */
export function actionsAllowed(
  proposed: ReportOutput["actions"],
  cited: readonly Observation[],
  seen: readonly Observation[],
): { actions: Action[]; faults: string[] } {
  const results = proposed.map((action) => actionAllowed(action, cited));
  const actions = results.filter((result) => typeof result !== "string");
  return {
    actions,
    faults: [...results.filter((result) => typeof result === "string"), ...remedyFaults(actions, cited, seen)],
  };
}

function actionAllowed(
  { type, target, amount }: ReportOutput["actions"][number],
  cited: readonly Observation[],
): Action | string {
  // A remedy's own steps come first, because they rest on every record that it was worked out from.
  const allowed = [...cited.flatMap(({ remedy = [] }) => remedy), ...cited.flatMap(({ allows = [] }) => allows)].find(
    (a) => a.type === type && a.target === target,
  );
  if (!allowed) return `Nothing that you cite allows ${type} on "${target}".`;
  const paid = kindOf(allowed).amount;
  if (!paid || amount === null) return allowed;

  const most = paid.of(allowed);
  const asked = money(amount, most.currency);
  if (asked.minor > 0 && asked.minor <= most.minor) return paid.changedTo(allowed, asked);
  return `A ${paid.noun} on ${target} must be more than nothing and at most ${formatMoney(most)}.`;
}

/** A remedy that a tool worked out is taken whole or not at all, whichever observation the model cites. */
function remedyFaults(
  actions: readonly Action[],
  cited: readonly Observation[],
  seen: readonly Observation[],
): string[] {
  if (new Set(actions.map(({ target }) => target)).size < actions.length)
    return ["Propose one action for each target."];

  const proposed = (step: Action): boolean => actions.some(({ target }) => target === step.target);
  const halves = seen.flatMap(({ remedy = [] }) =>
    remedy.some(proposed) ? remedy.filter((step) => !proposed(step)) : [],
  );
  if (halves.length > 0)
    return halves.map((step) => `You propose half a remedy. It also needs: ${describeAction(step)}.`);

  const remedy = cited.flatMap(({ remedy = [] }) => remedy);
  const instead = actions.length > 0 && remedy.length > 0 && !remedy.some(proposed);
  return instead
    ? [`That is not the remedy for what you cite, which is: ${remedy.map(describeAction).join("; ")}.`]
    : [];
}
