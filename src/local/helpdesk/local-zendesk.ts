import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { LocalArticle } from "./articles.ts";
import { type HelpdeskProxy, type HelpdeskReply, type HelpdeskRequest, serveOnLoopback } from "./server.ts";
import { createTicketStore, type HelpdeskPeople } from "./tickets.ts";
import { answerApi, refusal } from "./zendesk-api.ts";

const TOKEN_SECONDS = 1_800;

const TokenRequest = z.object({
  grant_type: z.literal("client_credentials"),
  client_id: z.string(),
  client_secret: z.string(),
  scope: z.string(),
});

export interface LocalZendeskOptions {
  /** What its tickets' links start with. The default can belong to nobody. */
  site?: string;
  pageSize?: number;
  proxy?: HelpdeskProxy;
}

export interface LocalZendesk extends HelpdeskPeople {
  url: string;
  /** As a desk's `helpdesk` access, it puts this helpdesk in the place of the desk's own. */
  access: {
    standIn: { zendesk: string };
    zendesk: { clientId: string; clientSecret: string; apiUrl: string };
    mayWrite: true;
  };
  /** The help centre, which starts empty. Change it in place. */
  articles: LocalArticle[];
  expireTokens(): void;
  close(): Promise<void>;
}

/** As much of Zendesk as Backline calls, on loopback. It refuses what Zendesk is documented to refuse. */
export async function startLocalZendesk(options: LocalZendeskOptions = {}): Promise<LocalZendesk> {
  const { site = "https://sample.zendesk.example", pageSize = 100, proxy } = options;
  const client = { clientId: "backline", clientSecret: randomUUID() };
  const store = createTicketStore((id) => `${site}/agent/tickets/${id}`);
  const articles: LocalArticle[] = [];
  const tokens = new Map<string, { scopes: string[]; expiresAt: number }>();

  function issueToken(body: unknown): HelpdeskReply {
    const asked = TokenRequest.safeParse(body).data;
    if (!asked) return refusal(400, "invalid_request");
    if (asked.client_id !== client.clientId || asked.client_secret !== client.clientSecret)
      return refusal(401, "invalid_client");
    const token = randomUUID();
    // A mistyped scope still gets a token, which is then refused everything.
    tokens.set(`Bearer ${token}`, { scopes: asked.scope.split(" "), expiresAt: Date.now() + TOKEN_SECONDS * 1_000 });
    return { body: { access_token: token, token_type: "bearer", scope: asked.scope, expires_in: TOKEN_SECONDS } };
  }

  function answer(request: HelpdeskRequest): HelpdeskReply {
    const { method, url, headers, body } = request;
    if (method === "POST" && url.pathname === "/oauth/tokens") return issueToken(body);

    const token = tokens.get(headers.authorization ?? "");
    if (!token || token.expiresAt <= Date.now()) {
      const anonymous = { id: null, name: "Anonymous user", role: "end-user" };
      return url.pathname === "/api/v2/users/me" ? { body: { user: anonymous } } : refusal(401, "invalid_token");
    }
    const needed = method === "GET" ? ["read"] : ["write", "tickets:write"];
    if (!needed.some((scope) => token.scopes.includes(scope))) return refusal(403, "Forbidden");

    const file = store.files.get(/^\/attachments\/token\/([^/]+)/.exec(url.pathname)?.[1] ?? "");
    if (file) return { headers: { "content-type": file.mediaType }, body: Buffer.from(file.content) };
    return answerApi(request, { store, articles, site, pageSize });
  }

  const { url, close } = await serveOnLoopback(answer, proxy);
  return {
    ...store.people,
    url,
    access: { standIn: { zendesk: site }, zendesk: { ...client, apiUrl: url }, mayWrite: true },
    articles,
    expireTokens: () => tokens.clear(),
    close,
  };
}
