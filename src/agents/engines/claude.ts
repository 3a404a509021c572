import type Anthropic from "@anthropic-ai/sdk";
import { APIConnectionError, APIError, APIUserAbortError } from "@anthropic-ai/sdk";
import type { Prices } from "../../ticket/budget/index.ts";
import type { Request } from "../conversation.ts";
import { fetchTellingUnsent, NeverConnected } from "./connection.ts";
import { agentOf, type Engine, NO_CHARGE, type Turn } from "./engine.ts";
import { fileRefusalIn } from "./file-refusal.ts";
import { chargeFor, worstCaseMicroUsd } from "./prices.ts";
import { rejectionIn } from "./rejection.ts";

/** Long enough for a model that thinks at length, and shorter than the five minutes that Node waits for a response. */
const CALL_TIMEOUT_MS = 240_000;
/** OpenSSL's and Node's codes for a certificate or a protocol that will be refused again. */
const TLS_FAULT = /CERT|SSL|TLS|UNABLE_TO_/;
/** A spend limit that the customer set, and empty credit, are each a 400 with no code. Only the message tells. */
const SPENT_ACCOUNT = /^(?:You have reached your specified .*usage limits|Your credit balance is too low)/i;
/** Before any output, these categories cost nothing. One that is not known here counts as billed. */
const FREE_REFUSALS = new Set<string | null>([null, "cyber", "cryptanalysis", "general_harms"]);

/** Names who a request is for, so that a gateway at ANTHROPIC_BASE_URL can tell them apart. */
export const AGENT_HEADER = "x-backline-agent";

const OPERATOR_FAULTS: Record<number, string> = {
  401: "Anthropic refused the API key. Check ANTHROPIC_API_KEY.",
  402: "the Anthropic account needs payment.",
  403: "the Anthropic API key may not use this model.",
  404: "Anthropic does not know this model. Check its name in the settings.",
};

export function claudeEngine(anthropic: Anthropic, prices: Prices): Engine {
  const client = anthropic.withOptions({ fetch: fetchTellingUnsent });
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
        return {
          kind: "replied",
          reply: { stopReason: message.stop_reason ?? "none", content: message.content },
          charge: isFreeRefusal(message) ? { ...charge, microUsd: 0 } : charge,
        };
      } catch (error) {
        if (!(error instanceof APIError) || error instanceof APIUserAbortError) throw error;
        return turnForError(error, request);
      }
    },
  };
}

function isFreeRefusal({ stop_reason, stop_details, content }: Anthropic.Message): boolean {
  return stop_reason === "refusal" && content.length === 0 && FREE_REFUSALS.has(stop_details?.category ?? null);
}

function turnForUnsent({ code }: NeverConnected): Turn {
  const unsent = { kind: "unavailable", charge: NO_CHARGE } as const;
  if (!TLS_FAULT.test(code)) return { ...unsent, reason: "Claude could not be reached" };
  const advice = "Check ANTHROPIC_BASE_URL and the clock. Behind a proxy with its own CA, set NODE_EXTRA_CA_CERTS.";
  return { ...unsent, lasting: true, reason: `the TLS handshake with Anthropic failed (${code}). ${advice}` };
}

/** Reasons name only statuses and codes, because the API's own message can quote the ticket. */
function turnForError(error: APIError, request: Request): Turn {
  const { status, headers } = error;
  if (error.cause instanceof NeverConnected) return turnForUnsent(error.cause);
  if (error instanceof APIConnectionError || status === undefined)
    return { kind: "unavailable", reason: "Claude could not be reached" };
  if (error.errorCode?.endsWith("spend_limit_reached") || SPENT_ACCOUNT.test(error.apiMessage ?? "")) {
    return {
      kind: "unavailable",
      lasting: true,
      reason:
        "the Anthropic account has reached its spend limit, or has no credit left. See Billing in the Claude Console.",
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
  const rejection = status === 413 ? undefined : rejectionIn(error, request);
  return { kind: "failed", reason, charge: NO_CHARGE, file: fileRefusalIn(error), rejection };
}
