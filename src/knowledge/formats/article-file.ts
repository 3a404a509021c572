import { existsSync } from "node:fs";
import { extname } from "node:path";
import { setImmediate } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { errorCode, SetupError } from "../../common/errors.ts";
import { readTextSync } from "../../common/files.ts";
import { counted } from "../../common/words.ts";
import type { Article } from "../article.ts";
import type { ListedFile } from "../folder.ts";
import { articleFrom } from "./articles.ts";
import { docxSource } from "./docx.ts";
import { csvRows, jsonLinesRows, jsonRows } from "./exports.ts";
import { pdfSource } from "./pdf/pdf.ts";
import { type Markup, pageSource, type Row, type Source } from "./sources.ts";
import type { SiteData } from "./templates/site-data.ts";

const MAX_MEGABYTES = 50;
const MAX_PROBLEMS_PER_FILE = 10;

const PAGES: Record<string, Markup> = {
  ".md": "markdown",
  ".markdown": "markdown",
  ".mdx": "mdx",
  ".txt": "text",
  ".html": "html",
  ".htm": "html",
};
const EXPORTS: Record<string, (text: string, path: string) => Row[]> = {
  ".csv": csvRows,
  ".tsv": csvRows,
  ".json": jsonRows,
  ".jsonl": jsonLinesRows,
  ".ndjson": jsonLinesRows,
};
const DOCUMENTS: Record<string, (path: string) => Promise<Source>> = { ".pdf": pdfSource, ".docx": docxSource };
/** Someone who adds one of these expects it to be read, which is not so of a picture. */
const UNREAD = /^\.(?:doc|odt|rtf|pages|xlsx?|ods|pptx?|rst|adoc|xml|zip)$/;
const INTERNAL_FOLDER = /(?:^|\/)_?internal\//i;

export interface FileContents {
  file: ListedFile;
  articles: Article[];
  problems: string[];
  /** Whether it holds many articles, so that its name is no id. */
  isExport: boolean;
  /** The site's values that it uses, and that were not found. */
  lacks: Set<string>;
  usesSiteData: boolean;
}

/** Never throws: whatever is wrong with a file or a row is named in `problems`. */
export async function readArticleFile(file: ListedFile, kb: string, data: SiteData): Promise<FileContents> {
  const articles: Article[] = [];
  const problems: string[] = [];
  const lacks = new Set<string>();
  let usesSiteData = false;
  async function lookUp(name: string): Promise<string | undefined> {
    usesSiteData = true;
    const value = await data.lookUp(name);
    if (value === undefined) lacks.add(name);
    return value;
  }
  function failed(error: unknown): [] {
    const cause = errorCode(error) ?? (error instanceof RangeError ? "its markup is nested too deeply" : String(error));
    problems.push(error instanceof SetupError ? error.message : `Cannot read ${file.path}: ${cause}.`);
    return [];
  }

  for (const row of await rowsOf(file).catch(failed)) {
    // Reading thousands of articles must not hold up Slack's acknowledgements.
    await setImmediate();
    try {
      const { article, problem } = await articleFrom(row(), kb, lookUp);
      if (article) articles.push(INTERNAL_FOLDER.test(file.name) ? { ...article, internal: true } : article);
      if (problem) problems.push(problem);
    } catch (error) {
      failed(error);
    }
  }

  const more = problems.splice(MAX_PROBLEMS_PER_FILE);
  if (more.length > 0) problems.push(`${file.path} has ${counted(more.length, "more problem")}.`);
  return { file, articles, problems, lacks, usesSiteData, isExport: extname(file.path).toLowerCase() in EXPORTS };
}

async function rowsOf(file: ListedFile): Promise<Row[]> {
  const { path, bytes } = file;
  if (belongsToPage(file)) return [];
  const extension = extname(path).toLowerCase();
  if (UNREAD.test(extension)) {
    throw new SetupError(`${path} is not read. Save it as Markdown, text, HTML, PDF, DOCX, CSV or JSON.`);
  }
  const [markup, document, exported] = [PAGES[extension], DOCUMENTS[extension], EXPORTS[extension]];
  if (!markup && !document && !exported) return [];
  if (bytes > MAX_MEGABYTES * 1e6) throw new SetupError(`${path} is over ${MAX_MEGABYTES} MB. Split it up.`);
  if (exported) return exported(textIn(path), path);

  const source = markup ? pageSource(textIn(path), path, markup) : await document?.(path);
  return source ? [() => source] : [];
}

/** Confluence puts a page's attachments under its id, and a browser puts a saved page's parts in a folder beside it. */
function belongsToPage({ name, path }: ListedFile): boolean {
  const page = /^(.+)_files[/\\]/.exec(path)?.[1];
  const isSaved = page !== undefined && [".html", ".htm"].some((extension) => existsSync(page + extension));
  return isSaved || /(?:^|\/)attachments\/\d+\/\d+\.\w+$/.test(name);
}

function textIn(path: string): string {
  const text = readTextSync(path);
  if (text.includes("\0")) throw new SetupError(`Cannot read ${path}: it is not UTF-8 text. Save it as UTF-8.`);
  // Pasted text brings no-break spaces and terminal colours, and either would hide the markup beside it.
  const plain = stripVTControlCharacters(text).replaceAll("\u00a0", " ");
  return plain.replace(/\r\n?/g, "\n").normalize();
}
