import { EMAIL } from "../../common/emails.ts";
import type { Sources } from "./details.ts";

/** As in sub_1N4, INV-20 and RF1042. The first group is the prefix. */
const CANDIDATE = /\b([a-z]+)(?:_\w+|-\d+(?:-\w+)*|\d{3,}(?:-\w+)*)\b|#\d{3,}/gi;
/** Other candidates, such as top-10, X509 and order_id, count only when a known id has the same prefix. */
const CERTAIN = /^(?!(?:utf|iso|sha|aes|tls|rfc|windows)-?\d)(?:[a-z]+_\w*\d|[a-z]+-\d{3}|[a-z]{2,}\d{4}|#)/;

function candidatesIn(text: string): { id: string; prefix: string | undefined }[] {
  return Array.from(withoutLinks(text).toLowerCase().matchAll(CANDIDATE), ([id, prefix]) => ({ id, prefix }));
}

function withoutLinks(text: string): string {
  return text.replace(EMAIL, " ").replace(/\bhttps?:\/\/\S+/g, " ");
}

export function unsupportedIds(text: string, { ticket, cited }: Sources): string[] {
  const named = candidatesIn(text);
  if (named.length === 0) return [];

  const sources = `${ticket}\n${cited}`;
  const known = candidatesIn(sources);
  const ids = new Set([
    ...known.map(({ id }) => id),
    ...(sources.match(/\d{3,}/g) ?? []).map((digits) => `#${digits}`),
  ]);
  const prefixes = new Set(known.map(({ prefix }) => prefix));
  return named
    .filter(({ id, prefix }) => !ids.has(id) && (CERTAIN.test(id) || prefixes.has(prefix)))
    .map(({ id }) => `"${id}" is in neither the ticket nor anything that you cite.`);
}
