import type Anthropic from "@anthropic-ai/sdk";

export type ToolCall = { name: string; input: unknown; id?: string };
export type ReplyBlock = { type: "text"; text: string } | ({ type: "tool_use" } & ToolCall);

/** Each field given replaces the computed one. The others are left as they are. */
type UsageOverride = { usage?: Partial<Anthropic.Usage> };

export type MessageReply = UsageOverride & {
  kind: "message";
  stopReason: string;
  content: readonly ReplyBlock[];
  stopDetails?: Anthropic.RefusalStopDetails;
};

/** `retryAfter` is in seconds, as in the header. */
type ErrorDetails = { type?: string; errorCode?: string; retryAfter?: number; message?: string };
export type ErrorReply = UsageOverride & ErrorDetails & { kind: "error"; status: number };

export type Reply = MessageReply | ErrorReply | (UsageOverride & { kind: "drop" });

export function json(value: unknown): MessageReply {
  return text(JSON.stringify(value));
}

export function text(words: string): MessageReply {
  return stop("end_turn", words);
}

export function toolCalls(...calls: ToolCall[]): MessageReply {
  const blocks = calls.map((call): ReplyBlock => ({ type: "tool_use", ...call }));
  return stop("tool_use", blocks);
}

/** Spread with `stopDetails` for a refusal in another category. */
export function stop(stopReason: string, content: string | readonly ReplyBlock[] = []): MessageReply {
  return {
    kind: "message",
    stopReason,
    content: typeof content === "string" ? [{ type: "text", text: content }] : content,
    ...(stopReason === "refusal" && { stopDetails: { type: "refusal", category: "cyber", explanation: null } }),
  };
}

export function apiError(status: number, details: ErrorDetails = {}): ErrorReply {
  return { kind: "error", status, ...details };
}

export function dropConnection(): Reply {
  return { kind: "drop" };
}

/** How the API answers for an account that may spend no more. None of them has an error code. */
export const SPENT_ACCOUNT = {
  organization: apiError(400, {
    message: "You have reached your specified API usage limits. You will regain access on 2027-01-01 at 00:00 UTC.",
  }),
  workspace: apiError(400, {
    message:
      "You have reached your specified workspace API usage limits. You will regain access on 2027-01-01 at 00:00 UTC.",
  }),
  credit: apiError(400, {
    message:
      "Your credit balance is too low to access the Anthropic API. Please go to Plans & Billing to upgrade or purchase credits.",
  }),
};
