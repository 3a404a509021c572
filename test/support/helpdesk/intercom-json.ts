import type { LocalArticle, LocalTranslation } from "../../../src/local/helpdesk/articles.ts";
import type { StoredComment, StoredTicket } from "../../../src/local/helpdesk/tickets.ts";

export const seconds = (time: Date) => Math.floor(time.getTime() / 1_000);
export const stateOf = ({ status }: StoredTicket) => (status === "open" ? "open" : "closed");

let signatures = 0;

function messageJson({ id, author, html, files }: StoredComment, origin: string) {
  return {
    id: String(id),
    body: html,
    author: {
      type: author.role === "agent" ? "admin" : "user",
      id: String(author.id),
      name: author.name,
      email: author.email,
    },
    attachments: files.map((file) => ({
      type: "upload",
      name: file.name,
      url: file.url ?? `${origin}/files/${file.token}?signature=${++signatures}`,
      content_type: file.mediaType,
      filesize: Buffer.byteLength(file.content),
    })),
  };
}

/** As in a list, which leaves out the parts. */
export function summaryJson(ticket: StoredTicket, origin: string) {
  const { id, subject, requester, updatedAt, comments } = ticket;
  const [first] = comments as [StoredComment];
  return {
    type: "conversation",
    id,
    title: null,
    state: stateOf(ticket),
    created_at: seconds(first.at),
    updated_at: seconds(updatedAt),
    source: { ...messageJson(first, origin), subject: `<p>${subject}</p>`, delivered_as: "customer_initiated" },
    contacts: { type: "contact.list", contacts: [{ type: "contact", id: String(requester.id) }] },
  };
}

export function conversationJson(ticket: StoredTicket, origin: string) {
  const parts = ticket.comments
    .slice(1)
    .slice(-500)
    .map((comment) => ({
      ...messageJson(comment, origin),
      type: "conversation_part",
      part_type: comment.isPublic ? "comment" : "note",
      created_at: seconds(comment.at),
    }));
  return {
    ...summaryJson(ticket, origin),
    conversation_parts: { type: "conversation_part.list", conversation_parts: parts, total_count: parts.length },
  };
}

export function articleJson(article: LocalArticle) {
  const { id, updatedAt = "2026-01-01T00:00:00Z", isRestricted, translations = [] } = article;
  const content = ({ locale, title, html, isDraft }: LocalTranslation) => ({
    title,
    body: html,
    state: isDraft ? "draft" : "published",
    url: isDraft ? null : `https://help.acme.example/${locale}/articles/${id}`,
    updated_at: seconds(new Date(updatedAt)),
  });
  const own = { ...article, locale: "en" };
  return {
    ...content(own),
    type: "article",
    id: String(id),
    default_locale: "en",
    help_center_audience: isRestricted ? "all_users" : "everyone",
    translated_content: {
      type: "article_translated_content",
      ja: null,
      ...Object.fromEntries([own, ...translations].map((one) => [one.locale, content(one)])),
    },
  };
}
