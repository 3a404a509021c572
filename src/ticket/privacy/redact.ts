import type { Decide } from "../commands.ts";
import type { Decision } from "../escalations/index.ts";
import { findEscalation } from "../lookups.ts";
import type { Plan } from "../plans/index.ts";
import { ERASED, type Ticket } from "../state.ts";
import { storable } from "./masking.ts";

type Redact = (text: string) => string;

/** The decision, with all that a person typed into its form passed through `redact`. Only the fields named here are copied. */
export function redactDecision(decision: Decision, redact: Redact): Decision {
  switch (decision.type) {
    case "answer":
      return { type: "answer", text: redact(decision.text) };
    case "approve":
      return {
        type: "approve",
        amounts: decision.amounts,
        ...(decision.unticked && { unticked: decision.unticked }),
        ...(decision.reason && { reason: redact(decision.reason) }),
      };
    case "reject":
      return { type: "reject", reason: redact(decision.reason) };
    case "choose":
      return { type: "choose", side: decision.side };
    case "grant":
      return { type: "grant", amount: decision.amount };
    case "take_over":
      return { type: "take_over" };
    case "resolve": {
      const { text, article } = decision;
      const saved = article && { article: { specialist: article.specialist, title: redact(article.title) } };
      return { type: "resolve", text: redact(text), ...saved };
    }
    case "redirect":
      return { type: "redirect", specialist: decision.specialist, hint: redact(decision.hint) };
  }
}

export function redactPlan(plan: Plan, redact: Redact): Plan {
  const tasks = plan.tasks.map((task) => ({ ...task, prompt: redact(task.prompt) }));
  return { ...plan, goal: plan.goal && redact(plan.goal), tasks };
}

export function storableDecision(ticket: Ticket, { escalationId, decision }: Decide): Decide["decision"] {
  if (ticket.erased)
    return decision.type === "resolve" ? { type: "resolve", text: ERASED } : redactDecision(decision, () => ERASED);
  const escalation = findEscalation(ticket, escalationId);
  // A choice was picked and not typed, and must still match its question.
  const picked = escalation?.kind === "question" && escalation.choices.length > 0;
  return picked ? decision : redactDecision(decision, storable);
}
