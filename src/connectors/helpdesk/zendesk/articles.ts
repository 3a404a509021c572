import { z } from "zod";
import { type Api, get, Id, waitingOutRateLimits } from "../api.ts";
import type { HelpArticle } from "../helpdesk.ts";
import { Page, pagesOf } from "./api.ts";

/** Each article brings all its translations, and a response may be 10 MB at most. */
const PAGE_SIZE = "30";

const Translation = z.object({
  locale: z.string(),
  title: z.string().nullish(),
  body: z.string().nullish(),
  html_url: z.string().nullish(),
  draft: z.boolean(),
  edited_at: z.string().nullish(),
  updated_at: z.string().nullish(),
});

const Article = Translation.extend({
  id: Id,
  label_names: z.array(z.string()).nullish(),
  user_segment_id: Id.nullish(),
  user_segment_ids: z.array(Id).nullish(),
  translations: z.array(Translation).nullish(),
});

const ArticlesPage = Page.extend({ articles: z.array(Article) });

export function articlesPage(
  api: Api,
  paging: Record<string, string>,
  signal?: AbortSignal,
): Promise<z.infer<typeof ArticlesPage>> {
  const advice = (status: number): string =>
    status === 403 || status === 404
      ? "Check that the help centre is switched on, and that the user who created the OAuth client may read it."
      : api.advice(status);
  const query = { "page[size]": PAGE_SIZE, include: "translations", ...paging };
  return get({ ...api, advice }, { path: "/help_center/articles", query, signal }, ArticlesPage);
}

export async function listArticles(api: Api, signal?: AbortSignal): Promise<HelpArticle[]> {
  const pages = await pagesOf(api, (paging) =>
    waitingOutRateLimits(api.bounds, () => articlesPage(api, paging, signal), signal),
  );
  return pages.flatMap(({ articles }) => articles).flatMap(publishedLanguages);
}

/** Zendesk lists whatever our user may see, so only an article with no user segment is public. */
function publishedLanguages(article: z.infer<typeof Article>): HelpArticle[] {
  const { id, locale, user_segment_id: segment, user_segment_ids: segments } = article;
  const others = (article.translations ?? []).filter((translation) => translation.locale !== locale);
  return [article, ...others]
    .filter(({ draft }) => !draft)
    .map((one) => ({
      id: one === article ? id : `${id}-${one.locale}`,
      title: one.title ?? "",
      html: one.body ?? "",
      url: one.html_url ?? undefined,
      updatedAt: one.edited_at ?? one.updated_at ?? undefined,
      labels: article.label_names ?? [],
      isRestricted: Boolean(segment || segments?.length),
      translationOf: one === article || article.draft ? undefined : id,
    }));
}
