import type { ModalView } from "@slack/types";
import {
  type AccountOnOffer,
  amountOf,
  BILLING_ACTION_TYPES,
  formatMoney,
  kindOf,
  typedMoney,
  withAmount,
} from "../../ticket/actions/index.ts";
import type { Propose } from "../../ticket/commands.ts";
import { customerOf, wholeText } from "../../ticket/intake/index.ts";
import { isUnconfirmed } from "../../ticket/lookups.ts";
import type { Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import { label, notice, section } from "./blocks.ts";
import { REASON_LENGTH, type Values } from "./form.ts";
import { checkboxInput, choiceInput, numberInput, paragraphInput } from "./inputs.ts";
import { customerSuffix } from "./render-context.ts";

export const PROPOSAL_FORM = "proposal";

export function proposalForm(ticketId: number, ticket: Ticket, { records }: AccountOnOffer): ModalView {
  const title = `Propose · ${refOf(ticketId)}`;
  if (records.length === 0) return notice(title, [section("The account has nothing to refund, credit or cancel.")]);

  const kinds = BILLING_ACTION_TYPES.filter((type) =>
    records.some(({ allows }) => allows.some((one) => one.type === type)),
  )
    .map((type) => ({ value: type, text: kindOf({ type }).choice }))
    .reverse();
  const choices = records.map(({ id, label, unused }) => ({
    value: id,
    text: unused ? `${label} · ${formatMoney(unused.amount)} unused` : label,
  }));
  const words = wholeText(ticket)
    .toLowerCase()
    .split(/[^\w-]+/);
  const named = records.find(({ id }) => words.includes(id.toLowerCase()));
  const guess =
    "This account was matched by its name or domain only. By proposing, you confirm that it is the customer's.";
  return {
    type: "modal",
    callback_id: PROPOSAL_FORM,
    private_metadata: JSON.stringify([ticketId, customerOf(ticket)?.id]),
    title: label(title, 24),
    submit: label("Propose"),
    close: label("Cancel"),
    blocks: [
      section(`An approver decides on it${customerSuffix(ticket)}`),
      ...(isUnconfirmed(ticket) ? [section(`:warning: ${guess}`)] : []),
      choiceInput({ name: "kind", label: "What" }, "radio_buttons", kinds, kinds[0]?.value),
      choiceInput({ name: "record", label: "The invoice or subscription" }, "static_select", choices, named?.id),
      numberInput(
        {
          name: "amount",
          label: "Amount",
          hint: "Leave it empty to refund all that is left, or to cancel.",
          optional: true,
        },
        undefined,
        true,
      ),
      ...(records.some(({ unused }) => unused)
        ? [
            checkboxInput(
              { name: "prorate", label: "Proration", optional: true },
              ["Only the unused days, as shown in the list"],
              false,
            ),
          ]
        : []),
      paragraphInput(
        { name: "reason", label: "Why?", hint: "The approver sees this. The customer does not." },
        REASON_LENGTH,
      ),
    ],
  };
}

type Proposal = Pick<Propose, "action" | "reason" | "facts" | "background">;

export function readProposal(
  values: Values,
  { records, background }: AccountOnOffer,
): Proposal | { errors: Record<string, string> } {
  const { kind, amount: typed, prorate, reason = "" } = values;
  const record = records.find(({ id }) => id === values.record);
  const most = record?.allows.find(({ type }) => type === kind);
  if (!record || !most) {
    const possible = record?.allows.map((action) => kindOf(action).choice) ?? [];
    return {
      errors: {
        record: `That cannot be done on this one.${possible.length > 0 ? ` What can: ${possible.join("; ")}.` : ""}`,
      },
    };
  }

  const cap = amountOf(most);
  const proposal = { action: most, reason, facts: [record.fact], background };
  if (!cap)
    return typed || prorate
      ? { errors: { [typed ? "amount" : "prorate"]: "A cancellation takes no amount." } }
      : proposal;
  if (typed && prorate) return { errors: { amount: "Give an amount or tick the unused days, not both." } };
  if (prorate && !record.unused) return { errors: { prorate: "This one has no unused days." } };
  if (!typed && !prorate)
    return most.type === "credit" ? { errors: { amount: "Give the credit's amount." } } : proposal;

  const unused = prorate ? record.unused : undefined;
  const amount = unused?.amount ?? typedMoney(typed ?? "", cap.currency);
  if ("fault" in amount) return { errors: { amount: amount.fault } };
  if (amount.minor <= 0 || amount.minor > cap.minor)
    return { errors: { amount: `Give an amount above zero, up to ${formatMoney(cap)}.` } };
  return {
    ...proposal,
    action: withAmount(most, amount.minor),
    facts: [record.fact, ...(unused ? [unused.working] : [])],
  };
}
