import type { Changes } from "../changes.ts";
import { Refusal } from "../refusal.ts";
import type { Reply, Request } from "../server.ts";
import type { Call, Failure } from "../types.ts";
import { type Answer, type Arguments, argumentsFromForm, argumentsFromJson } from "./arguments.ts";
import type { Method } from "./methods.ts";

type WebApiOptions = {
  methods: ReadonlyMap<string, Method>;
  tokens: Record<Method["token"], string>;
  scopes: readonly string[];
  changes: Changes;
};
type Outcome = Answer & { ok: boolean; error?: string };

/** What every method shares: tokens, scopes, planned failures and the record of calls. */
export class WebApi {
  readonly calls: Call[] = [];
  readonly #failures = new Map<string, Failure[]>();
  readonly #options: WebApiOptions;

  constructor(options: WebApiOptions) {
    this.#options = options;
  }

  failNext(method: string, failure: Failure): void {
    if (!this.#options.methods.has(method)) throw new Error(`The local Slack has no method ${method} to fail.`);
    this.#failures.set(method, [...(this.#failures.get(method) ?? []), failure]);
  }

  answer(method: string, request: Request): Reply {
    const sent = argumentsOf(request);
    const { token: tokenArgument, ...args } = sent ?? {};
    const token = request.headers.authorization?.replace(/^Bearer ?/, "") || tokenArgument;
    const failure = this.#failures.get(method)?.shift();

    if (failure && "status" in failure) {
      const body = { ok: false, error: failure.status === 429 ? "ratelimited" : `http_${failure.status}` };
      this.#record(method, args, body);
      // Slack never sends a 429 without Retry-After, and its client depends on that.
      const retryAfter = failure.retryAfter ?? (failure.status === 429 ? 1 : undefined);
      return {
        status: failure.status,
        body,
        headers: retryAfter === undefined ? {} : { "retry-after": `${retryAfter}` },
      };
    }

    const plannedError = failure && "error" in failure ? failure.error : undefined;
    const error = sent ? plannedError : "invalid_json";
    const outcome = error ? { ok: false, error } : this.#run(method, token, args);
    this.#record(method, args, outcome);
    if (failure && "dropAfterAccepting" in failure) return "hang up";

    const { tokens, scopes } = this.#options;
    return { status: 200, body: outcome, headers: token === tokens.bot ? { "x-oauth-scopes": scopes.join(",") } : {} };
  }

  #run(name: string, token: unknown, args: Arguments): Outcome {
    const { methods, tokens, scopes } = this.#options;
    const method = methods.get(name);
    if (!method) return { ok: false, error: "unknown_method", req_method: name };
    if (!token) return { ok: false, error: "not_authed" };
    if (token !== tokens.bot && token !== tokens.app) return { ok: false, error: "invalid_auth" };
    if (token !== tokens[method.token]) return { ok: false, error: "not_allowed_token_type" };
    if (method.scope && !scopes.includes(method.scope)) {
      return { ok: false, error: "missing_scope", needed: method.scope, provided: scopes.join(",") };
    }

    try {
      return { ok: true, ...method.run(args) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { code, details } = error;
      return { ok: false, error: code, ...(details.length > 0 && { response_metadata: { messages: details } }) };
    }
  }

  #record(method: string, args: Arguments, { ok, error }: Outcome): void {
    this.calls.push({ method, args, ok, ...(error && { error }) });
    this.#options.changes.announce();
  }
}

function argumentsOf({ url, headers, body }: Request): Arguments | undefined {
  if (headers["content-type"]?.startsWith("application/json")) return argumentsFromJson(body || "{}");
  return argumentsFromForm(body || url.search);
}
