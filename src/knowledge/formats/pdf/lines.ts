/** A stretch of text in one font. `y` is its baseline, and grows down the page. */
export interface Run {
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
  /** Empty once runs of different fonts are joined. */
  font: string;
}

export interface PdfPage {
  width: number;
  height: number;
  runs: Run[];
}

/** A line of text, or a table's row with a run for each cell. */
export interface Line extends Run {
  cells: Run[];
  /** The lowest baseline, as a row's cells may wrap. */
  bottom: number;
  /** The room between its end and the right margin. */
  room: number;
  inMargin: boolean;
}

/** Word draws its bullets from a symbol font, as private-use characters. */
export const BULLET = /^[•◦▪●○■‣·*–\-\x7f\uF000-\uF0FF](?:\s+|$)/;
export const NUMBERED = /^(?:\d{1,3}|[a-z])[.)](?:\s+|$)/;

// Distances are in multiples of the font's size.
const WORD_GAP = 0.15;
const COLUMN_GAP = 1;
const LINE_GAP = 1.6;
const CELL_LINE_GAP = 1.35;
/** Text that goes further back up than this starts a column of the page, and not a cell. */
const TALLEST_ROW = 12;
/** The share of a page's height that its header or its footer may take. */
const MARGIN = 0.085;

/** A PDF holds no lines or tables, only text at positions. The order in which it is drawn is taken as the reading order. */
export function linesOf({ width, height, runs }: PdfPage): Line[] {
  const rows: Run[][][] = [];
  for (const piece of piecesOf(runs)) place(piece, rows);

  // Where no line reaches the margin, the longest one must not pass for a full one.
  const margin = runs.reduce((most, { right }) => Math.max(most, right), width * 0.75);
  return rows.map((row) => {
    const cells = row.map((pieces) => pieces.reduce((cell, piece) => joined(cell, piece, " ")));
    const whole = cells.reduce((line, cell) => joined(line, cell, " | "));
    const bottom = row.flat().reduce((lowest, { y }) => Math.max(lowest, y), 0);
    const inMargin = whole.y < height * MARGIN || whole.y > height * (1 - MARGIN);
    return { ...whole, cells, bottom, room: margin - whole.right, inMargin };
  });
}

function joined(first: Run, next: Run, separator: string): Run {
  return {
    ...first,
    text: first.text + separator + next.text,
    right: Math.max(first.right, next.right),
    size: next.text.length > first.text.length ? next.size : first.size,
    font: first.font === next.font ? first.font : "",
  };
}

/** Runs that follow one another on a line with no more than a space between them. */
function piecesOf(runs: readonly Run[]): Run[] {
  const pieces: Run[] = [];
  for (const run of runs) {
    const last = pieces.at(-1);
    const size = Math.max(run.size, last?.size ?? 0);
    const gap =
      last && Math.abs(run.y - last.y) < size * 0.6 && run.left >= last.left ? run.left - last.right : Infinity;
    const isMarker =
      last && last.text.length < 5 && [BULLET, NUMBERED].some((marker) => last.text.replace(marker, "") === "");
    if (last && gap < size * (isMarker ? 4 : COLUMN_GAP)) {
      pieces[pieces.length - 1] = joined(last, run, gap > size * WORD_GAP ? " " : "");
    } else pieces.push(run);
  }
  return pieces;
}

/** Each row is a list of cells, and each cell a list of its lines. */
function place(piece: Run, rows: Run[][][]): void {
  const row = rows.at(-1) ?? [];
  const cell = row.at(-1) ?? [];
  const last = cell.at(-1);
  const rise = last ? (last.y - piece.y) / piece.size : -Infinity;

  if (last && piece.left > last.right && rise > -0.6 && rise < TALLEST_ROW) {
    if (row.length === 1) gatherFirstCell(cell, piece, rows);
    row.push([piece]);
  } else if (
    last &&
    row.length > 1 &&
    rise < 0 &&
    -rise < LINE_GAP &&
    row.at(-2)?.every(({ right }) => right < piece.left)
  ) {
    cell.push(piece);
  } else rows.push([[piece]]);
}

/** The lines of a first cell pass for rows of their own until a second cell starts beside them. */
function gatherFirstCell(cell: Run[], second: Run, rows: Run[][][]): void {
  const isInTable = rows.slice(-TALLEST_ROW / 2).some((row) => row.length > 1);
  for (let above = rows.at(-2); above?.length === 1; above = rows.at(-2)) {
    const lines = above.flat();
    // The second cell may sit at the middle or the foot of its row.
    const top = Math.min(
      second.y - second.size / 2,
      isInTable ? (cell[0]?.y ?? 0) - second.size * CELL_LINE_GAP : Infinity,
    );
    if (!lines.every(({ y, right }) => y > top && y < (cell[0]?.y ?? 0) && right < second.left)) return;
    cell.unshift(...lines);
    rows.splice(-2, 1);
  }
}

/** Takes out page numbers, and the headers and footers that most pages repeat. */
export function withoutRunningLines(pages: readonly Line[][]): { pages: Line[][]; margins: string[] } {
  const keyOf = ({ text, size }: Line): string => `${size} ${text.replace(/\d+/g, "#")}`;
  const counts = new Map<string, number>();
  for (const lines of pages) {
    for (const key of new Set(lines.filter(({ inMargin }) => inMargin).map(keyOf)))
      counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const isRunning = (line: Line): boolean =>
    line.inMargin && (/^[\d\s/–-]+$/.test(line.text) || (counts.get(keyOf(line)) ?? 0) > Math.max(1, pages.length / 2));
  return {
    pages: pages.map((lines) => lines.filter((line) => !isRunning(line))),
    margins: [...new Set(pages.flatMap((lines) => lines.filter(({ inMargin }) => inMargin).map(({ text }) => text)))],
  };
}
