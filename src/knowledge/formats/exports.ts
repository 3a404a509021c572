import { basename, extname } from "node:path";
import { readTable } from "../../common/csv.ts";
import { SetupError } from "../../common/errors.ts";
import { fromJson } from "../../common/parse.ts";
import { withoutCode } from "./code-spans.ts";
import { type Fields, fieldName, fieldsFrom, NAMES, textOf } from "./fields.ts";
import { NOTION_ID, type Source } from "./sources.ts";

/** Where Zendesk, Intercom and others put the list in a page of their API. */
const LISTS = ["articles", "data", "results", "items", "article"];
const HTML = /<(?:p|div|br|h[1-6]|ul|ol|table|span|a|b|i|strong|em)(?:\s[^<>]*)?\/?>/i;

/** Reading is put off, so that one bad row can fail alone. */
export type Row = () => Source;

export function csvRows(text: string, path: string): Row[] {
  const isHeader = (cells: string[]): boolean =>
    [NAMES.title, NAMES.body].every((names) => cells.some((cell) => names.includes(fieldName(cell))));
  const table = readTable(text, path, isHeader);
  // Notion's table lists only properties. The pages are files of their own beside it.
  if (!table && NOTION_ID.test(basename(path, extname(path)))) return [];
  if (!table) throw new SetupError(`${path} needs a header with a "title" column and a "body" column.`);

  const columns = table.headings.map(fieldName);
  const twice = columns.find(
    (name, index) => columns.indexOf(name) < index && Object.values(NAMES).flat().includes(name),
  );
  if (twice) throw new SetupError(`${path} has two "${twice}" columns.`);
  if (table.rows.length === 0) throw new SetupError(`${path} has no articles.`);

  const isRepeatedHeader = (cells: string[]): boolean => cells.every((cell, index) => cell === table.headings[index]);
  return table.rows
    .filter(({ cells }) => !isRepeatedHeader(cells))
    .map(({ cells, where, fault }) => () => {
      if (fault) throw new SetupError(fault);
      // Data tools write a column of whole numbers as 12.0 when it has an empty cell.
      const values = cells.map((cell) => cell.replace(/^(\d+)\.0$/, "$1"));
      return sourceOf(fieldsFrom(table.headings.map((heading, index) => [heading, values[index]])), where);
    });
}

export function jsonRows(text: string, path: string): Row[] {
  const rows = itemsOf(fromJson(text, path));
  if (rows.length === 0) throw new SetupError(`${path} has no articles.`);
  if (!rows.some((row) => NAMES.body.some((name) => objectFields(row).has(name)))) {
    throw new SetupError(`${path} is not an export of articles: nothing in it has a "body".`);
  }
  return rows.map((row, index) => () => sourceOf(objectFields(row), `${path}, item ${index + 1}`));
}

export function jsonLinesRows(text: string, path: string): Row[] {
  return text.split("\n").flatMap((line, index) => {
    const where = `${path}, line ${index + 1}`;
    return line.trim() === "" ? [] : [() => sourceOf(objectFields(fromJson(line, where)), where)];
  });
}

/** One article, a list of them, a page of an API, or a list of such pages. */
function itemsOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value.flatMap(itemsOf);
  const fields = objectFields(value);
  const list = LISTS.map((name) => fields.get(name)).find((inner) => inner && typeof inner === "object");
  return list && !NAMES.body.some((name) => fields.has(name)) ? itemsOf(list) : [value];
}

function objectFields(value: unknown): Fields {
  return fieldsFrom(value && typeof value === "object" ? Object.entries(value) : []);
}

function sourceOf(fields: Fields, where: string): Source {
  const column = NAMES.body.find((name) => textOf(fields, [name]) !== undefined) ?? "";
  const body = textOf(fields, [column])?.replace(/\r\n?/g, "\n") ?? "";
  const isHtml = !column.includes("markdown") && (body.startsWith("<") || HTML.test(withoutCode(body)));
  return { fields, body, where, markup: isHtml ? "html" : "markdown" };
}
