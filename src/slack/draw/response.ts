import { clipped } from "../../common/words.ts";
import type { BotResponse } from "../../ticket/replies/index.ts";
import { refOf } from "../../ticket/views/index.ts";
import { blockquote, bullets, button, buttonRow, context, inline, section, sections } from "./blocks.ts";
import type { Drawing, RenderContext } from "./render-context.ts";
import { sourcesLine } from "./sources.ts";

export const ASK_PERSON = "ask_person";

const LENGTH = { words: 2_500, draft: 6_000, note: 800, facts: 1_500, sources: 1_200 };

/** What Backline says below a reply. */
export function drawResponse(
  { ticketId, ticket }: RenderContext,
  { replyTs, gives, note, words, facts, closest }: BotResponse,
): Drawing {
  const ref = refOf(ticketId);
  const said = note ? inline(clipped(note, LENGTH.note)) : "";
  const sources = facts.length > 0 ? [context(sourcesLine(facts, LENGTH.sources))] : [];
  const records = bullets(facts.filter(({ article }) => !article).map(({ value }) => value));
  const recordBlocks = records.length > 0 ? [section(records.join("\n"), LENGTH.facts)] : [];

  switch (gives) {
    case "note":
      return { text: `${ref}: a response`, heading: said, blocks: [] };
    case "draft":
      return {
        text: `${ref}: the draft, reworded`,
        heading: "*Draft reply*, reworded and checked again. The card has it too.",
        blocks: sections(blockquote(words), LENGTH.draft),
      };
    case "answer":
      return {
        text: `${ref}: an answer to your question`,
        heading:
          said ||
          (ticket.engine === "rules"
            ? "This looks like the answer. No model wrote it, so check that it fits."
            : "This looks like the answer."),
        blocks: [section(blockquote(words), LENGTH.words), ...recordBlocks, ...sources],
      };
    case "not_found":
      return {
        text: `${ref}: I could not find that`,
        heading: `I could not find that. ${said}`.trim(),
        blocks: [
          ...recordBlocks,
          ...sources,
          ...(closest.length > 0 ? [context(sourcesLine(closest, LENGTH.sources, "Closest articles"))] : []),
          ...buttonRow([button(ASK_PERSON, "Ask a person", `${ticketId}:${replyTs}`)]),
        ],
      };
  }
}
