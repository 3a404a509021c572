import type { InputBlock, ModalView } from "@slack/types";
import { capitalised, listed } from "../../common/words.ts";
import {
  type Action,
  amountFault,
  formatMoney,
  isProposal,
  kindOf,
  type Money,
  money,
  type Tier,
  unitsOf,
} from "../../ticket/actions/index.ts";
import { usualGrant } from "../../ticket/budget/index.ts";
import type { Decision, Escalation } from "../../ticket/escalations/index.ts";
import { openEscalations } from "../../ticket/lookups.ts";
import type { Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import { blockquote, context, label, section } from "./blocks.ts";
import { askBlocks, evidenceBlocks } from "./escalation.ts";
import { lineInput, numberInput, paragraphInput, radioInput, selectInput } from "./inputs.ts";
import { customerSuffix, type RenderContext } from "./render-context.ts";

export const DECISION_FORM = "decision";

const TICKET_LENGTH = 700;

export interface OpenDecision {
  ticket: Ticket;
  escalation: Escalation;
  tiers: readonly Tier[];
}

/** By input name: what was typed, or the index of what was chosen. Absent when left empty. */
export type Values = Record<string, string | undefined>;
type Reading = Decision | { errors: Record<string, string> };

interface Form {
  verb: string;
  inputs(open: OpenDecision): InputBlock[];
  /** Something to know before submitting. */
  note?(open: OpenDecision): string | undefined;
  read(values: Values, open: OpenDecision): Reading;
}

const GRANTS = {
  ticketUsd: "More dollars for this ticket",
  dayUsd: "Dollars past today's limit, for this ticket only",
  calls: "More model calls",
  minutes: "More minutes of work",
  delegations: "More specialist tasks",
};

/** The actions that pay something out. Each gets an input, so that the approver can lower it. */
function paymentsIn({ escalation }: OpenDecision): { name: string; action: Action; noun: string; amount: Money }[] {
  const payments = (escalation.kind === "approval" ? escalation.actions : []).flatMap((action) => {
    const { amount } = kindOf(action);
    return amount ? [{ action, noun: amount.noun, amount: amount.of(action) }] : [];
  });
  return payments.map((payment, index) => ({ ...payment, name: `amount_${index + 1}` }));
}

function choicesIn({ escalation }: OpenDecision): string[] {
  return escalation.kind === "question" ? escalation.choices : [];
}

function approvalAtStake({ ticket }: OpenDecision): string | undefined {
  const waiting = openEscalations(ticket).some(({ kind }) => kind === "approval");
  return waiting ? "This also withdraws the approval that is waiting, so decide on that first." : undefined;
}

export const FORMS: Record<Decision["type"], Form> = {
  answer: {
    verb: "Answer",
    inputs(open) {
      const [field, choices] = [{ name: "answer", label: "Your answer" }, choicesIn(open)];
      return [choices.length > 0 ? radioInput(field, choices) : paragraphInput(field)];
    },
    read({ answer = "" }, open) {
      const choices = choicesIn(open);
      return { type: "answer", text: choices.length > 0 ? (choices[Number(answer)] ?? "") : answer };
    },
  },

  approve: {
    verb: "Approve",
    inputs: (open) =>
      paymentsIn(open).map(({ name, noun, amount, action: { target } }) => {
        const hint = `You can lower it, but not go above ${formatMoney(amount)}.`;
        return numberInput(
          { name, label: `${capitalised(noun)} on ${target}, in ${amount.currency.toUpperCase()}`, hint },
          String(unitsOf(amount)),
          true,
        );
      }),
    note({ ticket, escalation }) {
      if (!isProposal(escalation)) return "Backline makes this call once, and cannot undo it.";
      if (ticket.performs.length === 0)
        return "Backline can only read your billing, so a person must then do this there.";
      return escalation.actions.every(({ type }) => ticket.performs.includes(type))
        ? "Backline reads the account again, then carries this out at once."
        : "Backline cannot do this in your billing, so a person must then do it there.";
    },
    read(values, open) {
      const amounts: Record<string, number> = {};
      for (const { name, action, amount: proposed } of paymentsIn(open)) {
        const typed = Number(values[name]);
        const amount = money(typed, proposed.currency);
        const fault =
          amountFault(action, amount.minor) ?? (unitsOf(amount) === typed ? undefined : "That has too many decimals.");
        if (fault) return { errors: { [name]: fault } };
        amounts[action.target] = amount.minor;
      }
      return { type: "approve", amounts };
    },
  },

  reject: {
    verb: "Reject",
    inputs: () => [paragraphInput({ name: "reason", label: "Why?", hint: "Your team sees this in the thread." })],
    read: ({ reason = "" }) => ({ type: "reject", reason }),
  },

  choose: {
    verb: "Choose",
    inputs({ escalation }) {
      const sides = escalation.kind === "conflict" ? escalation.conflict.sides : [];
      const texts = sides.map(({ specialists, says }) => `${capitalised(listed(specialists))}: ${says}`);
      return [radioInput({ name: "side", label: "Which is right?" }, texts)];
    },
    read: ({ side }) => ({ type: "choose", side: Number(side) }),
  },

  grant: {
    verb: "Grant more",
    inputs({ ticket, escalation }) {
      if (escalation.kind !== "budget") return [];
      const decimals = escalation.cause !== "calls" && escalation.cause !== "delegations";
      return [
        numberInput(
          { name: "amount", label: GRANTS[escalation.cause] },
          String(usualGrant(ticket, escalation.cause)),
          decimals,
        ),
      ];
    },
    note: () => "Backline goes on from where it stopped.",
    read: ({ amount }) => ({ type: "grant", amount: Number(amount) }),
  },

  take_over: {
    verb: "Take over",
    inputs: () => [],
    note: (open) => approvalAtStake(open) ?? "The ticket becomes yours, and Backline stays out of it.",
    read: () => ({ type: "take_over" }),
  },

  resolve: {
    verb: "Resolve",
    inputs({ ticket, tiers }) {
      const hint = "Your team sees this in the thread. Nothing is sent to the customer.";
      const resolution = paragraphInput({ name: "resolution", label: "How was it resolved?", hint });
      if (tiers.length === 0) return [resolution];

      const saveHint = "Backline will quote it to answer the same question, so leave out this customer's details.";
      return [
        resolution,
        selectInput(
          { name: "specialist", label: "Save it as an article for", hint: saveHint, optional: true },
          ticket.team.map(capitalised),
        ),
        lineInput({
          name: "title",
          label: "The article's title",
          hint: "Name what it answers, as a customer would. It is found by its title and text.",
          optional: true,
        }),
      ];
    },
    note: approvalAtStake,
    read({ resolution: text = "", specialist, title }, { ticket }) {
      if (specialist === undefined) return { type: "resolve", text };
      if (!title) return { errors: { title: "Give the article a title." } };
      return { type: "resolve", text, article: { specialist: ticket.team[Number(specialist)] ?? "", title } };
    },
  },

  redirect: {
    verb: "Send",
    inputs: ({ ticket }) => [
      paragraphInput({ name: "hint", label: "Your hint", hint: "Where to look, or what was missed." }),
      selectInput({ name: "specialist", label: "Send it to" }, ticket.team.map(capitalised)),
    ],
    read: ({ specialist, hint = "" }, { ticket }) => ({
      type: "redirect",
      specialist: ticket.team[Number(specialist)] ?? "",
      hint,
    }),
  },
};

/** The decision comes first, and the ticket and the evidence after it. */
export function decisionForm(rendering: RenderContext, type: Decision["type"], open: OpenDecision): ModalView {
  const { ticketId, ticket } = rendering;
  const { escalation } = open;
  const form = FORMS[type];
  const note = form.note?.(open);
  return {
    type: "modal",
    callback_id: DECISION_FORM,
    private_metadata: `${ticketId}:${escalation.id}:${type}`,
    title: label(`${form.verb} · ${refOf(ticketId)}`, 24),
    submit: label(form.verb),
    close: label("Cancel"),
    blocks: [
      ...askBlocks(rendering, escalation),
      ...form.inputs(open),
      ...(note ? [context(note)] : []),
      { type: "divider" },
      section(`*The ticket*${customerSuffix(ticket)}\n${blockquote(ticket.text)}`, TICKET_LENGTH),
      ...evidenceBlocks(rendering, escalation, "form"),
    ],
  };
}
