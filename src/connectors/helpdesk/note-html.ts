import { createHash } from "node:crypto";
import { escapeUTF8 } from "entities";
import { clipped } from "../../common/words.ts";
import type { Note, NotePart } from "./helpdesk.ts";

/** Zendesk silently cuts a comment at about 64 KB, after adding markup of its own. Intercom states no limit. */
const MAX_BYTES = 48_000;
const MAX_LINK_BYTES = 8_000;
const CUT_SHORT = "<p><i>This note was cut short. The rest is in Slack.</i></p>";
const MARKER = /backline-note-[\da-f]{20}/;
const ZERO_WIDTH_SPACE = "\u200b";

/** It is plain text, since a helpdesk may strip comments and attributes. */
export function markerOf(key: string): string {
  return `backline-note-${createHash("sha256").update(key).digest("hex").slice(0, 20)}`;
}

export function hasMarker(html: string): boolean {
  return MARKER.test(html);
}

/** Links are kept when the words are cut, as they lead to the rest. */
export function noteHtml({ key, parts }: Note): string {
  const footer = `<p><i>Private note from Backline (${markerOf(key)})</i></p>`;
  const rendered: string[] = [];
  let room = MAX_BYTES - Buffer.byteLength(footer + CUT_SHORT);
  let linkRoom = MAX_LINK_BYTES;
  for (const [index, part] of parts.entries()) {
    const html = "link" in part ? partHtml(part) : undefined;
    if (html === undefined || Buffer.byteLength(html) > linkRoom) continue;
    rendered[index] = html;
    linkRoom -= Buffer.byteLength(html);
    room -= Buffer.byteLength(html);
  }

  for (const [index, part] of parts.entries()) {
    if (rendered[index] !== undefined) continue;
    const html = partHtml(part);
    const fits = Buffer.byteLength(html) <= room;
    rendered[index] = fits ? html : startOf(part, room) + CUT_SHORT;
    if (!fits) break;
    room -= Buffer.byteLength(html);
  }
  return rendered.join("") + footer;
}

function partHtml(part: NotePart): string {
  if ("heading" in part) return `<p><b>${asText(part.heading)}</b></p>`;
  if ("text" in part) return `<p>${asText(part.text)}</p>`;
  if ("quote" in part) return `<blockquote><p>${asText(part.quote)}</p></blockquote>`;
  if ("list" in part)
    return part.list.length > 0 ? `<ul>${part.list.map((item) => `<li>${asText(item)}</li>`).join("")}</ul>` : "";

  const url = URL.canParse(part.link) ? new URL(part.link) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) return `<p>${asText(part.label)}</p>`;
  const href = url.href.replace(/[{}]/g, encodeURIComponent).replaceAll("backline-note-", "backline-note%2D");
  return `<p><a href="${escapeUTF8(href)}">${asText(part.label)}</a></p>`;
}

/** Zendesk fills in `{{placeholders}}` and runs `{% tags %}`. A quoted marker would pass for another note's. */
function asText(text: string): string {
  return escapeUTF8(text.toWellFormed().replaceAll("\0", ""))
    .replace(/\{(?=[{%])|backline-note(?=-)/g, `$&${ZERO_WIDTH_SPACE}`)
    .replace(/\r\n?|\n/g, "<br>");
}

/** As much of a part as fits. Escaping lengthens some characters and not others, so it takes a few tries. */
function startOf(part: NotePart, room: number): string {
  if ("link" in part) return "";
  const text = "list" in part ? part.list.map((item) => `• ${item}`).join("\n") : Object.values(part).join("");
  for (let length = Math.min(text.length, room); length > 1; length = Math.floor(length * 0.9)) {
    const html = partHtml({ text: clipped(text, length) });
    if (Buffer.byteLength(html) <= room) return html;
  }
  return "";
}
