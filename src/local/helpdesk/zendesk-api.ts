import { z } from "zod";
import type { LocalArticle } from "./articles.ts";
import type { HelpdeskReply, HelpdeskRequest } from "./server.ts";
import { BACKLINE, type StoredTicket, type TicketStore } from "./tickets.ts";
import { articleJson, commentJson, stampOf, ticketJson, userJson } from "./zendesk-json.ts";

const MAX_COMMENTS = 5_000;
const MAX_COMMENT_BYTES = 65_535;

const Update = z.object({
  ticket: z.object({
    comment: z.object({ html_body: z.string().min(1), public: z.boolean().optional() }),
    status: z.enum(["open", "solved", "closed"]).optional(),
    safe_update: z.boolean().optional(),
    updated_stamp: z.string().optional(),
  }),
});

export interface ZendeskAccount {
  store: TicketStore;
  articles: readonly LocalArticle[];
  site: string;
  /** The most on a page, whatever is asked for. */
  pageSize: number;
}

export function refusal(status: number, error: string): HelpdeskReply {
  return { status, body: { error } };
}

const NOT_FOUND = refusal(404, "RecordNotFound");

/** What is under /api/v2, for a request whose token is good. */
export function answerApi(request: HelpdeskRequest, account: ZendeskAccount): HelpdeskReply {
  const { method, url } = request;
  const { store, articles, site, pageSize } = account;
  const path = url.pathname.replace(/^\/api\/v2|\.json$/g, "");
  const id = /\d+/.exec(path)?.[0] ?? "";
  const ticket = store.tickets.get(id);
  const user = store.users.find((one) => String(one.id) === id);
  const includes = (name: string): boolean => url.searchParams.get("include")?.split(",").includes(name) ?? false;

  switch (`${method} ${path.replace(/\d+/, "ID")}`) {
    case "GET /users/me":
      return { body: { user: userJson(BACKLINE) } };
    case "GET /users/ID":
      return user ? { body: { user: userJson(user) } } : NOT_FOUND;
    case "GET /organizations/ID":
      return user?.organisation ? { body: { organization: { id: user.id, name: user.organisation } } } : NOT_FOUND;
    case "GET /tickets/ID":
      return ticket ? { body: { ticket: ticketJson(ticket) } } : NOT_FOUND;
    case "PUT /tickets/ID":
      return ticket ? update(ticket, request, store) : NOT_FOUND;
    case "GET /tickets/ID/comments":
      if (!ticket) return NOT_FOUND;
      return byCursor(ticket.comments, url, pageSize, (comments) => ({
        comments: comments.map((comment) => commentJson(comment, url.origin)),
        ...(includes("users") && { users: [...new Set(comments.map(({ author }) => author))].map(userJson) }),
      }));
    case "GET /help_center/articles":
      return byCursor(articles, url, pageSize, (page) => ({
        articles: page.map((article) => articleJson(article, site, includes("translations"))),
      }));
    case "GET /search":
    case "GET /search/export":
      return search(url, account);
    default:
      return refusal(404, "InvalidEndpoint");
  }
}

function byCursor<Item>(
  items: readonly Item[],
  url: URL,
  most: number,
  bodyOf: (page: Item[]) => object,
): HelpdeskReply {
  const asked = Number(url.searchParams.get("page[size]") ?? 100);
  if (!(asked >= 1 && asked <= 100)) return refusal(400, "InvalidPaginationParameter");
  const start = Number(url.searchParams.get("page[after]") ?? 0);
  const end = start + Math.min(asked, most);
  const next = new URL(url);
  next.searchParams.set("page[after]", String(end));
  const meta = { has_more: end < items.length, after_cursor: String(end) };
  return { body: { ...bodyOf(items.slice(start, end)), meta, links: { next: next.href } } };
}

function search(url: URL, { store, pageSize }: ZendeskAccount): HelpdeskReply {
  const { searchParams: query } = url;
  let found = [...store.tickets.values()];
  for (const term of (query.get("query") ?? "").split(" ")) {
    const after = Date.parse(/^updated>(\S+:\d\dZ)$/.exec(term)?.[1] ?? "");
    if (!Number.isNaN(after)) found = found.filter(({ updatedAt }) => updatedAt.getTime() > after);
    else if (term === "status>=solved") found = found.filter(({ status }) => status !== "open");
    else if (term !== "type:ticket") return refusal(422, "InvalidSearch");
  }
  if (url.pathname.includes("export")) {
    if (query.get("filter[type]") !== "ticket") return refusal(422, "InvalidSearch");
    return byCursor(found, url, pageSize, (page) => ({ results: page.map(ticketJson) }));
  }

  if (query.get("sort_by") === "updated_at") found.sort((a, b) => b.updatedAt.getTime() - a.updatedAt.getTime());
  const [page, size] = [Number(query.get("page") ?? 1), Math.min(Number(query.get("per_page") ?? 100), pageSize)];
  if (page * size > 1_000) return refusal(422, "SearchResponseLimit");
  const next = new URL(url);
  next.searchParams.set("page", String(page + 1));
  const results = found.slice((page - 1) * size, page * size).map(ticketJson);
  return { body: { results, count: found.length, next_page: page * size < found.length ? next.href : null } };
}

function update(ticket: StoredTicket, { body, url }: HelpdeskRequest, store: TicketStore): HelpdeskReply {
  const change = Update.safeParse(body).data?.ticket;
  if (!change) return refusal(400, "ParameterMissing");
  if (ticket.status === "closed" || ticket.comments.length >= MAX_COMMENTS) return refusal(422, "RecordInvalid");
  // Zendesk takes even `safe_update: false` for true.
  if (change.safe_update !== undefined && change.updated_stamp !== stampOf(ticket.updatedAt))
    return refusal(409, "UpdateConflict");

  const { html_body: given, public: isPublic = ticket.comments[0]?.isPublic ?? true } = change.comment;
  const filledIn = given.replace(/\{\{([^{}]*)\}\}/g, (_, name: string) =>
    name.trim() === "ticket.requester.name" ? ticket.requester.name : "",
  );
  ticket.status = change.status ?? ticket.status;
  const html = Buffer.from(filledIn).subarray(0, MAX_COMMENT_BYTES).toString();
  const comment = store.comment(ticket, BACKLINE, isPublic, { html });
  return { body: { ticket: ticketJson(ticket), audit: { events: [commentJson(comment, url.origin)] } } };
}
