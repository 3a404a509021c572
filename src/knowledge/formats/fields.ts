import { z } from "zod";
import { SetupError } from "../../common/errors.ts";
import { oneLine, wordsOf } from "../../common/words.ts";
import { dayOf } from "./dates.ts";

/** Front matter, a page's meta tags or a row of an export, by `fieldName`. */
export type Fields = ReadonlyMap<string, unknown>;

/** What each help desk and site generator calls a thing, the most exact first. */
export const NAMES = {
  id: ["id", "articleid"],
  title: ["title", "articletitle", "name", "subject", "question"],
  body: [
    "bodymarkdown",
    "body",
    "articlebody",
    "htmlbody",
    "bodyhtml",
    "content",
    "markdown",
    "html",
    "text",
    "answer",
  ],
  // Zendesk's `url` is that of its API.
  url: ["htmlurl", "publicurl", "canonicalurl", "canonical", "url", "articleurl", "ogurl", "link", "permalink"],
  date: `editedat updatedat updated lastupdated lastupdatedat lasteditedtime lastedited lastmodified lastmodifiedat lastmod
    modified articlemodifiedtime savedat date`.split(/\s+/),
};

const UNPUBLISHED =
  /^(?:draft|archived?|unpublished|not ?published|deleted|hidden|(?:in|needs) review|in progress|not started)\b/i;
const STAFF_ONLY = /^(?:internal|private|confidential|unlisted|staff|agents?)(?:[ _-]only)?$/i;
const EVERYONE =
  /^(?:public|published|external|everyone|everybody|anyone|all|all users|customers?|visible|visible to all)$/i;
const INTERNAL_TITLE = /^(?:internal(?: only)?(?::| [-–—] ))|[[(]internal(?: only)?[\])]/im;
const NO_INDEX = /(?:^|[\s,])(?:noindex|none)\b/i;
const YesOrNo = z.stringbool({
  truthy: ["true", "yes", "y", "1", "on", "x", "checked"],
  falsy: ["false", "no", "n", "0", "off", "unchecked"],
});

/** "Updated At", `updated_at` and `updatedAt` are one name. */
export function fieldName(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

export function fieldsFrom(entries: Iterable<readonly [string, unknown]>): Fields {
  const fields = new Map<string, unknown>();
  for (const [heading, value] of entries) {
    if (isBlank(fields.get(fieldName(heading)))) fields.set(fieldName(heading), value);
  }
  return fields;
}

function isBlank(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return (
    value === undefined ||
    value === null ||
    (typeof value === "string" && /^(?:|null|~|n\/a|\[\])$/i.test(value.trim()))
  );
}

function valuesOf(fields: Fields, names: readonly string[]): string[] {
  return names
    .flatMap((name) => fields.get(name))
    .filter((value) => !isBlank(value) && typeof value !== "object")
    .map((value) => String(value).trim());
}

export function textOf(fields: Fields, names: readonly string[]): string | undefined {
  return valuesOf(fields, names)[0];
}

/** To guess at one of these could publish what was meant to stay inside, so a doubtful value refuses the article. */
function says(answer: boolean, fields: Fields, names: readonly string[], where: string): boolean {
  return names.some((name) => {
    const value = fields.get(name);
    if (isBlank(value)) return false;
    const { success, data } = YesOrNo.safeParse(typeof value === "object" ? value : String(value).trim());
    if (success) return data === answer;
    // Some sites put the date of publication here.
    if (name === "published" && dayOf(String(value))) return answer;
    throw new SetupError(`${where}: "${name}" is ${oneLine(JSON.stringify(value), 40)}. Write true or false.`);
  });
}

export function isDraft(fields: Fields, where: string): boolean {
  return (
    says(true, fields, ["draft", "isdraft", "archived"], where) ||
    says(false, fields, ["published", "ispublished"], where) ||
    valuesOf(fields, ["state", "status"]).some((state) => UNPUBLISHED.test(state.replace(/^\P{L}+/u, "")))
  );
}

export function objectFields(value: unknown): Fields {
  return fieldsFrom(value && typeof value === "object" ? Object.entries(value) : []);
}

/** A page that its site keeps out of menus or search is for those who were given its link. */
function isUnlisted(fields: Fields, where: string): boolean {
  const isSet = (answer: boolean, value: unknown): boolean => YesOrNo.safeParse(String(value)).data === answer;
  return (
    [fields, objectFields(fields.get("seo"))].some(
      (within) =>
        says(true, within, ["unlisted", "isunlisted", "hidden", "ishidden", "noindex"], where) ||
        valuesOf(within, ["robots", "metarobots", "googlebot"]).some((rules) => NO_INDEX.test(rules)),
    ) ||
    // Some sites keep other settings under these names, so another value is no fault.
    ["listed", "visible", "searchable", "search", "indexable"].some((name) => isSet(false, fields.get(name))) ||
    ["hide", "searchexclude", "excludefromsearch"].some((name) => isSet(true, fields.get(name))) ||
    isSet(true, objectFields(fields.get("search")).get("exclude"))
  );
}

export function isInternal(fields: Fields, title: string, where: string): boolean {
  const labels = valuesOf(fields, ["audience", "status", "state", "tags", "labels", "labelnames"]);
  const audiences = ["visibility", "access", "helpcenteraudience", "usersegment"];
  const segments = ["usersegmentid", "usersegmentids"];
  return (
    says(true, fields, ["internal", "isinternal", "internalonly", "private"], where) ||
    says(false, fields, ["public", "ispublic"], where) ||
    isUnlisted(fields, where) ||
    segments.some((name) => !isBlank(fields.get(name))) ||
    audiences.some((name) => !isBlank(fields.get(name)) && !EVERYONE.test(String(fields.get(name)).trim())) ||
    labels.flatMap((list) => list.split(/[,;|"[\]]/)).some((label) => STAFF_ONLY.test(label.trim())) ||
    INTERNAL_TITLE.test(title)
  );
}

export function idOf(fields: Fields, where: string): string | undefined {
  // JSON's longer numbers are rounded as they are read, and a spreadsheet rounds its own.
  const rounded = NAMES.id
    .map((name) => fields.get(name))
    .some((id) => typeof id === "number" && !Number.isSafeInteger(id));
  const id = textOf(fields, NAMES.id);
  if (rounded || /^\d[.,]\d+E\+\d+$/i.test(id ?? "")) {
    throw new SetupError(`${where}: the id ${id} has been rounded. Save ids as text.`);
  }
  return id && oneLine(id, 200);
}

export function idFromTitle(title: string): string {
  return wordsOf(title).join("-").slice(0, 80) || title;
}

/** A path such as `/refunds` is left out, as nobody could follow it from Slack. */
export function urlOf(fields: Fields): string | undefined {
  return valuesOf(fields, NAMES.url).find((url) => /^https?:\/\/\S+$/i.test(url) && URL.canParse(url));
}

export function dateOf(fields: Fields, where: string): { updatedAt?: string; problem?: string } {
  const written = textOf(fields, NAMES.date);
  const updatedAt = written && dayOf(written);
  if (written === undefined || updatedAt) return { updatedAt };
  return {
    problem: `${where} is loaded without its date: "${oneLine(written, 40)}" is unclear. Write it as 2026-03-31.`,
  };
}
