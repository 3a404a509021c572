import { searchKb } from "../../tools/search-kb.ts";
import { type Engine, NO_CHARGE, type Reply, type TurnInput } from "../engine.ts";
import type { Team } from "../team.ts";
import { investigateByRules } from "./investigate.ts";
import { planByRules } from "./plan.ts";

/** No model. It takes the same turns as Claude would, through the same tools and checks, and spends nothing. */
export function rulesEngine(team: Team): Engine {
  return {
    quote: ({ model }) => ({ engine: "rules", model, microUsd: 0, priced: true }),
    async nextTurn(input) {
      const reply = replyTo(input, team);
      const tokens = { inputTokens: estimateTokens(input.request), outputTokens: estimateTokens(reply.content) };
      return { kind: "replied", reply, charge: { ...NO_CHARGE, ...tokens, estimated: true } };
    },
  };
}

function estimateTokens(sent: object): number {
  return Math.ceil(JSON.stringify(sent).length / 4);
}

function replyTo({ request, situation, observations }: TurnInput, team: Team): Reply {
  if (situation.role === "triage") return final(planByRules(situation.ticket, team));

  const { task, specialist } = situation;
  const maySearch = request.messages.length === 1 && request.tool_choice?.type !== "none";
  const move = investigateByRules({ task, kb: specialist.kb, library: team.library, observations, maySearch });
  if ("report" in move) return final(move.report);

  return {
    stopReason: "tool_use",
    content: move.searches.map((query, i) => ({
      type: "tool_use",
      id: `search_${i}`,
      name: searchKb.name,
      input: { query },
    })),
  };
}

function final(output: object): Reply {
  return { stopReason: "end_turn", content: [{ type: "text", text: JSON.stringify(output) }] };
}
