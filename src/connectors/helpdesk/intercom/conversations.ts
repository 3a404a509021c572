import { z } from "zod";
import { parsed } from "../../http.ts";
import { type Api, find, Id } from "../api.ts";
import type { Comment, NoteTarget, VendorTicket } from "../vendor.ts";
import { visibleText } from "../visible-text.ts";
import { UnixTime } from "./api.ts";

/** Intercom gives only this many of the latest. */
const MAX_PARTS = 500;
/** Words on a part of any other type, known or not, are taken for private. */
const PUBLIC_PART = /^(?:comment|quick_reply|open|close|assignment|assign_and_\w+|away_mode_assignment)$/;
const CUSTOMERS = ["user", "lead", "contact", "visitor"];

const Message = z.object({
  id: Id.nullish(),
  body: z.string().nullish(),
  author: z
    .object({
      type: z.string(),
      id: Id.nullish(),
      name: z.string().nullish(),
      email: z.string().nullish(),
      from_ai_agent: z.boolean().nullish(),
    })
    .nullish(),
  attachments: z
    .array(
      z.object({
        name: z.string().nullish(),
        url: z.string(),
        content_type: z.string().nullish(),
        filesize: z.number().nullish(),
      }),
    )
    .nullish(),
});

const Part = Message.extend({ id: Id, part_type: z.string(), created_at: UnixTime });
type Part = z.infer<typeof Part>;

const Parts = z.object({
  conversation_parts: z.object({ conversation_parts: z.array(Part), total_count: z.number().nullish() }).nullish(),
});

const Conversation = Parts.extend({
  title: z.string().nullish(),
  state: z.string(),
  created_at: UnixTime,
  source: Message.extend({ subject: z.string().nullish(), delivered_as: z.string().nullish() }).nullish(),
  contacts: z.object({ contacts: z.array(z.object({ id: z.string() })) }).nullish(),
  company: z.object({ name: z.string().nullish() }).nullish(),
  ticket: z.object({ ticket_id: Id.nullish() }).nullish(),
});

const Contact = z.object({ name: z.string().nullish(), email: z.string().nullish() });
const CompanyList = z.array(z.object({ name: z.string().nullish() })).nullish();
/** The specification gives the list both names. */
const Companies = z
  .object({ data: CompanyList, companies: CompanyList })
  .transform(({ data, companies }) => data ?? companies ?? []);

export async function readConversation(
  api: Api,
  { id, url, ourAdmin }: { id: string; url: string; ourAdmin: string },
  signal?: AbortSignal,
): Promise<VendorTicket | undefined> {
  const conversation = await find(api, { path: `/conversations/${id}`, signal }, Conversation);
  if (!conversation) return undefined;

  const { source, created_at, conversation_parts: listed } = conversation;
  const parts = listed?.conversation_parts ?? [];
  const contactId = conversation.contacts?.contacts[0]?.id;
  const path = contactId && `/contacts/${encodeURIComponent(contactId)}`;
  const [contact, companies] = await Promise.all([
    path ? find(api, { path, signal }, Contact) : undefined,
    path && !conversation.company?.name ? find(api, { path: `${path}/companies`, signal }, Companies) : undefined,
  ]);
  const writer = [source, ...parts].find((message) => CUSTOMERS.includes(message?.author?.type ?? ""))?.author;
  const email = contact?.email || writer?.email;
  // Of several companies, nothing says which one this is about.
  const organisation = conversation.company?.name || (companies?.length === 1 && companies[0]?.name);
  const first = source && commentOf({ ...source, id: `source-${id}`, part_type: "comment", created_at }, ourAdmin);
  const isCampaign = first?.from === "agent" && /automated|campaign|operator/.test(source?.delivered_as ?? "");

  return {
    id,
    url,
    number: conversation.ticket?.ticket_id ?? id,
    subject: visibleText(source?.subject ?? "").text || conversation.title || "",
    isOpen: conversation.state !== "closed",
    requester: { name: contact?.name || writer?.name || "", ...(email && { email }) },
    ...(organisation && { organisation }),
    comments: [
      ...(first ? [isCampaign ? { ...first, from: "bot" as const } : first] : []),
      ...parts.map((part) => commentOf(part, ourAdmin)),
    ],
    isCutShort: parts.length >= MAX_PARTS || (listed?.total_count ?? 0) > parts.length,
  };
}

function commentOf(
  { id, part_type: type, created_at: at, author, body, attachments }: Part,
  ourAdmin: string,
): Comment {
  const isCustomer = CUSTOMERS.includes(author?.type ?? "");
  const isAgent = author?.type === "admin" && !author.from_ai_agent;
  return {
    id,
    at: at.toISOString(),
    from: isCustomer ? "customer" : isAgent ? "agent" : "bot",
    isPrivate: !isCustomer && !PUBLIC_PART.test(type),
    isByOurUser: !isCustomer && author?.id === ourAdmin,
    author: author?.name ?? "",
    html: body ?? "",
    attachments: (attachments ?? []).map((file, index) => ({
      id: `${id}-${index + 1}`,
      name: file.name ?? "file",
      url: file.url,
      mediaType: file.content_type ?? "application/octet-stream",
      bytes: file.filesize ?? 0,
    })),
  };
}

export async function noteTarget(api: Api, id: string, ourAdmin: string): Promise<NoteTarget | undefined> {
  const conversation = await find(api, { path: `/conversations/${id}` }, Conversation);
  if (!conversation) return undefined;
  const oursIn = ({ conversation_parts: listed }: z.infer<typeof Parts>): Comment[] =>
    (listed?.conversation_parts ?? [])
      .map((part) => commentOf(part, ourAdmin))
      .filter(({ isByOurUser }) => isByOurUser);

  return {
    comments: oursIn(conversation),
    // A note may reopen or wake a conversation, which would be a change of its status.
    refusal:
      conversation.state === "open"
        ? undefined
        : `the conversation is ${conversation.state === "snoozed" ? "snoozed" : "closed"}`,
    async write(html) {
      const body = { type: "admin", message_type: "note", admin_id: ourAdmin, body: html };
      const response = await api.request({ method: "POST", path: `/conversations/${id}/reply`, body });
      if (response.status === 409) return "changed";
      if (response.status === 404 || response.status === 422)
        return { skipped: `Intercom refused it (HTTP ${response.status})` };
      return oursIn(await parsed(api, response, Parts));
    },
  };
}
