import { type EarlierMessage, findEarlierMessage, QUOTED, unquoted } from "./earlier-message.ts";
import { envelopeOf, type Headers, headersOf } from "./headers.ts";
import { readLetter } from "./letter.ts";
import { domainOf, isAt, isMailServer, isServiceMailbox } from "./mailboxes.ts";

export interface Message {
  /** Without "Re:" and "Fwd:". For a forward, the forwarded message's. */
  subject: string | null;
  /** A reply's subject is an old one, and may have nothing to do with the request. */
  isReply: boolean;
  /** The writer's own words. A new email with no body gives its subject. */
  request: string;
  /** All the rest: headers, greeting, signature, small print, history and a forwarder's note. */
  context: string;
  /** The part of the context that earlier messages make up. */
  history: string;
  /** The headers or the sender show that a machine wrote it. */
  automatic: boolean;
  addresses: Addresses;
}

/** In lower case. For a forward, `from` and `replyTo` are the forwarded message's. */
export interface Addresses {
  from: string[];
  replyTo: string[];
  cc: string[];
  /** Where the email that reached Slack was sent. */
  to: string[];
  forwardedBy: string[];
}

/** What `messageText` puts above a Slack message or an email that was shared into the post. */
const SHARED = /^(\[Forwarded (?:email|from .*)\])$/m;

/** Forwards inside forwards are followed this deep. The rest is kept as it is. */
const MAX_DEPTH = 5;

/** Separates what one message asks from everything around it. When in doubt, words stay in the request. */
export function readMessage(text: string): Message {
  const pieces = text
    .replace(/\r\n?/g, "\n")
    .replace(/[\u00a0\u202f]/g, " ")
    .split(SHARED);
  const messages = pieces.filter((piece, at) => at % 2 === 0 && piece.trim() !== "").map(readPiece);
  const marks = pieces.filter((_, at) => at % 2 === 1);
  const all = (role: keyof Addresses) => [...new Set(messages.flatMap(({ addresses }) => addresses[role]))];
  const email = messages.find(({ subject }) => subject !== null) ?? messages[0];
  return {
    subject: email?.subject ?? null,
    isReply: email?.isReply ?? false,
    request: joined(messages.map(({ request }) => request)),
    context: joined([...marks, ...messages.map(({ context }) => context)]),
    history: joined(messages.map(({ history }) => history)),
    automatic: messages.length > 0 && messages.every(({ automatic }) => automatic),
    addresses: {
      from: all("from"),
      replyTo: all("replyTo"),
      cc: all("cc"),
      to: all("to"),
      forwardedBy: all("forwardedBy"),
    },
  };
}

function joined(texts: readonly string[]): string {
  return texts
    .filter((text) => text.trim() !== "")
    .map((text) => text.trim())
    .join("\n\n");
}

function textOf(lines: readonly string[]): string {
  return lines
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

function readPiece(text: string): Message {
  const lines = text.trim().split("\n");
  const { headers, end } = envelopeOf(lines) ?? { headers: undefined, end: 0 };
  const message = readBody(lines.slice(end), headers, 0);
  return {
    ...message,
    request: message.request || (message.isReply ? "" : (message.subject ?? "")),
    context: joined([textOf(lines.slice(0, end)), message.context]),
  };
}

/** `headers` are missing when the text was typed or pasted, and nothing says that it is an email. */
function readBody(lines: readonly string[], headers: Headers | undefined, depth: number): Message {
  const earlier = depth < MAX_DEPTH ? findEarlierMessage(lines) : undefined;
  if (!earlier) return readOwnWords(lines, headers);

  const above = lines.slice(0, earlier.start);
  const below = lines.slice(earlier.end);
  const introduction = textOf(lines.slice(earlier.start, earlier.end));
  const note = readOwnWords(above, headers ?? headersOf([]));
  const isQuoted = QUOTED.test(below.find((line) => line.trim() !== "") ?? "");

  const role = roleOf(earlier, { note, above, headers, isQuoted });
  if (role === "history") {
    // Lines without ">" among quoted ones are answers written inline, or under the quotation.
    const answers = isQuoted
      ? readInlineAnswers(below, note.request !== "" && readLetter(above, true).isSigned)
      : undefined;
    const quoted = joined([introduction, answers ? answers.history : textOf(below)]);
    return {
      ...note,
      isReply: !earlier.isForward && headers?.mark !== "forward",
      request: joined([note.request, answers?.request ?? ""]),
      context: joined([note.context, answers?.frame ?? "", quoted]),
      history: joined([note.history, quoted]),
    };
  }

  const inner = readBody(isQuoted ? below.map(unquoted) : below, earlier.headers, depth + 1);
  const keepsNote = role === "pasted" || inner.request === "";
  const { addresses: outer } = note;
  const isForwarded = role === "forward" || outer.from.length === 0;
  return {
    subject: isForwarded ? (inner.subject ?? note.subject) : note.subject,
    isReply: isForwarded ? inner.isReply : note.isReply,
    request: joined([keepsNote ? note.request : "", inner.request]),
    context: joined([keepsNote ? "" : note.request, note.context, introduction, inner.context]),
    history: inner.history,
    automatic: role === "forward" ? inner.automatic && note.request === "" : note.automatic,
    addresses: isForwarded
      ? {
          ...inner.addresses,
          to: outer.to,
          cc: [...inner.addresses.cc, ...outer.cc],
          forwardedBy: [...outer.from, ...inner.addresses.forwardedBy],
        }
      : outer,
  };
}

interface Surroundings {
  note: Message;
  above: readonly string[];
  headers: Headers | undefined;
  isQuoted: boolean;
}

/** History is context, and a forward is the request. A pasted message is part of the request, beside the words above it. */
function roleOf(earlier: EarlierMessage, surroundings: Surroundings): "history" | "forward" | "pasted" {
  const { note, above, headers, isQuoted } = surroundings;
  const [sender = ""] = earlier.headers.from;
  const [writer] = note.addresses.from;
  const deskDomains = note.addresses.to.map(domainOf);

  if (earlier.isForward || headers?.mark === "forward") {
    if (!writer || isAt(writer, deskDomains) || isAt(sender, [domainOf(writer)])) return "forward";
    // A customer who forwards the desk's own email, or anyone else's, asks their question above it.
    if (deskDomains.includes(domainOf(sender))) return "history";
    if (note.request === "") return "forward";
    const isOutsider = deskDomains.some((domain) => !/(?:^|\.)slack\./.test(domain));
    return isOutsider || isServiceMailbox(sender) ? "pasted" : "forward";
  }

  if (note.request === "") return isQuoted && (headers || isServiceMailbox(sender)) ? "history" : "forward";
  if (headers?.mark === "reply") return "history";
  if (/[:：]$/.test(note.request)) return "pasted";
  const isEmail = headers !== undefined || readLetter(above, true).frame.length > 0;
  return isEmail || isServiceMailbox(sender) ? "history" : "pasted";
}

function readInlineAnswers(lines: readonly string[], isSignedAbove: boolean) {
  const lastQuoted = lines.findLastIndex((line) => QUOTED.test(line));
  const inline = lines.slice(0, lastQuoted + 1).map((line) => (QUOTED.test(line) ? "" : line));
  // Gmail puts the signature under the history. The stand-in lets it start on the first line there.
  const under = lines.slice(lastQuoted + 1);
  const hasStandIn = isSignedAbove || under.find((line) => line.trim() !== "")?.trim() === "--";
  const { body, frame } = readLetter(hasStandIn ? [".", ...under] : under, true);
  return {
    request: textOf([...inline, ...body.slice(hasStandIn ? 1 : 0)]),
    frame: textOf(frame),
    history: textOf(lines.filter((line) => QUOTED.test(line))),
  };
}

function readOwnWords(lines: readonly string[], headers: Headers | undefined): Message {
  const { subject, mark, from, replyTo, to, cc, automatic } = headers ?? headersOf([]);
  const isHistory = quotedHistory(lines, mark === "reply");
  const own = lines.map((line, at) => (isHistory[at] ? "" : line));
  const { body, frame } = readLetter(own, headers !== undefined);
  const history = textOf(lines.filter((_, at) => isHistory[at]));
  return {
    subject,
    isReply: mark === "reply",
    request: textOf(body),
    context: joined([textOf(frame), history]),
    history,
    // A contact form is sent by a machine too, but a person wrote it and Reply-To says who.
    automatic: from.some(isMailServer) || (automatic && replyTo.every((address) => from.includes(address))),
    addresses: { from, replyTo, to, cc, forwardedBy: [] },
  };
}

/** With no attribution, ">" is history in a reply or under a signature, unless the writer introduces it with a colon. */
function quotedHistory(lines: readonly string[], isReply: boolean): boolean[] {
  const first = lines.findIndex((line) => QUOTED.test(line));
  if (first === -1 || (!isReply && !readLetter(lines.slice(0, first), false).isSigned)) return [];

  let isIntroduced = false;
  return lines.map((line) => {
    if (QUOTED.test(line)) return !isIntroduced;
    if (line.trim() !== "") isIntroduced = /[:：]$/.test(line.trim());
    return false;
  });
}
