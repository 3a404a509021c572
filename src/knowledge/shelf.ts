import { extname, resolve } from "node:path";
import { counted, GAP } from "../common/words.ts";
import type { Article } from "./article.ts";
import { listFiles } from "./folder.ts";
import { type FileContents, readArticleFile } from "./formats/article-file.ts";
import { openSiteData } from "./formats/templates/site-data.ts";
import { publishedUrl } from "./links.ts";
import { openShelfCache } from "./shelf-cache.ts";

export interface Shelved {
  articles: Article[];
  /** Each file or row that could not be read, with the cause. */
  problems: string[];
}

/** A folder that is read faster than this is not worth a copy in the cache. */
const SLOW_READING_MS = 500;

interface ShelfOptions {
  /** The shared values and snippets of the site that the articles came from. */
  dataDir: string;
  baseUrl?: string | undefined;
  cacheDir?: string | undefined;
}

/** One knowledge base's folder. Each call reads only the files that changed, and gives the same object if none did. */
export function openShelf(
  dir: string,
  kb: string,
  { dataDir, baseUrl, cacheDir }: ShelfOptions,
): () => Promise<Shelved> {
  let data = openSiteData(dataDir);
  const cache = cacheDir ? openShelfCache(cacheDir, [resolve(dir), kb, baseUrl]) : undefined;
  let known: Map<string, FileContents> | undefined;
  let last: { stamp: string; shelved: Shelved } | undefined;

  return async () => {
    if (await data.isStale()) [data, known, last] = [openSiteData(dataDir), new Map(), undefined];
    const { files, problems } = await listFiles(dir);
    const stamp = JSON.stringify([files.map((file) => file.name + file.stamp), problems]);
    if (last?.stamp === stamp) return last.shelved;

    known ??= byName((await cache?.load()) ?? []);
    const started = performance.now();
    const contents: FileContents[] = [];
    for (const file of files) {
      const before = known.get(file.name);
      contents.push(
        before?.file.stamp === file.stamp ? before : linked(await readArticleFile(file, kb, data), baseUrl),
      );
    }
    known = byName(contents);
    if (performance.now() - started > SLOW_READING_MS) await cache?.save(contents);

    const articles = withDistinctIds(contents);
    const all = [
      ...problems,
      ...contents.flatMap((one) => one.problems),
      ...lacking(contents, dir, dataDir),
      ...(articles.length === 0 ? [`${dir} has no articles.`] : []),
    ];
    last = { stamp, shelved: { articles, problems: all } };
    return last.shelved;
  };
}

function byName(contents: readonly FileContents[]): Map<string, FileContents> {
  return new Map(contents.map((one) => [one.file.name, one]));
}

/** An internal article is not on the public site. */
function linked(contents: FileContents, baseUrl: string | undefined): FileContents {
  if (!baseUrl) return contents;
  const file = contents.isExport ? undefined : contents.file.name;
  const articles = contents.articles.map((article) =>
    article.url || article.internal ? article : { ...article, url: publishedUrl(baseUrl, article, file) },
  );
  return { ...contents, articles };
}

function lacking(contents: readonly FileContents[], dir: string, dataDir: string): string[] {
  const names = new Set(contents.flatMap(({ lacks }) => [...lacks]));
  if (names.size === 0) return [];
  const what = `${counted(names.size, "template value")}, such as ${[...names][0]}`;
  return [`Quotes from ${dir} show ${GAP} in place of ${what}. Copy the site's data folder to ${dataDir}.`];
}

/** Articles that share an id are told apart by their path, then by its extension, then by a number. */
function withDistinctIds(contents: readonly FileContents[]): Article[] {
  const all = contents.flatMap(({ file: { name }, articles, isExport }) => {
    const stem = name.slice(0, name.length - extname(name).length);
    return articles.map((article, index) => {
      const longer = isExport ? [`${stem}/${article.id}`, `${name}/${article.id}-${index + 1}`] : [stem, name];
      return { article, id: article.id, file: name, longer };
    });
  });
  for (const step of [0, 1]) {
    const uses = new Map<string, number>();
    for (const { id } of all) uses.set(id, (uses.get(id) ?? 0) + 1);
    for (const entry of all) if (uses.get(entry.id) !== 1) entry.id = entry.longer[step] ?? entry.id;
  }
  const renamed = new Map(all.map(({ article, id, file }) => [`${file}/${article.id}`, id]));
  return all.map(({ article, id, file }) => {
    const translationOf = renamed.get(`${file}/${article.translationOf}`) ?? article.translationOf;
    return id === article.id && translationOf === article.translationOf ? article : { ...article, id, translationOf };
  });
}
