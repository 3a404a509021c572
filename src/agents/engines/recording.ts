import { createHash } from "node:crypto";
import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import { agentOf, type Engine, NO_CHARGE, type TurnInput } from "./engine.ts";

/** One model call, as a line of a recording. */
export const RecordedCall = z.object({
  /** The ticket, mode, task and agent that made it, and its place among that agent's calls. */
  call: z.string(),
  /** A digest of the request, which tells whether the same was asked when it is replayed. */
  request: z.string(),
  stopReason: z.string(),
  content: z.array(
    z.custom<Anthropic.ContentBlockParam>((block) => z.looseObject({ type: z.string() }).safeParse(block).success),
  ),
  charge: z.object({
    inputTokens: z.int(),
    outputTokens: z.int(),
    cacheReadTokens: z.int(),
    cacheWriteTokens: z.int(),
    microUsd: z.int(),
    warmMicroUsd: z.int(),
    estimated: z.boolean(),
  }),
});
export type RecordedCall = z.infer<typeof RecordedCall>;

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}

/** A call is named by who made it and not by its words, so a recording still plays after a prompt or an article changes. */
function callNamer(): (input: TurnInput) => string {
  const made = new Map<string, number>();
  return ({ caller: { ticket, taskId }, situation }) => {
    const mode = ticket.onSmallModel ? `${ticket.mode}_small` : ticket.mode;
    const who = [ticket.name ?? digest(ticket.text), mode, taskId, agentOf(situation)].join(" / ");
    made.set(who, (made.get(who) ?? 0) + 1);
    return `${who} / ${made.get(who)}`;
  };
}

/** Saves each reply. A call that met an outage is not saved, and its retry takes its place. */
export function recording(engine: Engine, save: (call: RecordedCall) => void): Engine {
  const nameOf = callNamer();
  return {
    quote: engine.quote,
    async nextTurn(input) {
      const turn = await engine.nextTurn(input);
      if (turn.kind === "replied")
        save({ call: nameOf(input), request: digest(input.request), ...turn.reply, charge: turn.charge });
      return turn;
    },
  };
}

/** Gives the recorded replies, and tells of each that was recorded for a different request. */
export function replaying(calls: readonly RecordedCall[], onChanged: (call: string) => void): Engine {
  const nameOf = callNamer();
  const byName = new Map(calls.map((recorded) => [recorded.call, recorded]));
  return {
    // Nothing is spent, so nothing needs reserving.
    quote: ({ model }) => ({ engine: "claude", model, microUsd: 0, priced: true }),
    async nextTurn(input) {
      const call = nameOf(input);
      const recorded = byName.get(call);
      if (!recorded) return { kind: "failed", reason: `the recording has no reply for ${call}.`, charge: NO_CHARGE };

      const { request, stopReason, content, charge } = recorded;
      if (request !== digest(input.request)) onChanged(call);
      return { kind: "replied", reply: { stopReason, content }, charge };
    },
  };
}
