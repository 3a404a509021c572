import { type Headers, headerBlockAt, headersOf } from "./headers.ts";
import { introducesForward, introducesQuote } from "./mail-clients.ts";

/** Where a message that was quoted or forwarded starts, inside another. */
export interface EarlierMessage {
  /** The first line that the mail client added, and the first line after those. */
  start: number;
  end: number;
  isForward: boolean;
  headers: Headers;
}

export const QUOTED = /^\s{0,3}>/;
const RULE = /^[_-]{5,}$/;

export function unquoted(line: string): string {
  return line.replace(/^\s{0,3}> ?/, "");
}

export function findEarlierMessage(lines: readonly string[]): EarlierMessage | undefined {
  const bare = lines.map((line) => unquoted(line).trim());
  let inCode = false;
  for (const [at, line] of bare.entries()) {
    if (line.split("```").length % 2 === 0) inCode = !inCode;
    const found = inCode || line === "" ? undefined : earlierMessageAt(bare, at);
    if (found) return found;
  }
  return undefined;
}

function earlierMessageAt(lines: readonly string[], start: number): EarlierMessage | undefined {
  const [line = "", next = ""] = lines.slice(start, start + 2);
  const isForward = introducesForward(line);
  if (isForward || RULE.test(line) || (line.startsWith("--") && introducesQuote(line))) {
    const block = headerBlockAt(lines, next === "" ? start + 2 : start + 1, 1);
    if (block) return { start, isForward, ...block };
    return RULE.test(line) ? undefined : { start, end: start + 1, isForward, headers: headersOf([]) };
  }

  const block = headerBlockAt(lines, start);
  if (block) return { start, isForward, ...block };

  // Gmail breaks a long attribution over two lines.
  const isWrapped = /\d/.test(line) && !/[.?!]$/.test(line) && next !== "" && !introducesQuote(next);
  const [attribution, end] =
    isWrapped && !introducesQuote(line) ? [`${line} ${next}`, start + 2] : ([line, start + 1] as const);
  if (!introducesQuote(attribution)) return undefined;
  return { start, end, isForward, headers: headersOf([{ role: "from", value: attribution }]) };
}
