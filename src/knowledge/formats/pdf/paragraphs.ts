import { BOLD_END, BOLD_START, headingMark } from "../marks.ts";
import { BULLET, type Line, NUMBERED, type Run } from "./lines.ts";

// In multiples of the font's size.
const HEADING_SIZE = 1.12;
const PARAGRAPH_GAP = 1.7;
const HEADING_SPACING = 1.35;
const WIDEST_LINE_SPACING = 2.6;
const LETTER_WIDTH = 0.6;

const MAX_HEADING = 200;

/** A heading, list item, row or paragraph, with the lines that it was wrapped over. */
interface Unit {
  text: string;
  first: Line;
  last: Line;
}

/** Plain text with marks. Larger text is a heading, and a line in a font of its own may be one. */
export function paragraphsOf(pages: readonly Line[][]): string[] {
  const lines = pages.flat();
  const runs = lines.flatMap(({ cells }) => cells);
  const bodySize = commonest(runs, ({ size }) => size) ?? 0;
  const bodyFont = commonest(
    runs.filter(({ font }) => font !== ""),
    ({ font }) => font,
  );
  const isLarge = ({ size, cells }: Line): boolean => cells.length === 1 && size >= bodySize * HEADING_SIZE;
  const isHeading = ({ text, first }: Unit): boolean => isLarge(first) && text.length <= MAX_HEADING;

  const units = unitsOf(lines, isLarge);
  const headingSizes = units.filter(isHeading).map(({ first }) => first.size);
  const sizes = [...new Set(headingSizes)].sort((a, b) => b - a);
  // The largest size is the title's only if nothing else has it.
  const topDepth = headingSizes.lastIndexOf(sizes[0] ?? 0) === 0 ? 1 : 2;

  const paragraphs: string[] = [];
  let columns: Run[] = [];
  for (const [index, unit] of units.entries()) {
    const { first, last } = unit;
    const previous = units[index - 1];
    if (first.cells.length === 1 || first.cells.length > columns.length) columns = first.cells;
    const standsOut =
      first.size >= bodySize && last.font === first.font && ![bodyFont, "", "monospace"].includes(first.font);

    if (isHeading(unit)) paragraphs.push(headingMark(Math.min(sizes.indexOf(first.size) + topDepth, 6)) + unit.text);
    else {
      const isPlain = first.cells.length > 1 || isItem(first) || !standsOut;
      const text = first.cells.length > 1 ? rowText(first.cells, columns) : unit.text.replace(BULLET, "• ");
      if (isPlain && previous && !isHeading(previous) && staysWith(previous, first))
        paragraphs[paragraphs.length - 1] += `\n${text}`;
      else paragraphs.push(isPlain ? text : BOLD_START + text + BOLD_END);
    }
  }
  return paragraphs;
}

function commonest<Key>(runs: readonly Run[], keyOf: (run: Run) => Key): Key | undefined {
  const letters = new Map<Key, number>();
  for (const run of runs) letters.set(keyOf(run), (letters.get(keyOf(run)) ?? 0) + run.text.length);
  return [...letters].sort(([, a], [, b]) => b - a)[0]?.[0];
}

function isItem({ text }: Line): boolean {
  return BULLET.test(text) || NUMBERED.test(text);
}

function unitsOf(lines: readonly Line[], isLarge: (line: Line) => boolean): Unit[] {
  const units: Unit[] = [];
  for (const line of lines) {
    const unit = units.at(-1);
    if (unit && wraps(unit.last, line, isLarge(line))) {
      // A hyphen at the end of a line may belong to the word, so it stays. Chinese and Japanese have no spaces.
      const isUnbroken = /\p{L}-$|[\u3000-\u9fff]$/u.test(unit.last.text);
      unit.text += (isUnbroken ? "" : " ") + line.text;
      unit.last = line;
    } else units.push({ text: line.text, first: line, last: line });
  }
  return units;
}

/** Whether `next` is on a new line only because the one before had no room for it. */
function wraps(line: Line, next: Line, isLarge: boolean): boolean {
  if (line.cells.length > 1 || next.cells.length > 1 || line.size !== next.size || isItem(next)) return false;
  if (line.font === "monospace" && next.font === "monospace" && /^[^\p{Ll}]/u.test(next.text)) return false;
  const drop = (next.y - line.y) / line.size;
  const isMidSentence = /[\p{L}\p{N},-]$/u.test(line.text) && /^\p{Ll}/u.test(next.text) && next.font !== "monospace";
  // A sentence may run on to the next page or column.
  if (isMidSentence) return drop < WIDEST_LINE_SPACING;
  const firstWord = next.text.split(" ", 1)[0] ?? "";
  const isFull = line.room < (firstWord.length + 1) * line.size * LETTER_WIDTH;
  return drop > 0 && drop < PARAGRAPH_GAP && (isFull || (isLarge && drop < HEADING_SPACING));
}

/** Rows of a table, items of a list and lines that are close together are each one paragraph. */
function staysWith({ first, last }: Unit, next: Line): boolean {
  if (first.cells.length > 1 || next.cells.length > 1) return first.cells.length > 1 && next.cells.length > 1;
  const drop = (next.y - last.bottom) / last.size;
  return (isItem(first) && isItem(next)) || (drop > 0 && drop < PARAGRAPH_GAP);
}

/** An empty cell draws nothing, so the cells after it are matched to their columns by position. */
function rowText(cells: readonly Run[], columns: readonly Run[]): string {
  if (cells.length === columns.length) return cells.map(({ text }) => text).join(" | ");
  const texts = columns.map((): string[] => []);
  for (const cell of cells) {
    const distances = columns.map(({ left, right }) =>
      Math.min(Math.abs(left - cell.left), Math.abs(right - cell.right)),
    );
    texts[distances.indexOf(Math.min(...distances))]?.push(cell.text);
  }
  return texts
    .map((words) => words.join(" "))
    .join(" | ")
    .replace(/ {2}/g, " ")
    .trim();
}
