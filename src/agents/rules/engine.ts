import { accountChoice } from "../../ticket/customer.ts";
import { AskHumanInput, askHuman } from "../../tools/ask-human.ts";
import { searchKb } from "../../tools/search-kb.ts";
import { callsTo } from "../conversation.ts";
import { type Engine, type Investigating, NO_CHARGE, type Reply, type TurnInput } from "../engine.ts";
import { investigateByRules } from "./investigate.ts";
import { replanByRules } from "./plan.ts";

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
  if (situation.role === "triage") return final(replanByRules(situation));

  const { task, specialist, team } = situation;
  const mayCall = (tool: string): boolean =>
    request.tool_choice?.type !== "none" && callsTo(tool, request).length === 0;
  const maySearch = mayCall(searchKb.name);
  const move = investigateByRules({ task, kb: specialist.kb, library: team.library, observations, maySearch });
  if ("searches" in move)
    return calls(
      searchKb.name,
      move.searches.map((query) => ({ query })),
    );

  const question = move.report.verdict !== "out_of_scope" && mayCall(askHuman.name) && whichAccount(situation);
  return question ? calls(askHuman.name, [question]) : final(move.report);
}

/** The one question that needs no judgement to ask. */
function whichAccount({ specialist, customer }: Investigating): object | undefined {
  const matters = specialist.mayAskPeople && specialist.tools.some(({ needsCustomer }) => needsCustomer);
  if (!matters || customer?.status !== "several") return undefined;

  const choices = [...customer.candidates.map(accountChoice), "None of these"];
  return AskHumanInput.safeParse({ question: "Which account is this ticket about?", choices }).data;
}

function calls(name: string, inputs: readonly object[]): Reply {
  return {
    stopReason: "tool_use",
    content: inputs.map((input, i) => ({ type: "tool_use", id: `${name}_${i}`, name, input })),
  };
}

function final(output: object): Reply {
  return { stopReason: "end_turn", content: [{ type: "text", text: JSON.stringify(output) }] };
}
