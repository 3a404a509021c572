import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { LocalArticle } from "../../../src/local/helpdesk/articles.ts";
import {
  type HelpdeskProxy,
  type HelpdeskReply,
  type HelpdeskRequest,
  serveOnLoopback,
} from "../../../src/local/helpdesk/server.ts";
import { BACKLINE, createTicketStore, type StoredTicket } from "../../../src/local/helpdesk/tickets.ts";
import { articleJson, conversationJson, seconds, stateOf, summaryJson } from "./intercom-json.ts";

const WORKSPACE = "abc12def";

const Filter = z.union([
  z.object({ field: z.literal("updated_at"), operator: z.literal(">"), value: z.int() }),
  z.object({ field: z.literal("state"), operator: z.literal("="), value: z.string() }),
]);
const Search = z.object({
  query: z.union([
    Filter.transform((one) => [one]),
    z.object({ operator: z.literal("AND"), value: z.array(Filter) }).transform(({ value }) => value),
  ]),
  pagination: z.object({ per_page: z.int().max(150).default(20), starting_after: z.string().nullish() }).prefault({}),
});
const Reply = z.object({
  type: z.literal("admin"),
  message_type: z.enum(["comment", "note"]),
  admin_id: z.string(),
  body: z.string(),
});

function refusal(status: number, code: string): HelpdeskReply {
  return { status, body: { type: "error.list", errors: [{ code, message: code }] } };
}

/** As much of Intercom as Backline calls, with the same handles as the local Zendesk. */
export async function startLocalIntercom({ pageSize = 150, proxy }: { pageSize?: number; proxy?: HelpdeskProxy } = {}) {
  const token = randomUUID();
  const store = createTicketStore((id) => `https://app.intercom.com/a/inbox/${WORKSPACE}/inbox/conversation/${id}`);
  const articles: LocalArticle[] = [];
  const requests: HelpdeskRequest[] = [];
  let isRevoked = false;

  function search({ body, url }: HelpdeskRequest): HelpdeskReply {
    const { data } = Search.safeParse(body);
    if (!data) return refusal(400, "parameter_invalid");
    const found = [...store.tickets.values()].filter((ticket) =>
      data.query.every((one) =>
        one.field === "state" ? stateOf(ticket) === one.value : seconds(ticket.updatedAt) > one.value,
      ),
    );
    const start = Number(data.pagination.starting_after ?? 0);
    const end = start + Math.min(data.pagination.per_page, pageSize);
    const conversations = found.slice(start, end).map((ticket) => summaryJson(ticket, url.origin));
    const pages = { type: "pages", ...(end < found.length && { next: { starting_after: String(end) } }) };
    return { body: { type: "conversation.list", conversations, total_count: found.length, pages } };
  }

  function reply(ticket: StoredTicket, { body, url }: HelpdeskRequest): HelpdeskReply {
    const { data } = Reply.safeParse(body);
    if (!data) return refusal(400, "parameter_invalid");
    if (data.admin_id !== String(BACKLINE.id)) return refusal(404, "admin_not_found");
    // The worst that the real one might do.
    ticket.status = "open";
    store.comment(ticket, BACKLINE, data.message_type === "comment", { html: data.body });
    return { body: conversationJson(ticket, url.origin) };
  }

  function listArticles({ searchParams: query }: URL): HelpdeskReply {
    const [page, size] = [Number(query.get("page") ?? 1), Math.min(Number(query.get("per_page") ?? 25), pageSize)];
    const pages = { type: "pages", page, per_page: size, total_pages: Math.ceil(articles.length / size) };
    const data = articles.slice((page - 1) * size, page * size).map(articleJson);
    return { body: { type: "list", data, pages, total_count: articles.length } };
  }

  function answer(request: HelpdeskRequest): HelpdeskReply {
    const { method, url, headers } = request;
    const file = store.files.get(url.pathname.replace("/files/", ""));
    if (file) return { headers: { "content-type": file.mediaType }, body: Buffer.from(file.content) };
    requests.push(request);
    if (isRevoked || headers.authorization !== `Bearer ${token}`) return refusal(401, "unauthorized");
    if (headers["intercom-version"] !== "2.16") return refusal(400, "intercom_version_invalid");

    const id = /\d+/.exec(url.pathname)?.[0] ?? "";
    const ticket = store.tickets.get(id);
    const contact = store.users.find((user) => String(user.id) === id);
    const missing = refusal(404, "not_found");
    switch (`${method} ${url.pathname.replace(/\d+/, "ID")}`) {
      case "GET /me":
        return { body: { type: "admin", id: String(BACKLINE.id), name: BACKLINE.name, app: { id_code: WORKSPACE } } };
      case "GET /conversations/ID":
        return ticket ? { body: conversationJson(ticket, url.origin) } : missing;
      case "POST /conversations/ID/reply":
        return ticket ? reply(ticket, request) : missing;
      case "POST /conversations/search":
        return search(request);
      case "GET /contacts/ID":
        return contact ? { body: { type: "contact", id, name: contact.name, email: contact.email ?? null } } : missing;
      case "GET /contacts/ID/companies":
        return {
          body: { type: "list", data: contact?.organisation ? [{ type: "company", name: contact.organisation }] : [] },
        };
      case "GET /articles":
        return listArticles(url);
      default:
        return missing;
    }
  }

  const { url, close } = await serveOnLoopback(answer, proxy);
  return {
    ...store.people,
    url,
    access: { standIn: { intercom: "us" as const }, intercom: { token, apiUrl: url }, mayWrite: true },
    articles,
    /** Every call to the API, for checking against its specification. */
    requests,
    /** Intercom's tokens are not renewed, so this is for good. */
    expireTokens() {
      isRevoked = true;
    },
    close,
  };
}
