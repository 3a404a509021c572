import type { Article } from "../../knowledge/article.ts";
import type { Library } from "../../knowledge/library.ts";
import type { EngineName, Fact } from "../../ticket/facts/index.ts";
import type { Evidence } from "../../tools/tool.ts";
import { articleFact, reads } from "../retrieval.ts";
import type { Specialist } from "../team.ts";

/** Up to this length, sending all of an article costs less than the extra turn that reading it would take. */
const SHORT_ARTICLE = 3_000;
const PART_LENGTH = 16_000;

/** The article's text with its headings, in as few parts as fit. */
function partsOf({ passages }: Article): string[] {
  const parts: string[] = [];
  for (const [index, { headings, text }] of passages.entries()) {
    const earlier = passages[index - 1]?.headings ?? [];
    const opened = headings.filter((heading, depth) => heading !== earlier[depth]).map((heading) => `## ${heading}`);
    const block = [...opened, text].join("\n");
    const last = parts.at(-1);
    if (last !== undefined && last.length + block.length < PART_LENGTH) parts[parts.length - 1] = `${last}\n${block}`;
    else parts.push(block);
  }
  return parts;
}

export function readArticleFor(
  specialist: Specialist,
  { articles }: Library,
  id: string,
  part: number,
): Evidence | undefined {
  const article = articles.find((one) => one.id.toLowerCase() === id.toLowerCase() && reads(specialist, one.kb));
  const parts = article ? partsOf(article) : [];
  const text = parts[part - 1];
  if (!article || text === undefined) return undefined;
  if (parts.length === 1) return { fact: articleFact(article, "all", text), isWhole: true };
  return { fact: articleFact(article, `part-${part}`, `(Part ${part} of ${parts.length})\n${text}`), isWhole: false };
}

/**
 * A passage that search found, as a specialist is given it. Claude gets all of a short article. The rules engine keeps
 * the passage, which it quotes as it stands.
 */
export function passageEvidence(passage: Fact, { articles }: Library, engine: EngineName): Evidence {
  const article = articles.find(({ kb, id }) => passage.source === `${kb}:${id}`);
  if (!article) return { fact: passage };
  if (article.passages.every(({ text }) => passage.value.includes(text))) return { fact: passage, isWhole: true };

  const [whole = "", more] = partsOf(article);
  if (more !== undefined || whole.length > SHORT_ARTICLE) return { fact: passage, isWhole: false };
  if (engine === "rules") return { fact: passage, isWhole: true, shownAs: whole };
  return { fact: articleFact(article, "all", whole), isWhole: true };
}
