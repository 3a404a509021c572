import { stripVTControlCharacters } from "node:util";
import { readTable } from "../../common/csv.ts";
import { SetupError } from "../../common/errors.ts";
import { readText } from "../../common/files.ts";
import { fromJson, fromJsonLines, refuseCodeFence } from "../../common/parse.ts";
import { exportedTicket, hasDescription, isExportHeader, refuseRepeatedColumns, ticketsIn } from "./helpdesk-export.ts";

const COLUMNS = 'Give "id" and "text", or a helpdesk export that includes "subject" and "description".';

export interface TicketRow {
  name: string | null;
  text: string;
}

/** A row's fields by lower-case name, and where it is in its file. */
interface RawRow {
  fields: Map<string, unknown>;
  where: string;
}

export function readTicketFile(path: string): Promise<TicketRow[]> {
  return readRows(path, (row) => row);
}

/**
 * JSON Lines, JSON or CSV, with `text` and optionally `id`, or a helpdesk's export. One bad row refuses the file, so
 * nothing half-runs.
 */
export async function readRows<Row>(
  path: string,
  read: (row: TicketRow, fields: RawRow["fields"], where: string) => Row,
): Promise<Row[]> {
  const content = await readText(path);
  refuseCodeFence(content, path);
  const rows = /^\s*(\{|\[\s*[{\]])/.test(content) ? jsonRows(content, path) : csvRows(content, path);
  if (rows.length === 0) throw new SetupError(`${path} has no tickets.`);
  const hasText = rows.some(({ fields }) => fields.has("text"));
  if (!hasText && !rows.some(({ fields }) => hasDescription(fields))) {
    throw new SetupError(`${rows[0]?.where} has no "text". ${COLUMNS}`);
  }
  return rows.map(({ fields, where }) => {
    const { id, text } = hasText ? { id: fields.get("id"), text: fields.get("text") } : exportedTicket(fields, where);
    return read(ticketRow(id, text, where), fields, where);
  });
}

function jsonRows(content: string, path: string): RawRow[] {
  return jsonEntries(content, path).flatMap(({ value, where }) => {
    const listed = ticketsIn(value)?.map((ticket, index) => rawRow(ticket, `${where}, ticket ${index + 1}`));
    return listed ?? [rawRow(value, where)];
  });
}

function jsonEntries(content: string, path: string): { value: unknown; where: string }[] {
  if (content.trimStart().startsWith("[")) {
    return [fromJson(content, path)].flat().map((value, index) => ({ value, where: `${path}, item ${index + 1}` }));
  }
  // One object laid out over many lines has a first line that ends with an opening bracket.
  const isOneObject = /^\s*\{(?:[^\r\n]*[[{])?[ \t]*[\r\n]/.test(content);
  return isOneObject ? [{ value: fromJson(content, path), where: path }] : fromJsonLines(content, path);
}

function rawRow(value: unknown, where: string): RawRow {
  return { fields: new Map(Object.entries(value ?? {}).map(([key, field]) => [fieldName(key), field])), where };
}

function csvRows(content: string, path: string): RawRow[] {
  if (content.trim() === "") return [];
  const table =
    readTable(content, path, (cells) => cells.map(fieldName).includes("text")) ??
    readTable(content, path, isExportHeader);
  // JSON under a comment is better refused by its first bad line than for lacking a column.
  if (!table && /^\s*\{/m.test(content)) return jsonRows(content, path);
  if (!table) throw new SetupError(`${path} has no "text" column. ${COLUMNS}`);

  const columns = table.headings.map(fieldName);
  const twice = ["text", "id"].find((name) => columns.indexOf(name) !== columns.lastIndexOf(name));
  if (twice) throw new SetupError(`${path} has two "${twice}" columns.`);
  if (!columns.includes("text")) refuseRepeatedColumns(columns, path);
  return table.rows.map(({ cells, where, fault }) => {
    if (fault) throw new SetupError(fault);
    return { fields: new Map(columns.map((column) => [column, cells[columns.indexOf(column)]])), where };
  });
}

function fieldName(heading: string): string {
  return heading.trim().toLowerCase();
}

function ticketRow(id: unknown, text: unknown, where: string): TicketRow {
  const words = typeof text === "string" ? asTyped(text) : "";
  if (words === "") throw new SetupError(`${where} has no "text". Give it the ticket's words, or delete it.`);

  const given = id ?? "";
  // JSON's longer numbers are rounded as they are read, so two tickets could end up with one id.
  if (typeof given !== "string" && !Number.isSafeInteger(given))
    throw new SetupError(`${where}: put the id in quotes, as text.`);

  const name = String(given).trim();
  if (name.length > 200 || /\p{Cc}/u.test(name))
    throw new SetupError(`${where}: an id is one line of up to 200 characters.`);
  return { name: name || null, text: words };
}

/** A colour code would join the word or address beside it, and an accent stored apart would split its word. */
function asTyped(text: string): string {
  return stripVTControlCharacters(text).replaceAll("\0", "").replace(/\r\n?/g, "\n").normalize("NFC").trim();
}
