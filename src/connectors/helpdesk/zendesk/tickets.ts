import { escapeUTF8 } from "entities";
import { z } from "zod";
import { type Api, find, get, Id } from "../api.ts";
import type { Comment, VendorTicket } from "../vendor.ts";
import { Page, pagesOf } from "./api.ts";

/** The author of what Zendesk itself writes, such as a chat's transcript. */
const SYSTEM_USER = "-1";

const Time = z
  .string()
  .pipe(z.coerce.date())
  .transform((date) => date.toISOString());
const User = z.object({ id: Id, name: z.string().nullish(), email: z.string().nullish(), role: z.string().nullish() });
type User = z.infer<typeof User>;

const Ticket = z.object({
  subject: z.string().nullish(),
  status: z.string(),
  updated_at: z.string(),
  requester_id: Id.nullish(),
  organization_id: Id.nullish(),
  from_messaging_channel: z.boolean().nullish(),
});
type Ticket = z.infer<typeof Ticket>;

const Attachment = z.object({
  id: Id,
  file_name: z.string().nullish(),
  content_url: z.string(),
  content_type: z.string().nullish(),
  size: z.number().nullish(),
  deleted: z.boolean().nullish(),
  malware_scan_result: z.string().nullish(),
});

// `body` and `plain_body` are not read, because they show hidden text as if it were prose.
const ZendeskComment = z.object({
  id: Id,
  author_id: Id,
  public: z.boolean(),
  html_body: z.string().nullish(),
  created_at: Time,
  via: z.object({ channel: z.unknown() }).nullish(),
  attachments: z.array(Attachment).nullish(),
});
type ZendeskComment = z.infer<typeof ZendeskComment>;

const CommentsPage = Page.extend({ comments: z.array(ZendeskComment), users: z.array(User).nullish() });

const LogPage = Page.extend({
  events: z.array(
    z.object({
      id: Id,
      type: z.string(),
      created_at: Time,
      author: z.object({ type: z.string().nullish(), display_name: z.string().nullish() }).nullish(),
      content: z.object({ text: z.string().nullish() }).nullish(),
    }),
  ),
});

export async function findTicket(api: Api, id: string, signal?: AbortSignal): Promise<Ticket | undefined> {
  return (await find(api, { path: `/tickets/${id}`, signal }, z.object({ ticket: Ticket })))?.ticket;
}

export async function listComments(
  api: Api,
  id: string,
  signal?: AbortSignal,
): Promise<{ comments: ZendeskComment[]; users: User[] }> {
  const query = { "page[size]": "100", include: "users", include_inline_images: "true" };
  const pages = await pagesOf(api, (paging) =>
    get(api, { path: `/tickets/${id}/comments`, query: { ...query, ...paging }, signal }, CommentsPage),
  );
  return { comments: pages.flatMap(({ comments }) => comments), users: pages.flatMap(({ users }) => users ?? []) };
}

export async function readTicket(
  api: Api,
  { id, url, ourUser }: { id: string; url: string; ourUser: string },
  signal?: AbortSignal,
): Promise<VendorTicket | undefined> {
  const ticket = await findTicket(api, id, signal);
  if (!ticket) return undefined;

  const { requester_id: requesterId, organization_id: organisationId } = ticket;
  const Organisation = z.object({ organization: z.object({ name: z.string() }) });
  const [{ comments, users }, organisation, chat] = await Promise.all([
    listComments(api, id, signal),
    organisationId ? find(api, { path: `/organizations/${organisationId}`, signal }, Organisation) : undefined,
    ticket.from_messaging_channel ? chatMessages(api, id, signal) : [],
  ]);
  const people = new Map(users.map((user) => [user.id, user]));
  for (const userId of new Set([requesterId, ...comments.map(({ author_id }) => author_id)])) {
    if (!userId || userId === SYSTEM_USER || people.has(userId)) continue;
    const found = await find(api, { path: `/users/${userId}`, signal }, z.object({ user: User }));
    if (found) people.set(userId, found.user);
  }

  const requester = people.get(requesterId ?? "");
  const written = comments.map((comment) => commentOf(comment, people.get(comment.author_id), ticket, ourUser));
  return {
    id,
    url,
    number: id,
    subject: ticket.subject ?? "",
    isOpen: !["solved", "closed"].includes(ticket.status),
    requester: { name: requester?.name ?? "", ...(requester?.email && { email: requester.email }) },
    ...(organisation && { organisation: organisation.organization.name }),
    comments: chat?.length ? [...written, ...chat].toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at)) : written,
    isCutShort: chat === undefined,
  };
}

function commentOf(comment: ZendeskComment, author: User | undefined, ticket: Ticket, ourUser: string): Comment {
  const { id, author_id: authorId, via } = comment;
  const files = (comment.attachments ?? []).filter(({ deleted }) => !deleted);
  const isBot = authorId === SYSTEM_USER || via?.channel === "rule";
  // An agent can be a ticket's requester, and is then its customer.
  const isAgent = ["agent", "admin"].includes(author?.role ?? "") && authorId !== ticket.requester_id;
  return {
    id,
    at: comment.created_at,
    from: isBot ? "bot" : isAgent ? "agent" : "customer",
    isPrivate: !comment.public,
    isByOurUser: authorId === ourUser,
    author: author?.name ?? "",
    html: comment.html_body ?? "",
    attachments: files.map((file) => ({
      id: file.id,
      name: file.file_name ?? "file",
      url: file.content_url,
      mediaType: file.content_type ?? "application/octet-stream",
      bytes: file.size ?? 0,
    })),
    infected: files.filter((file) => file.malware_scan_result === "malware_found").map((file) => file.content_url),
  };
}

/** A live chat's messages are in the ticket's log, and not among its comments. Undefined when the log cannot be read. */
async function chatMessages(api: Api, id: string, signal?: AbortSignal): Promise<Comment[] | undefined> {
  let isWhole = true;
  const pages = await pagesOf(api, async (query): Promise<z.infer<typeof LogPage>> => {
    const response = await api.request({ path: `/tickets/${id}/conversation_log`, query, signal });
    const page = LogPage.safeParse(await response.json().catch(() => undefined)).data;
    isWhole &&= page !== undefined;
    return page ?? { events: [] };
  });
  if (!isWhole) return undefined;

  return pages
    .flatMap(({ events }) => events)
    .filter(({ type }) => type.startsWith("Messaging"))
    .map(({ id, created_at: at, author, content }) => ({
      id,
      at,
      from: ["user", "end-user"].includes(author?.type ?? "") ? "customer" : author?.type === "agent" ? "agent" : "bot",
      isPrivate: false,
      isByOurUser: false,
      author: author?.display_name ?? "",
      html: escapeUTF8(content?.text ?? "").replaceAll("\n", "<br>"),
      attachments: [],
    }));
}
