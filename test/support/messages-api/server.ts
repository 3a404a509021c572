import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import type Anthropic from "@anthropic-ai/sdk";
import { checkConversation } from "./conversation.ts";
import { checkMedia } from "./media.ts";
import { checkModelSupport, type Model, modelInfo, modelNamed, thinks } from "./models.ts";
import { checkBreakpoints, createPromptCache } from "./prompt-cache.ts";
import { Rejection, reject } from "./rejection.ts";
import { apiError, type Reply } from "./replies.ts";
import { parseJson, parseRequest, type Request } from "./request.ts";
import { constrained, send, sendError, sendMessage, toBlock, usageOf } from "./responses.ts";
import { checkStrictSchemas, checkTools } from "./schemas.ts";
import { createThinkingLedger } from "./thinking.ts";

/** The body exactly as the client sent it. */
export type MessagesRequest = Anthropic.MessageCreateParamsNonStreaming;
export type Script = (request: MessagesRequest) => Reply | Promise<Reply>;

export type MessagesApi = {
  readonly url: string;
  readonly apiKey: string;
  /** Every request that reached the script. */
  readonly requests: MessagesRequest[];
  /** Requests refused as invalid. An error that the script asked for is not one of them. */
  readonly rejected: { status: number; message: string }[];
  readonly usages: (Anthropic.Usage & { model: string })[];
  readonly scriptErrors: unknown[];
  /** Requests whose connection closed before they were answered. */
  readonly abandoned: MessagesRequest[];
  close(): Promise<void>;
};

const headersByRequest = new WeakMap<object, IncomingMessage["headers"]>();

/** The headers that a request came with. */
export function headersOf(request: MessagesRequest) {
  return headersByRequest.get(request) ?? {};
}

const API_KEY = "test-api-key";
const API_VERSION = "2026-10-21";
const MAX_BODY_BYTES = 32 * 1024 * 1024;

/** A Messages API that refuses what the real one refuses. `extraModels` follow the newest models' rules. */
export async function startMessagesApi(
  script: Script,
  { extraModels = [] }: { extraModels?: readonly string[] } = {},
): Promise<MessagesApi> {
  const log: Omit<MessagesApi, "url" | "apiKey" | "close"> = {
    requests: [],
    rejected: [],
    usages: [],
    scriptErrors: [],
    abandoned: [],
  };
  const promptCache = createPromptCache();
  const thinking = createThinkingLedger();

  function admit(body: unknown): { request: Request; model: Model } {
    const request = parseRequest(body);
    const model = modelNamed(request.model, extraModels);
    checkModelSupport(request, model);
    checkTools(request);
    checkStrictSchemas(request);
    checkConversation(request);
    checkMedia(request);
    checkBreakpoints(request);
    thinking.check(request, model);
    return { request, model };
  }

  async function play(body: MessagesRequest): Promise<Reply> {
    log.requests.push(body);
    try {
      return await script(body);
    } catch (error) {
      log.scriptErrors.push(error);
      return apiError(500, { message: `The script threw: ${String(error)}` });
    }
  }

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const received = await readText(incoming);
    const modelId = incoming.method === "GET" && /^\/v1\/models\/([^/?]+)/.exec(incoming.url ?? "")?.[1];
    if (modelId && incoming.headers.authorization === `Bearer ${API_KEY}`)
      return send(response, 200, "req_models", modelInfo(modelId, extraModels));
    checkEnvelope(incoming, received);
    const body = parseJson(received);
    const { request, model } = admit(body);
    headersByRequest.set(body as object, incoming.headers);
    const cacheUse = promptCache.lookUp(request, model);

    response.on("close", () => response.writableEnded || log.abandoned.push(body as MessagesRequest));
    const scripted = await play(body as MessagesRequest);
    if (scripted.kind === "drop") return void response.destroy();
    if (scripted.kind === "error") return sendError(response, scripted);
    // The client gave up waiting, so there is no reply whose usage it could have seen.
    if (response.destroyed) return;

    const reply = constrained(scripted, request);
    const content = reply.content.map(toBlock);
    if (content.length > 0 && thinks(request, model)) content.unshift(thinking.sign(request, content));
    const usage = { ...usageOf(request, content, cacheUse), ...reply.usage };
    cacheUse.commit();
    log.usages.push({ model: request.model, ...usage });
    sendMessage(response, reply, { model: request.model, content, usage });
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error: unknown) => {
      if (error instanceof Rejection) {
        log.rejected.push({ status: error.status, message: error.message });
        sendError(response, apiError(error.status, { message: error.message, errorCode: error.errorCode }));
      } else if (incoming.complete) {
        // Most likely the script returned something that is not a reply.
        log.scriptErrors.push(error);
        sendError(response, apiError(500, { message: String(error) }));
      }
    });
  });
  // Closing idle connections could race with a client's next request and fail a test at random.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");

  function close(): Promise<void> {
    return new Promise((closed) => server.close(() => closed()).closeAllConnections());
  }
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, apiKey: API_KEY, ...log, close };
}

function checkEnvelope({ method, url, headers }: IncomingMessage, body: string): void {
  if (headers.authorization !== `Bearer ${API_KEY}`) reject("Invalid bearer token", 401);
  if (method !== "POST" || url?.split("?")[0] !== "/v1/messages") reject(`Not found: ${method} ${url}`, 404);
  if (headers["anthropic-version"] !== API_VERSION) reject(`anthropic-version: must be ${API_VERSION}`);
  if (Buffer.byteLength(body) > MAX_BODY_BYTES) reject("Request exceeds the maximum allowed size", 413);
}
