import { basename, extname } from "node:path";
import { SetupError } from "../../common/errors.ts";
import { frontMatter } from "../../common/parse.ts";
import { type Fields, fieldsFrom } from "./fields.ts";
import { readPage } from "./saved-page.ts";

/** "marked" is plain text with the marks of marks.ts. */
export type Markup = "markdown" | "mdx" | "html" | "text" | "marked";

/** An article as it was found, before its markup is read. */
export interface Source {
  fields: Fields;
  body: string;
  markup: Markup;
  /** Its file, and its row if it has one. */
  where: string;
  /** For want of an id or a title in `fields`. */
  fallback?: { id: string; title: string };
  /** Set when its folder or its original is internal, whatever its own fields say. */
  internal?: boolean;
  translationOf?: string;
  /** What was lost in reading it. */
  problem?: string;
}

/** Reading is put off, so that one bad row can fail alone. */
export type Row = () => Source;

/** Notion ends the name of each file that it exports with the page's id. */
export const NOTION_ID = / [0-9a-f]{32}(?:_all)?$/;

export function fallbackFor(path: string): { id: string; title: string } {
  const id = basename(path, extname(path));
  return { id, title: id.replace(NOTION_ID, "") };
}

/** A file that holds one article. Undefined when it only lists others. */
export function pageSource(text: string, path: string, markup: Markup): Source | undefined {
  const { entries, body } = headed(text, path);
  const source = { markup, where: path, fallback: fallbackFor(path) };

  if (markup === "html") {
    const page = readPage(body);
    if (!page) return undefined;
    const fields = fieldsFrom([...entries, ["title", page.title], ...page.fields]);
    return { ...source, fields, body: page.body };
  }
  if (markup === "text") {
    const [line = "", title] = /^\s*([^\n]{0,99}[^\s.:,;!])[ \t]*\n(?:[=-]{3,}\n|[ \t]*\n)(?=\s*\S)/.exec(body) ?? [];
    if (fieldsFrom(entries).has("title")) return { ...source, fields: fieldsFrom(entries), body };
    return { ...source, fields: fieldsFrom([...entries, ["title", title]]), body: body.slice(line.length) };
  }
  const notion = NOTION_ID.test(source.fallback.id) ? notionProperties(body) : { entries: [], body };
  return { ...source, fields: fieldsFrom([...entries, ...notion.entries]), body: notion.body };
}

interface Headed {
  entries: [string, unknown][];
  body: string;
}

/** Front matter that is not read would be quoted, and its `draft` or `internal` missed. */
function headed(text: string, path: string): Headed {
  if (/^\s*\+\+\+\n/.test(text))
    throw new SetupError(`${path} has TOML front matter. Write it as YAML, between --- lines.`);
  const { fields, body } = frontMatter(text, path, "failsafe");
  if (body === text && /^\s*---[ \t]*\n\s*[\w-]+:/.test(text)) {
    throw new SetupError(`The front matter of ${path} never ends. Close it with a --- line.`);
  }
  if (
    body === text &&
    /^---[ \t]*\n(?:[\w-]+:.*\n)+?(?<=\n(?:title|draft|internal):.*\n)/i.test(
      text.slice(text.indexOf("\n---") + 1, 1_000),
    )
  ) {
    throw new SetupError(`${path} has text above its front matter. Move the front matter to the top.`);
  }
  if (fields === "") return { entries: [], body };
  if (typeof fields !== "object" || Array.isArray(fields)) {
    throw new SetupError(`The front matter of ${path} is not a list of "name: value" lines.`);
  }
  return { entries: Object.entries(fields ?? {}), body };
}

/** A database's page has its properties in a paragraph under the title. */
function notionProperties(markdown: string): Headed {
  const [whole = "", heading = "", lines = ""] =
    /^(# .*\n\n)((?:[^\n:.]{1,40}: .*(?:\n|$))+)(?:\n|$)/.exec(markdown) ?? [];
  const entries = [...lines.matchAll(/^([^:\n]+): (.*)$/gm)].map(([, name = "", value]): [string, unknown] => [
    name,
    value,
  ]);
  // A lone sentence such as "Note: refunds take a week." is the page's own text.
  if (entries.length === 1 && /[.!?]\s*$/.test(lines)) return { entries: [], body: markdown };
  return { entries, body: heading + markdown.slice(whole.length) };
}
