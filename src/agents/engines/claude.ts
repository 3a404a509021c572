import type Anthropic from "@anthropic-ai/sdk";
import { APIConnectionError, APIError, APIUserAbortError } from "@anthropic-ai/sdk";
import { errorCode } from "../../common/errors.ts";
import type { Prices } from "../../ticket/budget/index.ts";
import { agentOf, type Engine, NO_CHARGE, type Turn } from "./engine.ts";
import { fileRefusalIn } from "./file-refusal.ts";
import { chargeFor, worstCaseMicroUsd } from "./prices.ts";

/** Long enough for a model that thinks at length, and shorter than the five minutes that Node waits for a response. */
const CALL_TIMEOUT_MS = 240_000;
/** The request never left this machine, so it cannot have been billed. */
const NEVER_SENT = new Set(["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN"]);

/** Names who a request is for, so that a gateway at ANTHROPIC_BASE_URL can tell them apart. */
export const AGENT_HEADER = "x-backline-agent";

const OPERATOR_FAULTS: Record<number, string> = {
  401: "Anthropic refused the API key. Check ANTHROPIC_API_KEY.",
  402: "the Anthropic account needs payment.",
  403: "the Anthropic API key may not use this model.",
  404: "Anthropic does not know this model. Check its name in the settings.",
};

export function claudeEngine(client: Anthropic, prices: Prices): Engine {
  return {
    quote: (request) => ({
      engine: "claude",
      model: request.model,
      microUsd: worstCaseMicroUsd(prices, request),
      priced: prices.has(request.model),
    }),
    async nextTurn({ request, situation, signal }) {
      const headers = { [AGENT_HEADER]: agentOf(situation) };
      try {
        // The queue retries, so that every attempt is metered and no worker sleeps through a retry-after.
        const message = await client.messages.create(request, {
          signal,
          headers,
          maxRetries: 0,
          timeout: CALL_TIMEOUT_MS,
        });
        const charge = chargeFor(prices, request, message.usage);
        const free = message.stop_reason === "refusal" && message.content.length === 0;
        return {
          kind: "replied",
          reply: { stopReason: message.stop_reason ?? "none", content: message.content },
          charge: free ? { ...charge, microUsd: 0 } : charge,
        };
      } catch (error) {
        if (!(error instanceof APIError) || error instanceof APIUserAbortError) throw error;
        return turnForError(error);
      }
    },
  };
}

/** Reasons name only statuses and codes, because the API's own message can quote the ticket. */
function turnForError(error: APIError): Turn {
  const { status, headers } = error;
  if (error instanceof APIConnectionError || status === undefined) {
    const charge = NEVER_SENT.has(errorCode(error) ?? "") ? NO_CHARGE : undefined;
    return { kind: "unavailable", reason: "Claude could not be reached", charge };
  }
  if (error.errorCode?.endsWith("spend_limit_reached")) {
    return {
      kind: "unavailable",
      lasting: true,
      reason: "the Anthropic account has reached its spend limit.",
      charge: NO_CHARGE,
    };
  }
  if (status >= 500 || [408, 409, 429].includes(status)) {
    const seconds = Number(headers?.get("retry-after"));
    const retryAfterMs = seconds > 0 ? seconds * 1_000 : undefined;
    return {
      kind: "unavailable",
      reason: `Claude was unavailable with HTTP ${status}`,
      retryAfterMs,
      charge: NO_CHARGE,
    };
  }
  const fault = OPERATOR_FAULTS[status];
  if (fault) return { kind: "unavailable", lasting: true, reason: fault, charge: NO_CHARGE };

  const detail = [`HTTP ${status}`, error.errorCode ?? error.type, error.requestID].filter(Boolean).join(", ");
  const reason =
    status === 413 ? "the ticket is too large for the model." : `Anthropic refused the request (${detail}).`;
  return { kind: "failed", reason, charge: NO_CHARGE, file: fileRefusalIn(error) };
}
