import type { Decision } from "./escalation.ts";
import type { Plan } from "./plan.ts";

type Reword = (text: string) => string;

/** The decision, with all that a person typed into its form passed through `reword`. It copies nothing unlisted. */
export function rewordDecision(decision: Decision, reword: Reword): Decision {
  switch (decision.type) {
    case "answer":
      return { type: "answer", text: reword(decision.text) };
    case "approve":
      return { type: "approve", amounts: decision.amounts };
    case "reject":
      return { type: "reject", reason: reword(decision.reason) };
    case "choose":
      return { type: "choose", side: decision.side };
    case "grant":
      return { type: "grant", amount: decision.amount };
    case "take_over":
      return { type: "take_over" };
    case "resolve": {
      const { text, article } = decision;
      const saved = article && { article: { specialist: article.specialist, title: reword(article.title) } };
      return { type: "resolve", text: reword(text), ...saved };
    }
    case "redirect":
      return { type: "redirect", specialist: decision.specialist, hint: reword(decision.hint) };
  }
}

export function rewordPlan(plan: Plan, reword: Reword): Plan {
  const tasks = plan.tasks.map((task) => ({ ...task, prompt: reword(task.prompt) }));
  return { ...plan, goal: plan.goal && reword(plan.goal), tasks };
}
