import { GAP } from "../../common/words.ts";
import type { Block } from "../passages.ts";

// Whether an image stands alone, or bold words are a heading, depends on what is around them. So each reader writes
// plain text with marks in it, and they are settled here. The marks are Unicode's noncharacters, which no text holds.
const HEADING = /\uFDD0(\d)/g;
const IMAGE = /\uFDD1([^\uFDD1\uFDD2]*)\uFDD2/g;
const BOLD = /\uFDD3[^\uFDD3\uFDD4]*\uFDD4/g;
/** Where an image follows a full stop and ends its line, it is a screenshot and no part of the sentence. */
const AFTER_SENTENCE = /(?<=[\p{L})"”\uFDD4][.。]\uFDD4?) ?(?=\uFDD1[^\uFDD1\uFDD2]*\uFDD2\s*$)/u;
const MARKS = /\uFDD0\d|[\uFDD1-\uFDD5]/g;

export const BOLD_START = "\uFDD3";
export const BOLD_END = "\uFDD4";
/** Starts a table's row, in which no image stands alone. */
export const ROW = "\uFDD5";

const MAX_BOLD_HEADING = 120;
const MAX_DEPTH = 6;
/** Editors fill in the alt text with the file's name. */
const FILE_NAME = /\.(?:png|jpe?g|gif|svg|webp|avif)$/i;

/** Starts a heading. Without a depth, it goes one level under the section that it is in. */
export function headingMark(depth = 0): string {
  return `\uFDD0${depth}`;
}

export function imageMark(alt = ""): string {
  const words = alt.replace(MARKS, "").replace(/\s+/g, " ").trim();
  return `\uFDD1${FILE_NAME.test(words) ? "" : words}\uFDD2`;
}

/** The words alone, with neither marks nor images. */
export function withoutMarks(text: string): string {
  return text.replace(IMAGE, "").replace(MARKS, "");
}

export function blocksFrom(paragraphs: readonly string[]): Block[] {
  const blocks = paragraphs.flatMap(paragraphBlocks).filter(({ text }) => text !== "");
  const lastText = blocks.findLastIndex(({ depth }) => depth === undefined);
  let section = 1;
  return blocks.map((block, index) => {
    if (block.depth !== 0) {
      section = block.depth ?? section;
      return block;
    }
    // What only looks like a heading is none when nothing comes under it.
    const isEmpty = index > lastText || blocks[index + 1]?.depth;
    return isEmpty ? { text: block.text } : { text: block.text, depth: Math.min(section + 1, MAX_DEPTH) };
  });
}

function paragraphBlocks(marked: string): Block[] {
  const paragraph = marked.trim();
  if (!/[\uFDD0-\uFDD5]/.test(paragraph)) return [{ text: paragraph }];
  if (paragraph.search(HEADING) === 0) {
    const text = withoutMarks(paragraph).trim() || paragraph.replace(MARKS, "").trim();
    return [{ text: text.replace(/\s+/g, " "), depth: Number(paragraph[1]) }];
  }

  const all = paragraph.split("\n").flatMap((line) => (line.includes(ROW) ? line : line.split(AFTER_SENTENCE)));
  const alone = all.map((line, index) => hasOnlyImages(line) && !continuesSentence(all[index - 1], all[index + 1]));
  const lines = all.filter((_, index) => !alone[index]);
  const pictures = all
    .filter((_, index) => alone[index])
    .flatMap((line) => Array.from(line.matchAll(IMAGE), ([, text = ""]): Block => ({ text, picture: true })));

  const [first = "", ...rest] = lines;
  const words = isBoldHeading(first, rest[0])
    ? [{ text: quotable(first), depth: 0 }, { text: quotable(rest.join("\n")) }]
    : [{ text: quotable(lines.join("\n")) }];
  return [...words, ...pictures];
}

function quotable(text: string): string {
  return text
    .replace(IMAGE, (_, alt) => alt || GAP)
    .replace(MARKS, "")
    .trim();
}

export function hasOnlyImages(line: string): boolean {
  return line.includes("\uFDD1") && !line.includes(ROW) && withoutMarks(line).trim() === "";
}

/** Authors wrap their lines, so a line of its own may still be the middle of a sentence. */
function continuesSentence(before = "", after = ""): boolean {
  return /[\p{L},]$/u.test(withoutMarks(before).trim()) && /^[\p{Ll},.]/u.test(withoutMarks(after).trim());
}

/** A bold sentence is stress, and so are bold words that the next line carries on from. */
function isBoldHeading(line: string, next = ""): boolean {
  const words = withoutMarks(line).trim();
  return (
    /^\s*[:?]?\s*$/.test(line.replace(BOLD, "")) &&
    words.length <= MAX_BOLD_HEADING &&
    /\p{L}/u.test(words) &&
    !/[.!,。！]$/.test(words) &&
    !/^\s*\p{Ll}/u.test(withoutMarks(next))
  );
}
