import { join } from "node:path";
import { quotationOf } from "../../src/knowledge/article.ts";
import { openShelf } from "../../src/knowledge/shelf.ts";
import { scratchFolder } from "../support/scratch.ts";

type Files = Record<string, string | Uint8Array>;

const under = (folder: string, files: Files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));

/** A knowledge base of these files, with `data` as the site's data folder. */
export async function shelve(files: Files, data: Files = {}) {
  const dir = await scratchFolder({ ...under("tech", files), ...under("data", data) });
  return openShelf(join(dir, "tech"), "tech", { dataDir: join(dir, "data") })();
}

/** The same, with each passage as it is quoted. */
export async function load(files: Files, data: Files = {}) {
  const { articles, problems } = await shelve(files, data);
  return {
    problems,
    articles: articles.map((article) => ({ ...article, passages: article.passages.map(quotationOf) })),
  };
}

/** All that could be quoted from one file. */
export async function quoted(name: string, content: string, data: Files = {}) {
  return (await load({ [name]: content }, data)).articles.flatMap(({ passages }) => passages).join("\n");
}
