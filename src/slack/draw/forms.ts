import type { InputBlock, ModalView } from "@slack/types";
import { capitalised, listed } from "../../common/words.ts";
import { describeAction } from "../../ticket/actions/index.ts";
import { usualGrant } from "../../ticket/budget/index.ts";
import type { Decision } from "../../ticket/escalations/index.ts";
import { actionsOf } from "../../ticket/plans/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import { escaped } from "../mrkdwn.ts";
import { repliesBlocks } from "./approval.ts";
import { APPROVE_FORM } from "./approve-form.ts";
import { blockquote, context, label, section } from "./blocks.ts";
import { askBlocks, evidenceBlocks } from "./escalation.ts";
import { type Form, type OpenDecision, REASON_LENGTH } from "./form.ts";
import { lineInput, numberInput, paragraphInput, radioInput, selectInput } from "./inputs.ts";
import { customerSuffix, type RenderContext } from "./render-context.ts";

export const DECISION_FORM = "decision";

const TICKET_LENGTH = 700;

const GRANTS = {
  ticketUsd: "More dollars for this ticket",
  dayUsd: "Dollars past today's limit, for this ticket only",
  calls: "More model calls",
  minutes: "More minutes of work",
  delegations: "More specialist tasks",
};

function choicesIn({ escalation }: OpenDecision): string[] {
  return escalation.kind === "question" ? escalation.choices : [];
}

export function approvalAtStake({ ticket }: Pick<OpenDecision, "ticket">): string | undefined {
  const proposed = actionsOf(ticket).flatMap(({ action, status }) =>
    status === "proposed" ? describeAction(action) : [],
  );
  return proposed.length > 0
    ? `This also withdraws what is proposed, which will not be done: ${escaped(proposed.join("; "))}.`
    : undefined;
}

export function articleInputs({ team }: Pick<Ticket, "team">, optional: boolean): InputBlock[] {
  const hint = "Backline will quote it to answer the same question, so leave out this customer's details.";
  return [
    selectInput({ name: "specialist", label: "Save it as an article for", hint, optional }, team.map(capitalised)),
    lineInput({
      name: "title",
      label: "The article's title",
      hint: "Name what it answers, as a customer would. It is found by its title and text.",
      optional,
    }),
  ];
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

  approve: APPROVE_FORM,
  reject: {
    verb: "Reject",
    inputs: () => [
      paragraphInput(
        { name: "reason", label: "Why?", hint: "Your team sees this in the thread. The customer does not." },
        REASON_LENGTH,
      ),
    ],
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
    inputs({ ticket, isApprover }) {
      const hint = "Your team sees this in the thread. Nothing is sent to the customer.";
      const resolution = paragraphInput({ name: "resolution", label: "How was it resolved?", hint });
      if (!isApprover) return [resolution];

      return [resolution, ...articleInputs(ticket, true)];
    },
    note: approvalAtStake,
    read({ resolution: text = "", specialist, title }, { ticket }) {
      if (specialist === undefined && !title) return { type: "resolve", text };
      if (specialist === undefined || !title) {
        const [missing, advice] = title
          ? ["specialist", "Choose whose article it is."]
          : ["title", "Give the article a title."];
        return { errors: { [missing]: advice } };
      }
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
    private_metadata: `${ticketId}:${escalation.id}:${ticket.position}:${type}`,
    title: label(`${form.verb} · ${refOf(ticketId)}`, 24),
    submit: label(form.verb),
    close: label("Cancel"),
    blocks: [
      ...askBlocks(rendering, escalation),
      ...repliesBlocks(ticket, escalation, "form"),
      ...form.inputs(open),
      ...(note ? [context(note)] : []),
      { type: "divider" },
      section(`*The ticket*${customerSuffix(ticket)}\n${blockquote(ticket.text)}`, TICKET_LENGTH),
      ...evidenceBlocks(rendering, escalation, "form"),
    ],
  };
}
