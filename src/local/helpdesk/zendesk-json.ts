import type { LocalArticle, LocalTranslation } from "./articles.ts";
import { type Person, plainBody, type StoredComment, type StoredTicket } from "./tickets.ts";

export function stampOf(time: Date): string {
  return time.toISOString().replace(/\.\d+/, "");
}

export function userJson({ id, name, email, role }: Person): object {
  return { id, name, email: email ?? null, role: role === "agent" ? "agent" : "end-user" };
}

/** A customer's organisation has the customer's own id. */
export function ticketJson({ id, subject, status, requester, updatedAt }: StoredTicket): object {
  return {
    id: Number(id),
    subject,
    status,
    requester_id: requester.id,
    organization_id: requester.organisation ? requester.id : null,
    updated_at: stampOf(updatedAt),
  };
}

export function commentJson({ id, at, author, isPublic, html, files }: StoredComment, origin: string): object {
  return {
    id,
    type: "Comment",
    author_id: author.id,
    public: isPublic,
    html_body: html,
    body: plainBody(html),
    plain_body: plainBody(html),
    created_at: stampOf(at),
    attachments: files.map((file) => ({
      id: file.id,
      file_name: file.name,
      content_url: file.url ?? `${origin}/attachments/token/${file.token}/?name=${encodeURIComponent(file.name)}`,
      content_type: file.mediaType,
      size: Buffer.byteLength(file.content),
      malware_scan_result: "malware_not_found",
    })),
  };
}

export function articleJson(article: LocalArticle, site: string, withTranslations: boolean): object {
  const { id, updatedAt = "2026-01-01T00:00:00Z", isRestricted, translations = [] } = article;
  const inLanguage = ({ locale, title, html, isDraft = false }: LocalTranslation): object => ({
    locale,
    title,
    body: html,
    draft: isDraft,
    html_url: `${site}/hc/${locale}/articles/${id}`,
    updated_at: updatedAt,
  });
  const own = { ...article, locale: "en-us" };
  return {
    ...inLanguage(own),
    id,
    edited_at: updatedAt,
    user_segment_id: isRestricted ? 7 : null,
    user_segment_ids: isRestricted ? [7] : [],
    ...(withTranslations && { translations: [own, ...translations].map(inLanguage) }),
  };
}
