import { readdir } from "node:fs/promises";
import { basename, extname, join, sep } from "node:path";
import { z } from "zod";
import { SetupError } from "../common/errors.ts";
import { readText } from "../common/files.ts";
import { checked, frontMatter } from "../common/parse.ts";
import { splitMarkdown } from "./passages.ts";

export interface Article {
  /** The knowledge base that holds it: its folder under `kb`. */
  kb: string;
  id: string;
  title: string;
  passages: string[];
  /** A question that it answers. It is searched, and never quoted. */
  question?: string;
  /** Who saved it from a ticket. */
  author?: string;
  /** What to ask other specialists, by name, before it can be applied. */
  needs?: Record<string, string> | undefined;
  /** The actions that its remedy takes, all of them or none. */
  actions?: string[] | undefined;
}

const label = z.union([z.string(), z.number()]).transform(String).nullish();
const Fields = z.object({
  id: label,
  title: label,
  question: label,
  savedBy: label,
  needs: z.record(z.string(), z.string()).optional().catch(undefined),
  actions: z.array(z.string()).optional().catch(undefined),
});

const ARTICLE_FILE = /\.(md|markdown)$/i;

/** A file that cannot be read is named in `problems`, and the rest still load. */
export async function loadArticles(dir: string, kb: string): Promise<{ articles: Article[]; problems: string[] }> {
  const files = (await readdir(dir, { recursive: true }))
    .filter((file) => ARTICLE_FILE.test(file) && !file.split(sep).some((part) => part.startsWith(".")))
    .sort();

  const loaded: { file: string; article: Article }[] = [];
  const problems: string[] = [];
  for (const file of files) {
    try {
      loaded.push({ file, article: await readArticle(join(dir, file), kb) });
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      problems.push(error.message);
    }
  }

  const uses = new Map<string, number>();
  for (const { article } of loaded) uses.set(article.id, (uses.get(article.id) ?? 0) + 1);
  const articles = loaded.map(({ file, article }) => {
    return uses.get(article.id) === 1
      ? article
      : { ...article, id: file.replace(ARTICLE_FILE, "").replaceAll(sep, "/") };
  });
  return { articles, problems };
}

async function readArticle(path: string, kb: string): Promise<Article> {
  const { fields, body } = frontMatter(await readText(path), path);
  const { id, title, question, savedBy, needs, actions } = checked(Fields, fields, `The front matter of ${path}`);
  const { heading, passages } = splitMarkdown(body);
  const name = basename(path, extname(path));
  return {
    kb,
    id: id || name,
    title: title || heading || name,
    passages,
    needs,
    actions,
    question: question ?? undefined,
    author: savedBy ?? undefined,
  };
}
