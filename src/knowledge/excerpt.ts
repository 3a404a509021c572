import { type Article, type Passage, quotationOf } from "./article.ts";

/** About two screens of a reply. */
const MAX_LENGTH = 2_500;
/** An opening shorter than this says what the article is about, and not how it is done. */
const INTRODUCTION_LENGTH = 400;

/** What is quoted when search finds a passage. `start` is the index of the first passage in it. */
export interface Excerpt {
  start: number;
  text: string;
}

/** A passage is short so that it can be found. Alone, it may stop halfway through the steps, or only introduce them. */
export function excerptOf({ passages }: Article, passage: Passage): Excerpt {
  const found = passages.indexOf(passage);
  const own = sectionAround(passages, found);
  const next = passages[found + 1];
  const isIntroduction = found === 0 && passage.headings.length === 0 && own.text.length < INTRODUCTION_LENGTH;
  if (!isIntroduction || !next?.headings.length) return own;
  return { start: 0, text: `${own.text}\n${sectionAround(passages, 1).text}` };
}

/** The whole section if it fits, and otherwise the passage alone. */
function sectionAround(passages: readonly Passage[], found: number): Excerpt {
  const { headings = [], text = "" } = passages[found] ?? {};
  const isInSection = (index: number): boolean => passages[index]?.headings.join("\n") === headings.join("\n");
  let [start, end] = [found, found + 1];
  while (isInSection(start - 1)) start--;
  while (isInSection(end)) end++;

  const whole = passages
    .slice(start, end)
    .map((passage) => passage.text)
    .join("\n");
  const fits = whole.length <= MAX_LENGTH;
  return { start: fits ? start : found, text: quotationOf({ headings, text: fits ? whole : text }) };
}
