import { emailsIn } from "../../common/emails.ts";
import { type Field, fieldOf, isForwardMark } from "./mail-clients.ts";

export interface Headers {
  subject: string | null;
  /** What the subject's first mark says this email is. */
  mark: "reply" | "forward" | null;
  from: string[];
  replyTo: string[];
  to: string[];
  cc: string[];
  automatic: boolean;
}

export interface HeaderBlock {
  headers: Headers;
  /** The first line after the block. */
  end: number;
}

/** Neither library lists what mail clients put before the subject of a reply. */
const REPLY_MARK = /^(?:re|res|r|rif|aw|sv|antw|odp|ynt|vá|отв|回复|回覆|答复|返信|답장)$/i;
const MARK = /^(?:\[[^\]]{1,30}\] ?)?([\p{L}.]{1,10}) ?(?:\[\d+\])?[:：]\s*/u;
const MAX_MARKS = 20;
const MAX_FIELDS = 12;

function subjectOf(line: string): Pick<Headers, "subject" | "mark"> {
  const marks: Headers["mark"][] = [];
  let subject = line.trim();
  while (marks.length < MAX_MARKS) {
    const [whole = "", word = ""] = MARK.exec(subject) ?? [];
    const mark = REPLY_MARK.test(word) ? "reply" : word && isForwardMark(word) ? "forward" : null;
    if (!mark) break;
    marks.push(mark);
    subject = subject.slice(whole.length);
  }
  return { subject: subject || null, mark: marks[0] ?? null };
}

export function headersOf(fields: readonly Field[], automatic = false): Headers {
  const values = (wanted: Field["role"]) => fields.flatMap(({ role, value }) => (role === wanted ? [value] : []));
  const addresses = (role: Field["role"]) => emailsIn(values(role).join(" "));
  return {
    ...subjectOf(values("subject")[0] ?? ""),
    from: addresses("from"),
    replyTo: addresses("replyTo"),
    to: addresses("to"),
    cc: addresses("cc"),
    automatic,
  };
}

const STORED_HEADER = /^(?:(?:From|Reply-To|To|Cc): .*@|(?:Auto-Submitted|Precedence): \S)/;

/** "Precedence: list" is left out, because a support address that is a mailing list puts it on every email. */
const AUTOMATIC = /^(?:Auto-Submitted: auto-|Precedence: (?:bulk|junk|auto_reply))/i;

/** The top of an email as a ticket stores it: the subject if there is one, then "From:" and the other headers. */
export function envelopeOf(lines: readonly string[]): HeaderBlock | undefined {
  const [first = "", second = ""] = lines;
  const labelled = fieldOf(first);
  const start = [first, second].findIndex((line) => /^From: .*@/.test(line));
  const subject: Field = labelled?.role === "subject" ? labelled : { role: "subject", value: start === 0 ? "" : first };
  if (start === -1) {
    const isSubject = labelled?.role === "subject" || subjectOf(first).mark === "forward";
    return isSubject && !headerBlockAt(lines, 0) ? { headers: headersOf([subject]), end: 1 } : undefined;
  }

  let end = start + 1;
  while (end < MAX_FIELDS && STORED_HEADER.test(lines[end] ?? "") && !lines[end]?.startsWith("From:")) end += 1;
  // A date or a subject among the headers shows a mail client's block, which is quoted or pasted.
  const isBare = /^From: \S+$/.test(lines[start] ?? "") && subject !== labelled && start === 1;
  if (!isBare && ["date", "subject"].includes(fieldOf(lines[end] ?? "")?.role ?? "")) return undefined;

  const stored = lines.slice(start, end);
  const automatic = stored.some((line) => AUTOMATIC.test(line));
  return { headers: headersOf([subject, ...stored.flatMap((line) => fieldOf(line) ?? [])], automatic), end };
}

/** The lines that a mail client writes above a message that it quotes or forwards: a sender and at least one more. */
export function headerBlockAt(lines: readonly string[], start: number, minimum = 2): HeaderBlock | undefined {
  const fields: Field[] = [];
  let end = start;
  for (let at = start; at < start + MAX_FIELDS; at += 1) {
    const line = lines[at] ?? "";
    const field = fieldOf(line);
    const last = fields.at(-1);
    if (field) {
      const repeats = field.role !== "other" && fields.some(({ role }) => role === field.role);
      if (repeats || (!last && field.role === "other")) break;
      fields.push(field);
      // "Question: …" right under the block is the message, so an unknown label counts only before a known one.
      if (field.role !== "other") end = at + 1;
    } else if (last && /[,;<]$/.test(last.value) && line.includes("@")) {
      last.value += ` ${line}`;
      end = at + 1;
    } else {
      break;
    }
  }

  const known = fields.filter(({ role }) => role !== "other");
  const headers = headersOf(known);
  // "From: 1 May" and "To: 3 May" are a range of dates.
  const hasSender = known.some(({ role }) => role === "from") && (headers.from.length > 0 || known.length > 2);
  return hasSender && known.length >= minimum ? { headers, end } : undefined;
}
