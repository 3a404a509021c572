import type Anthropic from "@anthropic-ai/sdk";
import type { Log } from "../common/log.ts";
import { counted } from "../common/words.ts";
import type { EngineName } from "../ticket/facts/index.ts";
import type { RunResult } from "../ticket/runs/index.ts";
import { append, type Conversation, nextRequest } from "./conversation.ts";
import type { Engine, Reply, Situation } from "./engines/engine.ts";
import { type Meter, ModelOutage } from "./meter.ts";

export type Verdict = { outcome: RunResult } | { fault: string; mayBeShown?: true };

/** What differs between triage, a specialist, a reviewer and a relay. */
export interface Role {
  situation: Situation;
  /** The result, when code already knows it and no call is needed. */
  knownResult?: RunResult | undefined;
  maxSendBacks: number;
  begin(engine: EngineName): Promise<Conversation>;
  /** Appends one message with a result for every call, or parks the run until they can all be given. */
  useTools(
    conversation: Conversation,
    calls: readonly Anthropic.ToolUseBlockParam[],
  ): Promise<Conversation | RunResult>;
  /** Appends what other agents have sent, if anything. */
  collectMessages?(conversation: Conversation): Promise<Conversation | undefined>;
  judge(output: unknown, conversation: Conversation): Verdict | Promise<Verdict>;
}

export interface RunContext {
  /** Claude is absent when this process has no API key. */
  engines: { rules: Engine; claude?: Engine };
  engine: EngineName;
  meter: Meter;
  checkpoint: Conversation | undefined;
  signal: AbortSignal;
  log: Log;
}

/** The conversation is saved on either side of each model call, so a crash repeats at most the call in flight. */
export async function runAgent(role: Role, context: RunContext): Promise<RunResult> {
  if (role.knownResult) return role.knownResult;
  let conversation = context.checkpoint ?? (await role.begin(context.engine));
  for (;;) {
    const step = await takeStep(role, conversation, context);
    if ("kind" in step) return step;
    conversation = step;
  }
}

async function takeStep(
  role: Role,
  conversation: Conversation,
  context: RunContext,
): Promise<Conversation | RunResult> {
  const last = conversation.request.messages.at(-1);
  const reply = last?.role === "assistant" && typeof last.content !== "string" ? last.content : undefined;
  const calls = reply?.filter((block) => block.type === "tool_use") ?? [];
  if (calls.length > 0) return role.useTools(conversation, calls);

  // Only between turns. A report written before an answer came is written again with it.
  const informed = conversation.turns < conversation.maxTurns && (await role.collectMessages?.(conversation));
  return informed || (reply ? judge(role, conversation, reply) : askEngine(role, conversation, context));
}

async function askEngine(
  role: Role,
  conversation: Conversation,
  context: RunContext,
): Promise<Conversation | RunResult> {
  const { turns, maxTurns, observations } = conversation;
  if (turns >= maxTurns) return failed(`it used its ${counted(maxTurns, "turn")} without finishing.`);
  const engine = context.engines[conversation.engine];
  if (!engine) throw new ModelOutage("the ticket needs Claude, and ANTHROPIC_API_KEY is not set.", { lasting: true });

  const { meter, signal, log } = context;
  signal.throwIfAborted();
  const request = nextRequest(conversation);
  // Before the first turn there is nothing that could not be looked up again.
  const reservation = await meter.reserve(engine.quote(request), turns > 0 ? conversation : undefined);
  if (reservation.kind === "over_budget") return reservation;

  const turn = await engine.nextTurn({ request, situation: role.situation, observations, signal });
  if (turn.kind === "replied") {
    const next = receive({ ...conversation, turns: turns + 1 }, turn.reply);
    await reservation.settle(turn.charge, "kind" in next ? undefined : next);
    return next;
  }

  if (turn.charge) await reservation.settle(turn.charge);
  if (turn.kind === "unavailable") throw new ModelOutage(turn.reason, turn);
  log.error(`A model call failed: ${turn.reason}`);
  return { kind: "failed", reason: turn.reason, outside: true };
}

/** Only a finished reply enters the history. Any other may hold half a tool call. */
function receive(conversation: Conversation, { stopReason, content }: Reply): Conversation | RunResult {
  const { request, retried } = conversation;
  const onceMore = (next: Conversation, reason: string): Conversation | RunResult =>
    retried.includes(stopReason) ? failed(reason) : { ...next, retried: [...retried, stopReason] };

  switch (stopReason) {
    case "end_turn":
    case "tool_use": {
      const speaks = content.some((block) => block.type === "tool_use" || (block.type === "text" && block.text.trim()));
      if (!speaks) return onceMore(conversation, "the model's reply was empty, twice.");
      return append(conversation, { role: "assistant", content });
    }
    case "max_tokens": {
      const roomier = { ...conversation, request: { ...request, max_tokens: request.max_tokens * 2 } };
      return onceMore(roomier, "the model's reply was cut off, twice.");
    }
    case "schema_enforcement_failed":
      return onceMore(conversation, "the model could not keep to the report's format, twice.");
    case "refusal":
      return failed("the model declined to work on this ticket.");
    case "model_context_window_exceeded":
      return failed("the ticket and its evidence are more than the model can read.");
    default:
      // `pause_turn` and `stop_sequence` land here too: no request has server tools or stop sequences.
      return failed(`the model stopped unexpectedly (${stopReason}).`);
  }
}

async function judge(
  role: Role,
  conversation: Conversation,
  content: Reply["content"],
): Promise<Conversation | RunResult> {
  const output = jsonIn(content.findLast((block) => block.type === "text")?.text ?? "");
  const garbled = output === undefined && conversation.request.output_config?.format;
  const verdict: Verdict = garbled ? { fault: "It is not valid JSON." } : await role.judge(output, conversation);
  if ("outcome" in verdict) return verdict.outcome;

  const { sentBack } = conversation;
  if (sentBack >= role.maxSendBacks) {
    // Most faults can quote an invention, so they stay in the checkpoint and off the card.
    const why = verdict.mayBeShown ? ` ${verdict.fault}` : "";
    return failed(`its answer failed Backline's checks ${counted(sentBack + 1, "time")}.${why}`);
  }
  const complaint = `That was not accepted. ${verdict.fault} Send it again, whole and corrected.`.toWellFormed();
  return append({ ...conversation, sentBack: sentBack + 1 }, { role: "user", content: complaint });
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function failed(reason: string): RunResult {
  return { kind: "failed", reason };
}
