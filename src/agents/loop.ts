import type Anthropic from "@anthropic-ai/sdk";
import type { Log } from "../common/log.ts";
import { counted } from "../common/words.ts";
import type { EngineName } from "../ticket/facts/index.ts";
import type { RunResult } from "../ticket/runs/index.ts";
import { append, type Conversation, nextRequest, withModel } from "./conversation.ts";
import { agentOf, type Caller, type Engine, type Rejection, type Reply, type Situation } from "./engines/engine.ts";
import { type Meter, ModelOutage, withoutCheckpoints } from "./meter.ts";
import type { ModelChoice } from "./team.ts";

/** How a run can end without its role's own result. */
type Stopped = RunResult & { kind: "failed" | "over_budget" };

export type Verdict<Result = RunResult> =
  | { outcome: Result }
  /** `lastResort` is the outcome when it cannot be sent back again. Without one the run fails. */
  | { fault: string; mayBeShown?: true; lastResort?: Result | undefined };

/** Runs another role inside this run, on its budget. That conversation is not saved, so it must be short. */
export type Consult = <Result extends Outcome>(role: Role<Result>) => Promise<Result | Stopped>;

interface Outcome {
  kind: string;
}

/** What differs between triage, a specialist, a reviewer, a relay, the composer and the checker. */
export interface Role<Result = RunResult> {
  situation: Situation;
  /** The result, when code already knows it and no call is needed. */
  knownResult?: Result | undefined;
  /** The result to use when the model fails, or the budget stops it. */
  whenStopped?(): Promise<Result>;
  maxSendBacks: number;
  /** The model that takes the conversation over when its first one is sent back. */
  strongerModel?: ModelChoice | undefined;
  begin(engine: EngineName): Promise<Conversation>;
  /** Appends one message with a result for every call, or parks the run until they can all be given. */
  useTools(conversation: Conversation, calls: readonly Anthropic.ToolUseBlockParam[]): Promise<Conversation | Result>;
  /** Appends what other agents have sent, if anything. */
  collectMessages?(conversation: Conversation): Promise<Conversation | undefined>;
  judge(output: unknown, conversation: Conversation, consult: Consult): Verdict<Result> | Promise<Verdict<Result>>;
}

export interface RunContext {
  /** Claude is absent when this process has no API key. */
  engines: { rules: Engine; claude?: Engine };
  engine: EngineName;
  caller: Caller;
  meter: Meter;
  checkpoint: Conversation | undefined;
  /** Whether another ticket has lately been refused in the same way. */
  isRepeated(rejection: Rejection): Promise<boolean>;
  signal: AbortSignal;
  log: Log;
}

/** The conversation is saved after each model call, so a crash repeats at most the call in flight. */
export async function runAgent<Result extends Outcome>(
  role: Role<Result>,
  context: RunContext,
): Promise<Result | Stopped> {
  if (role.knownResult) return role.knownResult;
  let conversation = context.checkpoint ?? (await role.begin(context.engine));
  for (;;) {
    const step = await takeStep(role, conversation, context);
    if ("kind" in step)
      return ((step.kind === "failed" || step.kind === "over_budget") && role.whenStopped?.()) || step;
    conversation = step;
  }
}

async function takeStep<Result extends Outcome>(
  role: Role<Result>,
  conversation: Conversation,
  context: RunContext,
): Promise<Conversation | Result | Stopped> {
  const last = conversation.request.messages.at(-1);
  const reply = last?.role === "assistant" && typeof last.content !== "string" ? last.content : undefined;
  const calls = reply?.filter((block) => block.type === "tool_use") ?? [];
  if (calls.length > 0) return role.useTools(conversation, calls);

  // Only between turns. A report written before an answer came is written again with it.
  const informed = conversation.turns < conversation.maxTurns && (await role.collectMessages?.(conversation));
  return informed || (reply ? judge(role, conversation, reply, context) : askEngine(role, conversation, context));
}

async function askEngine(
  role: Pick<Role, "situation">,
  conversation: Conversation,
  context: RunContext,
): Promise<Conversation | Stopped> {
  const { turns, maxTurns, observations } = conversation;
  if (turns >= maxTurns) return failed(`it used its ${counted(maxTurns, "turn")} without finishing.`);
  const engine = context.engines[conversation.engine];
  if (!engine) throw new ModelOutage("the ticket needs Claude, and ANTHROPIC_API_KEY is not set.", { lasting: true });

  const { meter, caller, signal, log } = context;
  signal.throwIfAborted();
  const request = nextRequest(conversation);
  // Lookups can be made again for nothing. A complaint may have taken a call to the checker, so it is saved.
  const endsWithWords = turns > 0 && typeof request.messages.at(-1)?.content === "string";
  const reservation = await meter.reserve(engine.quote(request), endsWithWords ? conversation : undefined);
  if (reservation.kind === "over_budget") return reservation;

  const turn = await engine.nextTurn({ request, situation: role.situation, observations, caller, signal });
  if (turn.kind === "replied") {
    const next = receive({ ...conversation, turns: turns + 1 }, turn.reply);
    await reservation.settle(turn.charge, "kind" in next ? undefined : next);
    return next;
  }

  if (turn.charge) await reservation.settle(turn.charge);
  if (turn.kind === "unavailable") throw new ModelOutage(turn.reason, turn);
  if (turn.rejection && (await context.isRepeated(turn.rejection))) {
    const { kind: topic, cause } = turn.rejection;
    throw new ModelOutage(`Anthropic has refused several tickets alike (${cause})`, { lasting: true, topic });
  }
  log.error(`A model call failed: ${turn.reason}`);
  return { kind: "failed", reason: turn.reason, outside: true };
}

/** Only a finished reply enters the history. Any other may hold half a tool call. */
function receive(conversation: Conversation, { stopReason, content }: Reply): Conversation | Stopped {
  const { request, retried } = conversation;
  const onceMore = (next: Conversation, reason: string): Conversation | Stopped =>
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

async function judge<Result extends Outcome>(
  role: Role<Result>,
  conversation: Conversation,
  content: Reply["content"],
  context: RunContext,
): Promise<Conversation | Result | Stopped> {
  const consult: Consult = (other) => {
    const meter = withoutCheckpoints(context.meter, agentOf(other.situation));
    return runAgent(other, { ...context, meter, checkpoint: undefined });
  };
  const output = jsonIn(content.findLast((block) => block.type === "text")?.text ?? "");
  const garbled = output === undefined && conversation.request.output_config?.format;
  const verdict: Verdict<Result> = garbled
    ? { fault: "It is not valid JSON." }
    : await role.judge(output, conversation, consult);
  if ("outcome" in verdict) return verdict.outcome;

  const complaint = `That was not accepted. ${verdict.fault} Send it again, whole and corrected.`.toWellFormed();
  const { strongerModel, maxSendBacks } = role;
  const { sentBack, request } = conversation;
  if (strongerModel && strongerModel.model !== request.model)
    return append(withModel(conversation, strongerModel), { role: "user", content: complaint });
  if (sentBack < maxSendBacks)
    return append({ ...conversation, sentBack: sentBack + 1 }, { role: "user", content: complaint });

  // Most faults can quote an invention, so they stay in the checkpoint and off the card.
  const why = verdict.mayBeShown ? ` ${verdict.fault}` : "";
  return verdict.lastResort ?? failed(`its answer failed Backline's checks ${counted(sentBack + 1, "time")}.${why}`);
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function failed(reason: string): Stopped {
  return { kind: "failed", reason };
}
