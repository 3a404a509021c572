import { type Fields, NAMES, objectFields, textOf } from "./fields.ts";

const PUBLICATION = ["state", "status", "draft", "published"];

export interface Translation {
  locale: string;
  fields: Fields;
}

/** Intercom keys an article's translations by locale, and Zendesk lists them. Both repeat the original among them. */
export function translationsOf(article: Fields): Translation[] {
  const all = article.get("translatedcontent") ?? article.get("translations");
  if (!(all instanceof Object)) return [];
  const ownLocale = textOf(article, ["locale", "defaultlocale"])?.toLowerCase();
  const ownBody = textOf(article, NAMES.body);

  return Object.entries(all).flatMap(([key, value]) => {
    const own = objectFields(value);
    const locale = textOf(own, ["locale"]) ?? key;
    const body = textOf(own, NAMES.body);
    const isOriginal = ownLocale ? locale.toLowerCase() === ownLocale : body === ownBody;
    if (isOriginal || body === undefined) return [];

    // Each language is published separately. One that does not say follows its original.
    const inherited = ["archived", ...(PUBLICATION.some((name) => own.has(name)) ? [] : PUBLICATION)];
    return [{ locale, fields: new Map([...inherited.map((name) => [name, article.get(name)] as const), ...own]) }];
  });
}
