import { GAP } from "../common/words.ts";
import { type Passage, quotationOf } from "./article.ts";

/** Long enough that a remedy and its conditions stay together, short enough to quote on a card. */
const PASSAGE_LENGTH = 1_000;

/** The segmenter's time grows with the square of its input, so a very long line reaches it in parts. */
const LINES = /[^\n]{1,20000}\n?|\n/gu;
const WORDS = /\S{1,999}\s?|\s/gu;

const sentences = new Intl.Segmenter("en", { granularity: "sentence" });

/** A paragraph, list or table as plain text. A heading has a depth. */
export interface Block {
  text: string;
  depth?: number;
  /** The description of a picture that stands alone. It is searched, and never quoted. */
  picture?: true;
}

/** The top-level heading that an article opens with, and the rest of it. */
export function withoutHeading(blocks: readonly Block[]): { heading: string | undefined; rest: readonly Block[] } {
  return blocks[0]?.depth === 1
    ? { heading: blocks[0].text, rest: blocks.slice(1) }
    : { heading: undefined, rest: blocks };
}

interface Section {
  /** Its own heading last, after those that it stands under. */
  headings: string[];
  paragraphs: string[];
  pictures: string[];
}

/** No passage runs on into the next section, since each section answers its own question. A heading alone gives none. */
export function passagesOf(blocks: readonly Block[]): Passage[] {
  return withShortSubsections(sectionsOf(blocks)).flatMap(({ headings, paragraphs, pictures }) => {
    // A section is cut between paragraphs, and a paragraph between sentences, only when it is too long to stay whole.
    const texts = withLabelsAhead(pack(paragraphs.flatMap(cutParagraph), "\n"));
    return texts.map((text, index) => ({ text, headings, pictures: index === 0 ? pictures : [] }));
  });
}

function sectionsOf(blocks: readonly Block[]): Section[] {
  const sections: Section[] = [{ headings: [], paragraphs: [], pictures: [] }];
  let above: { text: string; depth: number }[] = [];
  for (const { text, depth, picture } of blocks) {
    if (depth) {
      above = [...above.filter((heading) => heading.depth < depth), { text, depth }];
      sections.push({ headings: above.map((heading) => heading.text), paragraphs: [], pictures: [] });
    } else {
      sections.at(-1)?.[picture ? "pictures" : "paragraphs"].push(text);
    }
  }
  return sections;
}

/** A section that has words of its own and then subsections is about one thing, so it stays whole if it fits. */
function withShortSubsections(sections: readonly Section[]): Section[] {
  const joined: Section[] = [];
  for (let index = 0, section = sections[0]; section; section = sections[index]) {
    const { headings } = section;
    let end = index + 1;
    while (headings.length > 0 && (sections[end]?.headings.length ?? 0) > headings.length) end++;
    const below = sections.slice(index + 1, end).filter(({ paragraphs }) => paragraphs.length > 0);
    const paragraphs = [
      ...section.paragraphs,
      ...below.map((one) => quotationOf({ ...one, text: one.paragraphs.join("\n") })),
    ];
    const staysWhole = section.paragraphs.length > 0 && paragraphs.join("\n").length <= PASSAGE_LENGTH;
    joined.push(
      staysWhole
        ? { headings, paragraphs, pictures: [section, ...below].flatMap(({ pictures }) => pictures) }
        : section,
    );
    index = staysWhole ? end : index + 1;
  }
  return joined;
}

/** A last line such as "Warning:" belongs to the passage after it. */
function withLabelsAhead(passages: readonly string[]): string[] {
  let carried = "";
  return passages.map((passage, index) => {
    const text = carried + passage;
    const label = /\n([^\n]{1,80}:)$/.exec(text)?.[1];
    const moves = label !== undefined && label.length + (passages[index + 1]?.length ?? Infinity) < PASSAGE_LENGTH;
    carried = moves ? `${label}\n` : "";
    return moves ? text.slice(0, -carried.length).trimEnd() : text;
  });
}

/** Text in which `*` and `<` mean nothing. */
export function textBlocks(text: string): Block[] {
  return text
    .split(/\n\s*\n/)
    .map((paragraph) => ({ text: paragraph.trim() }))
    .filter(({ text }) => text !== "");
}

export function splitText(text: string): Passage[] {
  return passagesOf(textBlocks(text));
}

/** A customer can follow only a whole address. */
export function linkSuffix(label: string, href: string): string {
  return /^https?:/.test(href) && !href.includes(label) && !href.includes(GAP) ? ` (${href})` : "";
}

function cutParagraph(paragraph: string): string[] {
  if (paragraph.length <= PASSAGE_LENGTH) return [paragraph];
  const pieces = (paragraph.match(LINES) ?? []).flatMap((line) =>
    // Starting the segmenter costs more than a short line takes, and a log has very many.
    /\p{Sentence_Terminal}/u.test(line) ? Array.from(sentences.segment(line), (s) => s.segment) : line,
  );
  return pack(
    pieces.flatMap((piece) => (piece.length <= PASSAGE_LENGTH ? [piece] : (piece.match(WORDS) ?? []))),
    "",
  );
}

function pack(pieces: readonly string[], separator: string): string[] {
  const packed: string[] = [];
  for (const piece of pieces) {
    const last = packed.at(-1);
    const fits = last !== undefined && last.length + piece.length < PASSAGE_LENGTH;
    if (fits) packed[packed.length - 1] = last + separator + piece;
    else packed.push(piece);
  }
  return packed.map((text) => text.trim()).filter(Boolean);
}
