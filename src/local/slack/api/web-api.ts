import type { Changes } from "../changes.ts";
import { Refusal } from "../refusal.ts";
import type { Reply, Request } from "../server.ts";
import type { Call } from "../types.ts";
import { type Answer, type Arguments, argumentsFromForm, argumentsFromJson } from "./arguments.ts";
import type { Method } from "./methods.ts";

type WebApiOptions = {
  methods: ReadonlyMap<string, Method>;
  tokens: Record<Method["token"], string>;
  scopes: readonly string[];
  changes: Changes;
};
type Outcome = Answer & { ok: boolean; error?: string };

/** What every method shares: tokens, scopes and the record of calls. */
export class WebApi {
  readonly calls: Call[] = [];
  readonly #options: WebApiOptions;

  constructor(options: WebApiOptions) {
    this.#options = options;
  }

  answer(method: string, request: Request): Reply {
    const sent = argumentsOf(request);
    const { token: tokenArgument, ...args } = sent ?? {};
    const token = request.headers.authorization?.replace(/^Bearer ?/, "") || tokenArgument;
    const outcome = sent ? this.#run(method, token, args) : { ok: false, error: "invalid_json" };
    this.#record(method, args, outcome);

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
    const required = typeof method.scope === "function" ? method.scope(args) : (method.scope ?? []);
    const needed = [required].flat().find((scope) => !scopes.includes(scope));
    if (needed) return { ok: false, error: "missing_scope", needed, provided: scopes.join(",") };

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
