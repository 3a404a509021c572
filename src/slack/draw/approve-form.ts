import { capitalised } from "../../common/words.ts";
import {
  type Action,
  amountFault,
  describeAction,
  formatMoney,
  isProposal,
  kindOf,
  type Money,
  typedMoney,
  unitsOf,
} from "../../ticket/actions/index.ts";
import { changeFault } from "../../ticket/escalations/index.ts";
import { type Form, REASON_LENGTH } from "./form.ts";
import { checkboxInput, numberInput, paragraphInput } from "./inputs.ts";

/** Each action that pays something out gets an input, so that the approver can lower it. */
function paymentsIn(actions: readonly Action[]): { name: string; action: Action; noun: string; amount: Money }[] {
  const payments = actions.flatMap((action) => {
    const { amount } = kindOf(action);
    return amount ? [{ action, noun: amount.noun, amount: amount.of(action) }] : [];
  });
  return payments.map((payment, index) => ({ ...payment, name: `amount_${index + 1}` }));
}

/** Slack shows ten checkboxes at most. */
function mayUntick({ length }: readonly Action[]): boolean {
  return length > 1 && length <= 10;
}

export const APPROVE_FORM: Form = {
  verb: "Approve",
  inputs({ escalation }) {
    const actions = escalation.kind === "approval" ? escalation.actions : [];
    const amounts = paymentsIn(actions).map(({ name, noun, amount, action: { target } }) => {
      const label = `${capitalised(noun)} on ${target}, in ${amount.currency.toUpperCase()}`;
      const hint = `You can lower it, but not go above ${formatMoney(amount)}.`;
      return numberInput({ name, label, hint }, String(unitsOf(amount)), true);
    });
    const steps = { name: "steps", label: "Steps", hint: "Untick any that should not be done." };
    const inputs = [
      ...amounts,
      ...(mayUntick(actions) ? [checkboxInput(steps, actions.map(describeAction), true)] : []),
    ];
    const reason = { name: "reason", label: "If you changed anything, why?", optional: true };
    return inputs.length > 0 ? [...inputs, paragraphInput(reason, REASON_LENGTH)] : [];
  },
  note({ ticket, escalation }) {
    if (!isProposal(escalation)) return "Backline makes this call once, and cannot undo it.";
    if (ticket.performs.length === 0)
      return "Backline can only read your billing, so a person must then do this there.";
    return escalation.actions.every(({ type }) => ticket.performs.includes(type))
      ? "Backline reads the thread and the account again, then carries this out at once."
      : "Backline cannot do this in your billing, so a person must then do it there.";
  },
  read(values, { escalation }) {
    if (escalation.kind !== "approval") return { type: "approve", amounts: {} };
    const { actions } = escalation;
    const ticked = values.steps?.split(",");
    const unticked = actions
      .filter((_, index) => ticked && !ticked.includes(String(index)))
      .map(({ target }) => target);

    const amounts: Record<string, number> = {};
    for (const { name, action, amount: proposed } of paymentsIn(actions)) {
      if (unticked.includes(action.target)) continue;
      const typed = typedMoney(values[name] ?? "", proposed.currency);
      const fault = "fault" in typed ? typed.fault : amountFault(action, typed.minor);
      if (fault || "fault" in typed) return { errors: { [name]: fault ?? "" } };
      amounts[action.target] = typed.minor;
    }

    const { reason } = values;
    const decision = {
      type: "approve",
      amounts,
      ...(unticked.length > 0 && { unticked }),
      ...(reason && { reason }),
    } as const;
    const fault = changeFault(escalation, decision);
    // A form that release 0.1.0 opened has no place for a reason.
    return fault ? { errors: { ["reason" in values ? "reason" : "amount_1"]: fault } } : decision;
  },
};
