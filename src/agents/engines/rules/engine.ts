import { accountChoice } from "../../../ticket/intake/index.ts";
import { AskHumanInput, askHuman } from "../../../tools/ask-human.ts";
import { answerAgent, submitReview } from "../../../tools/coordination.ts";
import { callsTo } from "../../conversation.ts";
import { type Engine, type Investigating, NO_CHARGE, type Reply, type TurnInput } from "../engine.ts";
import { investigateByRules } from "./investigate.ts";
import { reviewByRules } from "./review.ts";

/** No model. It takes the same turns as Claude would, through the same tools and checks, and spends nothing. */
export const rulesEngine: Engine = {
  quote: ({ model }) => ({ engine: "rules", model, microUsd: 0, priced: true }),
  async nextTurn(input) {
    const reply = replyTo(input);
    const tokens = { inputTokens: estimateTokens(input.request), outputTokens: estimateTokens(reply.content) };
    return { kind: "replied", reply, charge: { ...NO_CHARGE, ...tokens, estimated: true } };
  },
};

function estimateTokens(sent: object): number {
  return Math.ceil(JSON.stringify(sent).length / 4);
}

function replyTo({ request, situation, observations }: TurnInput): Reply {
  if (situation.role === "planner") return final({ tasks: situation.tasks });
  if (situation.role === "reviewer") return call(submitReview.name, reviewByRules(situation));
  if (situation.role !== "specialist") throw new Error(`The rules engine has no ${situation.role}.`);

  const report = investigateByRules(situation, observations);
  if (situation.answers) return call(answerAgent.name, { citations: report.citations, request_id: situation.answers });
  const mayAsk =
    request.tools?.some((tool) => "name" in tool && tool.name === askHuman.name) &&
    request.tool_choice?.type !== "none" &&
    callsTo(askHuman.name, request).length === 0;
  const question = mayAsk && report.verdict !== "out_of_scope" && whichAccount(situation);
  return question ? call(askHuman.name, question) : final(report);
}

function call(name: string, input: object): Reply {
  return { stopReason: "tool_use", content: [{ type: "tool_use", id: `rules_${name}`, name, input }] };
}

/** The one question that needs no judgement to ask. */
function whichAccount({ specialist, customer }: Investigating): object | undefined {
  const matters = specialist.mayAskPeople && specialist.tools.some(({ needsCustomer }) => needsCustomer);
  if (!matters || customer?.status !== "several") return undefined;
  // A name or a domain is too weak a clue to hold up an answer that could move no money.
  if (customer.guessedFrom && !specialist.tools.some(({ proposes }) => proposes)) return undefined;

  const choices = [...customer.candidates.map(accountChoice), "None of these"];
  return AskHumanInput.safeParse({ question: "Which account is this ticket about?", choices }).data;
}

function final(output: object): Reply {
  return { stopReason: "end_turn", content: [{ type: "text", text: JSON.stringify(output) }] };
}
