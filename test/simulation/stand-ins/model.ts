import { type Engine, NO_CHARGE, type Reply, type TurnInput } from "../../../src/agents/engines/engine.ts";
import { caseOf } from "../cases.ts";
import type { Send } from "../network.ts";
import type { World } from "../world.ts";

const WORST_CASE_MICRO_USD = 50_000;
/** More than a ticket may make without a grant. */
const ENDLESS_LOOKUPS = 16;

export type Model = ReturnType<typeof createModel>;

/** Says only whether it wants another lookup. What a run concludes is in roles.ts. */
function replyTo({ caller, request, situation }: TurnInput): Reply {
  const wanted = caseOf(caller.ticket).story === "endless" && situation.role === "specialist" ? ENDLESS_LOOKUPS : 0;
  return request.messages.length / 2 < wanted
    ? { stopReason: "tool_use", content: [{ type: "tool_use", id: "lookup", name: "lookup", input: {} }] }
    : { stopReason: "end_turn", content: [{ type: "text", text: "{}" }] };
}

/** The model's maker, who bills every call that arrives, whether or not its answer gets back. */
export function createModel({ random, trace, count }: World) {
  const bill: { caseNumber: number; day: string; microUsd: number }[] = [];

  function serve(input: TurnInput) {
    const [caseNumber, microUsd] = [caseOf(input.caller.ticket).number, random.between(2_000, WORST_CASE_MICRO_USD)];
    bill.push({ caseNumber, day: new Date().toISOString().slice(0, 10), microUsd });
    count("model calls");
    trace(`model case ${caseNumber} ${microUsd}`);
    return { kind: "replied", reply: replyTo(input), charge: { ...NO_CHARGE, microUsd } } as const;
  }

  return {
    bill,
    connect: (send: Send): Record<"claude" | "rules", Engine> => ({
      claude: {
        quote: ({ model }) => ({ engine: "claude", model, microUsd: WORST_CASE_MICRO_USD, priced: true }),
        nextTurn: (input) =>
          send("model", () => serve(input)).catch(() => ({ kind: "unavailable", reason: "Claude did not answer" })),
      },
      rules: {
        quote: ({ model }) => ({ engine: "rules", model, microUsd: 0, priced: true }),
        nextTurn: async (input) => ({ kind: "replied", reply: replyTo(input), charge: NO_CHARGE }),
      },
    }),
  };
}
