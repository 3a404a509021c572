import { setImmediate } from "node:timers/promises";
import { SetupError } from "../../common/errors.ts";
import type { HelpArticle, Helpdesk } from "../../connectors/helpdesk/helpdesk.ts";
import { type Article, SHARED } from "../../knowledge/article.ts";
import { articleFrom } from "../../knowledge/formats/articles.ts";
import { fieldsFrom } from "../../knowledge/formats/fields.ts";
import type { Source } from "../../knowledge/formats/sources.ts";
import type { HelpCentreCopy } from "../../store/synced-articles.ts";

/** Reads the whole help centre, or throws. An article that cannot be read is left out, and named in `problems`. */
export async function readHelpCentre(
  helpdesk: Helpdesk,
  signal: AbortSignal,
): Promise<{ copy: HelpCentreCopy<Article>; problems: string[] }> {
  const readAt = new Date().toISOString();
  const articles = new Map<string, Article>();
  const problems: string[] = [];

  for (const listed of await helpdesk.articles(signal)) {
    // Reading thousands of articles must not hold up Slack's acknowledgements.
    await setImmediate(undefined, { signal });
    const source = sourceOf(listed);
    try {
      const { article, problem } = await articleFrom(source, SHARED, async () => undefined);
      if (article) articles.set(article.id, article);
      if (problem) problems.push(problem);
    } catch (error) {
      problems.push(error instanceof SetupError ? error.message : `${source.where} has markup that cannot be read.`);
    }
  }
  return { copy: { articles: [...articles.values()], readAt }, problems };
}

function sourceOf({
  id,
  title,
  summary,
  html,
  url,
  updatedAt,
  labels,
  isRestricted,
  translationOf,
}: HelpArticle): Source {
  return {
    fields: fieldsFrom(Object.entries({ id, title, description: summary, url, updatedAt, labels })),
    body: html.replaceAll("\0", "").normalize(),
    markup: "html",
    where: `The help centre's article ${id}`,
    internal: isRestricted,
    translationOf,
  };
}
