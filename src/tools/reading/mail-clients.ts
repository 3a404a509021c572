import EmailForwardParser from "email-forward-parser";
import EmailReplyParser from "email-reply-parser";
import { LRUCache } from "lru-cache";
import { emailsIn } from "../../common/emails.ts";

// Two libraries know what mail clients write, in some twenty languages. They are asked about one short line at a time:
// given a whole message, their patterns take minutes on a long one, and they drop whatever follows a sign-off.

const replies = new EmailReplyParser();
const forwards = new EmailForwardParser();

const MAX_LINE = 200;

/** Runs of spaces and brackets are what makes the libraries' patterns slow, and no mail client writes them. */
function askable(line: string): string | undefined {
  if (line.length > MAX_LINE) return undefined;
  const words = line.trim().split(/\s+/);
  return words.length <= 30 && line.split(/[<>[\]|",]/).length <= 12 ? words.join(" ") : undefined;
}

function fragmentOpenedBy(line: string) {
  const asked = askable(line);
  return asked ? replies.read(`text\n\n${asked}\ntext`).getFragments()[1] : undefined;
}

/** "On 3 May, Kim wrote:" and "-----Original Message-----". */
export function introducesQuote(line: string): boolean {
  const dated = /[:：]$/.test(line) && /[\d@]/.test(line);
  if (!dated && !/^-{2,} ?\p{L}/u.test(line)) return false;
  // A year, a time and an address before a colon are an attribution in the languages that the library lacks.
  if (dated && line.length <= MAX_LINE && [/\b20\d\d/, /\d:\d\d/, /<\S+@\S+>/].every((part) => part.test(line)))
    return true;
  return fragmentOpenedBy(line)?.isQuoted() ?? false;
}

/** "---------- Forwarded message ---------" and "Begin forwarded message:". */
export function introducesForward(line: string): boolean {
  const asked = /^-{3,} ?\p{L}|^[\p{L} ,]+:$/u.test(line) && askable(line);
  return Boolean(asked && !introducesQuote(asked) && forwards.read(`${asked}\ntext`).forwarded);
}

/** "--", "Kind regards" and "Sent from my iPhone". */
export function opensSignature(line: string): boolean {
  return fragmentOpenedBy(line)?.isSignature() ?? false;
}

/** "Fwd", "WG" and "TR". */
export function isForwardMark(mark: string): boolean {
  return /^(?:fwd?|转发|轉寄|転送)$/i.test(mark) || forwards.read("", `${mark}:`).forwarded;
}

export interface Field {
  role: "from" | "to" | "cc" | "replyTo" | "subject" | "date" | "other";
  value: string;
}

/** A line such as "Betreff: Rechnung" or "*From:* Kim". */
export function fieldOf(line: string): Field | undefined {
  const [, label, value = ""] = /^\*?(\p{L}[\p{L} -]{0,24}?) ?[:：]\*?(?!\/\/)(.*)$/u.exec(line) ?? [];
  return label ? { role: roles.memo(label), value: value.trim() } : undefined;
}

/** A pasted log repeats a few labels thousands of times. */
const roles = new LRUCache<string, Field["role"]>({ max: 500, memoMethod: roleOf });

const PROBE = "probe@example.org";

/** The library reads a made-up email with this label, and where the address turns up is what the label means. */
function roleOf(label: string): Field["role"] {
  if (/^reply-to$/i.test(label)) return "replyTo";
  if (/^(?:差出人|送信元|发件人|寄件者|보낸 ?사람)$/.test(label)) return "from";
  if (/^(?:件名|主题|主旨|제목)$/.test(label)) return "subject";

  const { email } = forwards.read(`Forwarded message:\n${label}: ${PROBE}`);
  const holds = (found: unknown): boolean => emailsIn(JSON.stringify(found ?? "")).includes(PROBE);
  return (["from", "subject", "date", "cc", "to"] as const).find((role) => holds(email[role])) ?? "other";
}
