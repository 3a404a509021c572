import { z } from "zod";
import { RetryLater } from "../../../common/errors.ts";
import { type Api, allPages, get, Id, waitingOutRateLimits } from "../api.ts";
import type { HelpArticle } from "../helpdesk.ts";
import { UnixTime } from "./api.ts";

/** Each article brings all its translations, and a response may be 10 MB at most. */
const PAGE_SIZE = "30";

const Content = z.object({
  title: z.string().nullish(),
  description: z.string().nullish(),
  body: z.string().nullish(),
  url: z.string().nullish(),
  state: z.string().nullish(),
  updated_at: UnixTime.nullish(),
});

const Article = Content.extend({
  id: Id,
  default_locale: z.string().nullish(),
  help_center_audience: z.string().nullish(),
  // Beside the locales is a `type`, which is a string.
  translated_content: z.record(z.string(), z.union([Content, z.string()]).nullable()).nullish(),
});
type Article = z.infer<typeof Article>;

const ArticlesPage = z.object({
  data: z.array(Article),
  total_count: z.number().nullish(),
  pages: z
    .object({
      page: z.number().nullish(),
      total_pages: z.number().nullish(),
      next: z.union([z.url(), z.object({ starting_after: z.string().nullish() })]).nullish(),
    })
    .nullish(),
});
type ArticlesPage = z.infer<typeof ArticlesPage>;
type Query = Record<string, string>;

export function articlesPage(api: Api, paging: Query, signal?: AbortSignal): Promise<ArticlesPage> {
  return get(api, { path: "/articles", query: { per_page: PAGE_SIZE, ...paging }, signal }, ArticlesPage);
}

/** The specification shows a cursor, and the service is reported to number its pages. */
function nextQuery({ pages }: ArticlesPage): Query | undefined {
  const { next, page, total_pages: total } = pages ?? {};
  if (typeof next === "string") return Object.fromEntries(new URL(next).searchParams);
  if (next?.starting_after) return { starting_after: next.starting_after };
  return page && total && page < total ? { page: String(page + 1) } : undefined;
}

export async function listArticles(api: Api, signal?: AbortSignal): Promise<HelpArticle[]> {
  const pages = await allPages<ArticlesPage, Query>(api, async (paging = {}) => {
    const page = await waitingOutRateLimits(api.bounds, () => articlesPage(api, paging, signal), signal);
    return { items: [page], next: nextQuery(page) };
  });
  const listed = pages.flatMap(({ data }) => data);
  const articles = new Map(listed.map((article) => [article.id, article]));
  // The latest edit is listed first, so one made meanwhile shifts the pages, and an article would seem deleted.
  if (articles.size < listed.length || new Set(pages.map(({ total_count }) => total_count)).size > 1)
    throw new RetryLater("Intercom's articles changed while they were being read. Try again.", { retryAfterMs: 5_000 });
  return [...articles.values()].flatMap(publishedLanguages);
}

/** An article's own state is only that of its default language. */
function publishedLanguages(article: Article): HelpArticle[] {
  const { id, default_locale: ownLocale } = article;
  const translations = Object.entries(article.translated_content ?? {}).flatMap(([locale, content]) =>
    content && typeof content === "object" ? [{ ...content, locale }] : [],
  );
  const own = translations.find(({ locale, body }) => (ownLocale ? locale === ownLocale : body === article.body));
  const original = { ...article, locale: undefined };

  return [original, ...translations.filter((translation) => translation !== own)]
    .filter(({ state }) => state === "published")
    .map((one) => ({
      id: one.locale ? `${id}-${one.locale}` : id,
      title: one.title ?? "",
      summary: one.description ?? undefined,
      html: one.body ?? "",
      url: one.url ?? undefined,
      updatedAt: one.updated_at?.toISOString(),
      labels: [],
      isRestricted: article.help_center_audience !== "everyone",
      translationOf: one.locale && article.state === "published" ? id : undefined,
    }));
}
