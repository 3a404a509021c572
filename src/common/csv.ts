import { CsvError, parse } from "csv-parse/sync";
import { SetupError } from "./errors.ts";

const DELIMITERS = [",", ";", "\t", "|"];
/** A title or a note may sit above the header, but not a whole table. */
const HEADER_WITHIN_ROWS = 10;
const LENIENT = { relax_column_count: true, relax_quotes: true, record_delimiter: ["\r\n", "\n", "\r"] };

export interface Table {
  headings: string[];
  /** Those that are not empty. A row with a `fault` cannot be matched to the headings. */
  rows: { cells: string[]; where: string; fault?: string }[];
}

/** CSV as spreadsheets save it. Undefined when no row near the top is a header, whatever the delimiter. */
export function readTable(content: string, path: string, isHeader: (cells: string[]) => boolean): Table | undefined {
  const [header] = DELIMITERS.flatMap((delimiter) => {
    const top = parse(content, { ...LENIENT, delimiter, to: HEADER_WITHIN_ROWS, skip_records_with_error: true });
    const headings = top.find(isHeader);
    return headings ? [{ delimiter, headings, row: top.indexOf(headings) }] : [];
  }).toSorted((a, b) => b.headings.length - a.headings.length);
  if (!header) return undefined;

  const { delimiter, headings, row } = header;
  const filled = (cells: string[]): boolean => cells.some((cell) => cell.trim() !== "");
  const rows = recordsOf(content, delimiter, path)
    .map((cells, index) => {
      const where = `${path}, row ${index + 1}`;
      if (!filled(cells.slice(headings.length))) return { cells, where };
      const fault = `${where} has more cells than the header. Put quotes around text that holds "${delimiter}".`;
      return { cells, where, fault };
    })
    .slice(row + 1)
    .filter(({ cells }) => filled(cells));
  return { headings, rows };
}

function recordsOf(content: string, delimiter: string, path: string): string[][] {
  try {
    return parse(content, { ...LENIENT, delimiter });
  } catch (cause) {
    if (cause instanceof CsvError) throw new SetupError(`${path} is not valid CSV: ${cause.message}`, { cause });
    throw cause;
  }
}
