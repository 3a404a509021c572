import { SetupError } from "../../common/errors.ts";
import { type Fields, NAMES, textOf } from "./fields.ts";

const BODY = ["description", "descriptiontext", "descunhtml"];
const STATUSES = new Map([
  ["1", "draft"],
  ["2", "published"],
]);
/** The other numbers are for signed-in users, agents, bots, or chosen companies and segments. */
const VISIBLE_TO_ALL = "1";

/** Elsewhere a `description` is a summary, and all sorts of files have one. */
function isFreshdeskArticle(fields: Fields): boolean {
  const has = (names: readonly string[]): boolean => names.some((name) => fields.has(name));
  return !has(NAMES.body) && has(["title"]) && has(BODY) && has(["status", "folderid", ...BODY.slice(1)]);
}

export function hasBody(fields: Fields): boolean {
  return NAMES.body.some((name) => fields.has(name)) || isFreshdeskArticle(fields);
}

/** Freshdesk's article or folder in the words that other helpdesks use. Anything else is returned as it is. */
export function withFreshdeskMeanings(fields: Fields, where: string): Fields {
  const isArticle = isFreshdeskArticle(fields);
  if (!isArticle && hasBody(fields)) return fields;

  const meant = new Map(fields);
  const visibility = textOf(fields, ["visibility", "foldervisibility"]);
  if (visibility) meant.set("visibility", visibility === VISIBLE_TO_ALL ? "public" : visibility);
  if (!isArticle) return meant;

  const status = textOf(fields, ["status"]) ?? "";
  if (/^\d+$/.test(status) && !STATUSES.has(status)) {
    throw new SetupError(`${where}: "status" is ${status}. Write 1 for a draft, or 2 for a published article.`);
  }
  meant.delete("description");
  return meant.set("body", textOf(fields, BODY)).set("status", STATUSES.get(status) ?? status);
}
