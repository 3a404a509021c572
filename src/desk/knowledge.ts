import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Specialist } from "../agents/team.ts";
import { SetupError } from "../common/errors.ts";
import { type Article, loadArticles } from "../knowledge/articles.ts";

export async function loadKnowledge(
  root: string,
  specialists: readonly Specialist[],
): Promise<{ articles: Article[]; warnings: string[] }> {
  const used = new Set(specialists.flatMap(({ kbs }) => kbs));
  const loaded = [];
  for (const kb of used) {
    const dir = join(root, kb);
    if (!existsSync(dir)) throw new SetupError(`A specialist reads its articles from ${dir}. Create that folder.`);
    const { articles, problems } = await loadArticles(dir, kb);
    loaded.push({
      articles,
      warnings: articles.length > 0 ? problems : [...problems, `${dir} has no Markdown articles.`],
    });
  }

  const unread = (await readdir(root, { withFileTypes: true }))
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith(".") && !used.has(entry.name))
    .map(({ name }) => `No specialist reads ${join(root, name)}. Add specialists/${name.toLowerCase()}.md.`);
  return {
    articles: loaded.flatMap(({ articles }) => articles),
    warnings: [...loaded.flatMap(({ warnings }) => warnings), ...unread],
  };
}
