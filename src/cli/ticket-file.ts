import { CsvError, parse as parseCsv } from "csv-parse/sync";
import { SetupError } from "../common/errors.ts";
import { readText } from "../common/files.ts";
import { fromJson, fromJsonLines } from "../common/parse.ts";

export interface TicketRow {
  name: string | null;
  text: string;
}

const DELIMITERS = [",", ";", "\t", "|"];
/** A title or a note may sit above the header, but not a whole table. */
const HEADER_WITHIN_ROWS = 10;

/** A row's fields by lower-case name, and where it is in its file. */
interface RawRow {
  fields: Map<string, unknown>;
  where: string;
}

export function readTicketFile(path: string): Promise<TicketRow[]> {
  return readRows(path, (row) => row);
}

/** JSON Lines, a JSON array or CSV, with `text` and optionally `id`. One bad row refuses the file, so nothing half-runs. */
export async function readRows<Row>(
  path: string,
  read: (row: TicketRow, fields: RawRow["fields"], where: string) => Row,
): Promise<Row[]> {
  const content = await readText(path);
  const rows = /^\s*(\{|\[\s*[{\]])/.test(content) ? jsonRows(content, path) : csvRows(content, path);
  if (rows.length === 0) throw new SetupError(`${path} has no tickets.`);
  return rows.map(({ fields, where }) => read(ticketRow(fields.get("id"), fields.get("text"), where), fields, where));
}

function jsonRows(content: string, path: string): RawRow[] {
  const entries = content.trimStart().startsWith("[")
    ? [fromJson(content, path)].flat().map((value, index) => ({ value, where: `${path}, item ${index + 1}` }))
    : fromJsonLines(content, path);
  return entries.map(({ value, where }) => {
    const fields = new Map(Object.entries(value ?? {}).map(([key, field]) => [fieldName(key), field]));
    return { fields, where };
  });
}

function csvRows(content: string, path: string): RawRow[] {
  if (content.trim() === "") return [];
  const table = DELIMITERS.flatMap((delimiter) => headerWith(delimiter, content) ?? []).toSorted(
    (a, b) => b.columns.length - a.columns.length,
  )[0];
  // JSON under a comment or a code fence is better refused by its first bad line than for lacking a column.
  if (!table && /^\s*\{/m.test(content)) return jsonRows(content, path);
  if (!table) throw new SetupError(`${path} has no "text" column. Give JSON Lines or CSV with "id" and "text".`);

  const { delimiter, columns, row } = table;
  if (columns.filter((column) => column === "text").length > 1) throw new SetupError(`${path} has two "text" columns.`);
  return cells(content, delimiter, path)
    .map((record, index) => ({ record, where: `${path}, row ${index + 1}` }))
    .slice(row + 1)
    .filter(({ record }) => record.some((cell) => cell.trim() !== ""))
    .map(({ record, where }) => {
      if (record.slice(columns.length).some((cell) => cell.trim() !== "")) {
        throw new SetupError(
          `${where} has more cells than the header. Put quotes around text that holds "${delimiter}".`,
        );
      }
      return { fields: new Map(columns.map((column) => [column, record[columns.indexOf(column)]])), where };
    });
}

const CSV = { relax_column_count: true, relax_quotes: true, record_delimiter: ["\r\n", "\n", "\r"] };

function headerWith(
  delimiter: string,
  content: string,
): { delimiter: string; columns: string[]; row: number } | undefined {
  const top = parseCsv(content, { ...CSV, delimiter, to: HEADER_WITHIN_ROWS, skip_records_with_error: true });
  const row = top.findIndex((record) => record.map(fieldName).includes("text"));
  return row < 0 ? undefined : { delimiter, row, columns: top[row]?.map(fieldName) ?? [] };
}

function cells(content: string, delimiter: string, path: string): string[][] {
  try {
    return parseCsv(content, { ...CSV, delimiter });
  } catch (cause) {
    if (cause instanceof CsvError) throw new SetupError(`${path} is not valid CSV: ${cause.message}`, { cause });
    throw cause;
  }
}

function fieldName(heading: string): string {
  return heading.trim().toLowerCase();
}

function ticketRow(id: unknown, text: unknown, where: string): TicketRow {
  if (typeof text !== "string" || text.trim() === "") throw new SetupError(`${where} has no "text".`);

  const given = id ?? "";
  // JSON's longer numbers are rounded as they are read, so two tickets could end up with one id.
  if (typeof given !== "string" && !Number.isSafeInteger(given))
    throw new SetupError(`${where}: put the id in quotes, as text.`);

  const name = String(given).trim();
  if (name.length > 200 || /\p{Cc}/u.test(name))
    throw new SetupError(`${where}: an id is one line of up to 200 characters.`);
  return { name: name || null, text: text.replace(/\r\n?/g, "\n").trim() };
}
