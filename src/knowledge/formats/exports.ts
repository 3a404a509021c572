import { basename, extname } from "node:path";
import { readTable } from "../../common/csv.ts";
import { SetupError } from "../../common/errors.ts";
import { fromJson } from "../../common/parse.ts";
import { withoutCode } from "./code-spans.ts";
import { type Item, itemsIn } from "./export-items.ts";
import { type Fields, fieldName, fieldsFrom, idFromTitle, idOf, isInternal, NAMES, textOf } from "./fields.ts";
import { hasBody, withFreshdeskMeanings } from "./freshdesk.ts";
import { NOTION_ID, type Row, type Source } from "./sources.ts";
import { translationsOf } from "./translations.ts";

const HTML = /<(?:p|div|br|h[1-6]|ul|ol|table|span|a|b|i|strong|em)(?:\s[^<>]*)?\/?>/i;

export function csvRows(text: string, path: string): Row[] {
  const isHeader = (cells: string[]): boolean =>
    cells.some((cell) => NAMES.title.includes(fieldName(cell))) && hasBody(fieldsFrom(cells.map((cell) => [cell, ""])));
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
  const items = itemsIn(fromJson(text, path));
  if (items.length === 0) throw new SetupError(`${path} has no articles.`);
  if (!items.some(({ fields }) => hasBody(fields))) {
    throw new SetupError(`${path} is not an export of articles: nothing in it has a "body".`);
  }
  return items.flatMap((item, index) => rowsOf(item, `${path}, item ${index + 1}`));
}

export function jsonLinesRows(text: string, path: string): Row[] {
  return text.split("\n").flatMap((line, index): Row[] => {
    if (line.trim() === "") return [];
    const where = `${path}, line ${index + 1}`;
    try {
      return itemsIn(fromJson(line, where)).flatMap((item) => rowsOf(item, where));
    } catch (error) {
      return [
        () => {
          throw error;
        },
      ];
    }
  });
}

/** An article, then its translations. */
function rowsOf({ fields, groups }: Item, where: string): Row[] {
  const isKeptInside = (marked: Fields, title = ""): boolean =>
    isInternal(withFreshdeskMeanings(marked, where), title, where);
  const inInternalGroup = (): boolean => groups.some((group) => isKeptInside(group));

  const translations = translationsOf(fields).map(
    ({ locale, fields: own }): Row =>
      () => {
        const title = textOf(fields, NAMES.title) ?? "";
        const translationOf = idOf(fields, where) ?? idFromTitle(title);
        const source = sourceOf(new Map([...own, ["id", `${translationOf}-${locale}`]]), `${where} (${locale})`);
        return { ...source, translationOf, internal: inInternalGroup() || isKeptInside(fields, title) };
      },
  );
  return [() => ({ ...sourceOf(fields, where), internal: inInternalGroup() }), ...translations];
}

function sourceOf(given: Fields, where: string): Source {
  const fields = withFreshdeskMeanings(given, where);
  const column = NAMES.body.find((name) => textOf(fields, [name]) !== undefined) ?? "";
  const body = textOf(fields, [column])?.replace(/\r\n?/g, "\n") ?? "";
  const isHtml = !column.includes("markdown") && (body.startsWith("<") || HTML.test(withoutCode(body)));
  return { fields, body, where, markup: isHtml ? "html" : "markdown" };
}
