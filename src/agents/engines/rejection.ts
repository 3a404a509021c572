import { createHash } from "node:crypto";
import type { APIError } from "@anthropic-ai/sdk";
import { clipped } from "../../common/words.ts";
import type { Request } from "../conversation.ts";
import type { Rejection } from "./engine.ts";

const MAX_LENGTH = 400;
const WORD = /[\p{L}\p{N}]+/gu;
/** Too short to tell anything alone, and needed for the path to the field at fault. */
const SHORT_WORD = /^[a-z\d]{1,2}$/;
/** So many words in a row are a quotation, however common each one is. */
const QUOTATION_WORDS = 3;

export function rejectionIn({ status, errorCode, type, apiMessage }: APIError, request: Request): Rejection {
  const message = clipped(apiMessage ?? "", MAX_LENGTH);
  // A message starts with the field at fault, if there is one. The rest may differ from ticket to ticket.
  const opening = message.split(/\s/, 1)[0]?.replace(/\d+/g, "");
  const kind = createHash("sha256").update(`${status} ${errorCode} ${opening}`).digest("hex").slice(0, 12);
  const said = message && `: ${withoutConversation(message, request)}`;
  return { kind, cause: `HTTP ${status}, ${errorCode ?? type ?? "with no error type"}${said}` };
}

/** The API's message can quote the ticket. A word is taken out when it may have come from there. */
function withoutConversation(message: string, { messages, ...instructions }: Request): string {
  const conversation = wordsOf(textsIn(messages).join(" ")).join(" ");
  const ours = new Set(wordsOf(JSON.stringify(instructions)));
  const words = wordsOf(message);
  const startsQuotation = words.map((_, start) => {
    const run = words.slice(start, start + QUOTATION_WORDS);
    return run.length === QUOTATION_WORDS && conversation.includes(run.join(" "));
  });
  const isPrivate = words.map(
    (word, index) =>
      startsQuotation.slice(Math.max(0, index + 1 - QUOTATION_WORDS), index + 1).includes(true) ||
      (!ours.has(word) && !SHORT_WORD.test(word) && conversation.includes(word)),
  );

  let index = 0;
  return message.replace(WORD, (word) => (isPrivate[index++] ? "…" : word)).replace(/…(?:[^\p{L}\p{N}]*…)+/gu, "…");
}

function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) => word.toLowerCase());
}

/** Without the blocks' own labels, and the bytes of files and of thinking. */
function textsIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [String(value)];
  return Object.entries(value).flatMap(([key, inner]) =>
    /^(type|role|data|signature)$/.test(key) && typeof inner === "string" ? [] : textsIn(inner),
  );
}
