import { opensSignature } from "./mail-clients.ts";

// A greeting and a signature are known by their shape, so that every language is read alike. In doubt, a line stays.

export interface Letter {
  body: string[];
  /** The greeting, the sign-off, the signature and the small print. */
  frame: string[];
  isSigned: boolean;
}

const NAME = /^(?:[-–—~] ?)?\p{Lu}[\p{L}'’-]*(?:\.? (?:\p{Ll}{2,3} ){0,2}\p{Lu}[\p{L}'’-]*){0,3}(?: \p{Lu}\.)?$/u;
const CONTACT = /\S@\S|https?:\/\/|www\.|(?:\+|\b0|\()\d[\d ().-]{7,20}\d|\b\d{3}[ .-]\d{3}[ .-]\d{4}\b/;
const QUESTION = /[?？؟](?![\w=&])|¿/;
const POSTSCRIPT = /^\(?(?:p\.? ?){1,3}[sd]\b|^n\.?b\b|^追伸|^\[Attached: /i;
const MACHINE_OUTPUT =
  /\d\d:\d\d:\d\d|(?:^|\s)\w+=\S|^[{}[\]$]|```|[a-z]:\d+:\d+|\b(?:ERROR|WARN|FATAL)\b|(?:Error|Exception)\b|\b[45]\d\d [A-Z][a-z]+ ?(?:[A-Z][a-z]+)?$|\b[A-Z]+_[A-Z_]+\b/;

/** A signature starts within this many lines of the end. */
const MAX_SIGNATURE_LINES = 60;

function wordCount(line: string): number {
  return line.split(/\s+/).length;
}

function isProse(line: string): boolean {
  return wordCount(line) > 10 || (wordCount(line) > 2 && /[.!。]$/.test(line) && !/\b\p{Lu}\p{L}{0,3}\.$/u.test(line));
}

/** "Kim Lee", and "Kim Lee | Accounts". */
function startsWithName(line: string): boolean {
  return line.length < 120 && NAME.test(line.split(/ [|/–—·-] |, /)[0] ?? "") && !isProse(line) && !QUESTION.test(line);
}

function isGreeting(line: string, [next = "", afterNext = ""]: readonly string[]): boolean {
  if (line.length > 50 || !/^[\p{L} .'’/-]+[,，、]$/u.test(line) || wordCount(line) > 5) return false;
  if (wordCount(line) === 1) return true;
  // A sentence that only breaks at a comma goes on in lower case.
  if (next === "" && /^(?!I\b)\p{Lu}/u.test(afterNext)) return true;
  const isSetApart = next === "" || /^\p{Lu}/u.test(next);
  return wordCount(line) === 2 ? isSetApart || NAME.test(line.slice(0, -1)) : isSetApart && / \p{Lu}\S*$/u.test(line);
}

/** `isEmail` lets a name alone end the message. In a note typed in Slack, it is as likely to be the customer's. */
export function readLetter(written: readonly string[], isEmail: boolean): Letter {
  const lines = written.map((line) => line.trim());
  const first = lines.findIndex(Boolean);
  const last = lines.findLastIndex(Boolean);
  const greets = first < last && isGreeting(lines[first] ?? "", lines.slice(first + 1, first + 3));
  const start = greets ? lines.findIndex((line, at) => at > first && line !== "") : first;

  const inFrame = new Set(greets ? [first] : []);
  let isSigned = false;
  for (let at = Math.max(start + 1, last - MAX_SIGNATURE_LINES); at <= last && !isSigned; at += 1) {
    const signature = signatureAt(lines, at, isEmail || greets);
    for (const line of signature) inFrame.add(line);
    isSigned = signature.length > 0;
  }
  // "Sent from my iPhone" can be all that stands above a forward.
  if (first === last && isEmail && isDeviceLine(lines[first] ?? "")) inFrame.add(first);

  return {
    body: written.filter((_, at) => !inFrame.has(at)),
    frame: written.filter((_, at) => inFrame.has(at)),
    isSigned,
  };
}

/** The library also takes "Sent from our shop, the orders never arrive" for one. */
function isDeviceLine(line: string): boolean {
  return wordCount(line) <= 7 && !/, |\?/.test(line) && opensSignature(line);
}

/** The numbers of the lines that a signature starting here takes, or none. */
function signatureAt(lines: readonly string[], at: number, isEmail: boolean): number[] {
  const line = lines[at] ?? "";
  if (line === "" || /[:：,]$/.test(lines.slice(Math.max(0, at - 3), at).findLast(Boolean) ?? "")) return [];

  const rest = lines.slice(at + 1).filter(Boolean);
  const [next = ""] = rest;
  const [block = [], ...later] = paragraphs(lines, at);
  const blockHas = (test: (line: string) => boolean) => block.some((number) => test(lines[number] ?? ""));
  const hasContact = blockHas((one) => CONTACT.test(one));
  const standsApart = lines[at - 1] === "" || /[.?!。？]$/.test(lines[at - 1] ?? "");

  const isRule = /^[-_=+]{2,}$/.test(line);
  const isClosing = /^[\p{L} '’/&]{2,40}[,，]$/u.test(line) && wordCount(line) <= 4 && standsApart;
  const isOneWord = /^\p{L}+[.!]?$/u.test(line) && standsApart;
  const closesWithName = /^\p{L}+(?: \p{Ll}+)?, /u.test(line) && NAME.test(line.replace(/^[^,]*, /, ""));
  const isSure =
    (isRule && ((line === "--" && isEmail) || startsWithName(next))) ||
    (!isRule && line.length < 80 && line.split(" / ").some(isDeviceLine)) ||
    (isClosing && (rest.length === 0 || startsWithName(next) || /^\p{L}+$/u.test(next)));
  const isLikely =
    isEmail &&
    standsApart &&
    ((startsWithName(line) && (block.length > 1 || wordCount(line) <= 2)) ||
      (closesWithName && rest.length === 0) ||
      (isOneWord && startsWithName(next)) ||
      (hasContact && lines[at - 1] === "" && wordCount(line) <= 6 && !isProse(line) && NAME.test(next)));
  if (!isSure && !isLikely) return [];
  // A heading has the shape of a name, and only contact details tell them apart when sentences follow.
  if (!isSure && !hasContact && block.length < 3 && rest.some(isProse)) return [];
  if (!isSure && !hasContact && blockHas(isProse)) return [];

  // Small print comes with a company's signature. After a bare name, a sentence is the writer's afterthought.
  const details = [line, ...rest].findIndex(isProse);
  const signed = [line, ...rest].slice(0, details === -1 ? undefined : details);
  const isCompanys =
    line === "--" ||
    // The first name, and then the full one at the top of a signature.
    (NAME.test(next) && signed.some((one) => one.startsWith(`${next} `))) ||
    (isSure && signed.slice(1).filter(startsWithName).length > 1) ||
    signed.some((one) => CONTACT.test(one) || one.includes(" | "));
  return withoutRequests(lines, [block, ...later], isCompanys);
}

function withoutRequests(lines: readonly string[], tail: readonly number[][], hasSmallPrint: boolean): number[] {
  let isPostscript = false;
  return tail.flatMap((paragraph, index) => {
    const kept = paragraph.findIndex((number) => {
      const line = lines[number] ?? "";
      isPostscript ||= POSTSCRIPT.test(line);
      const isAfterthought =
        !hasSmallPrint && (isProse(line) || (index > 0 && wordCount(line) > 3 && !startsWithName(line)));
      return (
        isPostscript || QUESTION.test(line) || MACHINE_OUTPUT.test(line) || (isAfterthought && !isDeviceLine(line))
      );
    });
    // What follows a postscript is its own, until another block of small print starts.
    if (hasSmallPrint && !/[:：]$/.test(lines[paragraph.at(-1) ?? 0] ?? "")) isPostscript = false;
    if (kept === -1) return paragraph;
    return index === 0 ? paragraph.slice(0, kept) : [];
  });
}

/** The numbers of the lines from `start` on, grouped between blank lines. */
function paragraphs(lines: readonly string[], start: number): number[][] {
  const found: number[][] = [];
  for (let at = start; at < lines.length; at += 1) {
    if (lines[at] === "") continue;
    if (at === start || lines[at - 1] === "") found.push([]);
    found.at(-1)?.push(at);
  }
  return found;
}
