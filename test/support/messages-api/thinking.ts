import type Anthropic from "@anthropic-ai/sdk";
import type { Model } from "./models.ts";
import { digest, substance } from "./prompt.ts";
import { reject } from "./rejection.ts";
import type { Block, Request } from "./request.ts";

export type ThinkingLedger = {
  /** The block that opens a reply made of `rest`. */
  sign(request: Request, rest: readonly Block[]): Anthropic.ThinkingBlock;
  check(request: Request, model: Model): void;
};

/** A signature holds what it vouches for, so a conversation begun on one server can go on with another. */
export function createThinkingLedger(): ThinkingLedger {
  const signedTurns = new Set<string>();

  function sign(request: Request, rest: readonly Block[]): Anthropic.ThinkingBlock {
    const prefix = prefixBefore(request, request.messages.length);
    for (const mark of marksOf(prefix, rest)) signedTurns.add(mark);
    return { type: "thinking", thinking: "", signature: signatureOf(digest(request.model), prefix, rest) };
  }

  function check(request: Request, model: Model): void {
    for (const [index, { role, content }] of request.messages.entries()) {
      if (role !== "assistant") continue;
      const prefix = prefixBefore(request, index);
      if (!content.some(({ type }) => type === "thinking")) {
        if (!marksOf(prefix, content).some((mark) => signedTurns.has(mark))) continue;
        reject(`messages.${index}: the thinking block of this turn was dropped`);
      }

      const [first, ...rest] = content;
      if (first?.type !== "thinking") reject(`messages.${index}: an assistant turn must start with its thinking block`);
      const [author = "", signedPrefix = ""] = first.signature.split(".");
      if (first.thinking !== "" || first.signature !== signatureOf(author, signedPrefix, rest)) {
        reject(`messages.${index}: invalid thinking signature; send the turn back exactly as it was received`);
      }
      // Another model's blocks are dropped silently, so they bind nothing.
      if (model.bindsThinking && author === digest(request.model) && signedPrefix !== prefix) {
        reject(`messages.${index}.content.0: The block is bound to a different conversation`);
      }
    }
  }

  return { sign, check };
}

function prefixBefore({ system, tools, messages }: Request, index: number): string {
  const earlier = messages.slice(0, index).map(({ role, content }) => [role, content.map(substance)]);
  return digest(tools.map(substance), system.map(substance), earlier);
}

function signatureOf(author: string, prefix: string, rest: readonly Block[]): string {
  return [author, prefix, digest(author, prefix, rest.map(substance))].join(".");
}

/** How a turn is recognised without its thinking block. One that a test wrote by hand never had any. */
function marksOf(prefix: string, rest: readonly Block[]): string[] {
  const callIds = rest.flatMap((block) => (block.type === "tool_use" ? [block.id] : []));
  return [digest(prefix, rest.map(substance)), ...callIds];
}
