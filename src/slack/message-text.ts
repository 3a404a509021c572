import { emailsIn } from "../common/emails.ts";
import { oneLine } from "../common/words.ts";
import { decode, linkText } from "./mrkdwn.ts";

// Slack's published types omit real fields and new blocks keep appearing, so messages are read loosely:
// a part that is missing or of an unknown shape gives no text, and never an error.

export type Part = Record<string, unknown>;

const MAX_LINKS = 50;

function isPart(value: unknown): value is Part {
  return typeof value === "object" && value !== null;
}

export function parts(value: unknown): Part[] {
  return [value].flat().filter(isPart);
}

export function string(value: unknown): string {
  return typeof value === "string" ? value : "";
}

function lines(...texts: (string | string[])[]): string {
  return texts
    .flat()
    .map((text) => text.trim())
    .filter(Boolean)
    .join("\n");
}

/** All the words of a message, wherever its sender put them, without mentions of `ignoredUser`. */
export function messageText(message: Part, ignoredUser: string): string {
  const words = lines(
    blocksText(message.blocks) || decode(string(message.text)),
    parts(message.attachments).map(attachmentText),
  );
  return withFiles(words, message.files).replaceAll(`@${ignoredUser}`, "").trim();
}

export function messageLinks({ blocks, attachments }: Part): string[] {
  return (
    JSON.stringify([blocks, attachments])
      .match(/https?:\/\/[^\s"|>\\]{1,500}/g)
      ?.slice(0, MAX_LINKS) ?? []
  );
}

export function mentions(message: Part, userId: string): boolean {
  return `${blocksText(message.blocks)} ${decode(string(message.text))}`.includes(`@${userId}`);
}

function blocksText(blocks: unknown): string {
  return lines(parts(blocks).map(partText));
}

function partText(part: Part): string {
  const inline = (): string => parts(part.elements).map(partText).join("");
  switch (part.type) {
    case "mrkdwn":
      return decode(string(part.text));
    case "plain_text":
    case "raw_text":
    case "markdown":
    case "text":
      return string(part.text);
    case "raw_number":
      return String(part.text ?? part.value ?? "");
    case "link":
    case "message_mention":
      return linkText(string(part.url), string(part.text));
    case "user":
      return `@${string(part.user_id)}`;
    case "usergroup":
      return `@${string(part.usergroup_id)}`;
    case "channel":
      return `#${string(part.channel_id)}`;
    case "broadcast":
      return `@${string(part.range)}`;
    case "emoji":
      return `:${string(part.name)}:`;
    case "date":
      return string(part.fallback);
    case "rich_text_section":
    case "rich_text_quote":
    case "rich_text_preformatted":
      return inline();
    case "rich_text_list":
      return lines(parts(part.elements).map((item) => `• ${partText(item)}`));
    case "rich_text":
    case "context":
      return blocksText(part.elements);
    case "header":
    case "section":
      return lines(blocksText(part.text), blocksText(part.fields));
    case "card":
      return blocksText([part.title, part.subtitle, part.body]);
    case "container":
      return lines(blocksText(part.title), blocksText(part.child_blocks));
    case "table":
    case "data_table":
      return lines([part.rows].flat().map((row) => parts(row).map(partText).join(" | ")));
    default:
      return "";
  }
}

export function isLinkPreview(attachment: Part): boolean {
  return Boolean(attachment.from_url || attachment.is_app_unfurl) && !attachment.is_msg_unfurl;
}

function attachmentText(attachment: Part): string {
  if (isLinkPreview(attachment)) return "";

  const mrkdwn = (value: unknown): string => decode(string(value));
  const forwarded = parts(attachment.message_blocks).flatMap(({ message }) => parts(message));
  const words = lines(
    mrkdwn(attachment.pretext),
    mrkdwn(attachment.title),
    lines(forwarded.map(({ blocks }) => blocksText(blocks))) || mrkdwn(attachment.text),
    blocksText(attachment.blocks),
    parts(attachment.fields).map(({ title, value }) => [mrkdwn(title), mrkdwn(value)].filter(Boolean).join(": ")),
  );
  const body = withFiles(words, attachment.files) || mrkdwn(attachment.fallback);
  const author = oneLine(mrkdwn(attachment.author_name), 100);
  // A helpdesk may give the requester's address only as the author.
  if (!attachment.is_msg_unfurl) return lines(body, author);
  return body && lines(`[Forwarded from ${author || "Slack"}]`, body);
}

/** Who first wrote the Slack message that a post forwards. */
export function forwardedAuthor(text: string): string | undefined {
  return /^\[Forwarded from (.{1,100})\]$/m.exec(text)?.[1];
}

/** An email that follows other words is marked, so that a reader can tell where it starts. */
function withFiles(words: string, files: unknown): string {
  const texts = parts(files).map((file, index) => {
    if (file.filetype === "email") return lines(words || index > 0 ? "[Forwarded email]" : "", emailText(file));
    return lines(`[Attached: ${string(file.name) || "a file"}]`, file.mode === "snippet" ? string(file.preview) : "");
  });
  return lines(words, texts);
}

function emailText(file: Part): string {
  const [headers = {}] = parts(file.headers);
  const fields = {
    From: addresses(file.from),
    "Reply-To": addresses(headers.reply_to),
    To: addresses(file.to),
    Cc: addresses(file.cc),
    "Auto-Submitted": string(headers.auto_submitted),
    Precedence: string(headers.precedence),
  };
  const head = Object.entries(fields).flatMap(([name, value]) => (value ? [`${name}: ${oneLine(value, 2_000)}`] : []));
  const body = string(file.plain_text) || string(file.preview_plain_text);
  return `${lines(oneLine(string(file.subject), 1_000), head)}\n\n${body.trim()}`;
}

/** Slack gives some headers as they were written, and others as a list of mailboxes. */
function addresses(header: unknown): string {
  const written = [header].flat().map((mailbox) => string(isPart(mailbox) ? mailbox.address : mailbox));
  return emailsIn(written.join(" ")).join(", ");
}
