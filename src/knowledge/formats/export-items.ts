import { type Fields, objectFields, textOf } from "./fields.ts";
import { hasBody } from "./freshdesk.ts";

/** Where Zendesk, Intercom and others put the list in a page of their API. */
const LISTS = ["articles", "data", "results", "items", "article"];
const FOLDERS = ["folders", "allfolders", "publicfolders", "subfolders", "folder"];
const GROUPS = [...FOLDERS, "categories", "category", "sections", "collections"];

/** What should be an article, with the categories and folders that it is in. */
export interface Item {
  fields: Fields;
  groups: Fields[];
}

/** One article, a list of them, a page of an API, a tree of categories and folders, or a list of any of these. */
export function itemsIn(json: unknown): Item[] {
  const items: Item[] = [];
  const folders = new Map<string | undefined, Fields[]>();

  function visit(value: unknown, groups: Fields[], key: string): void {
    if (Array.isArray(value)) {
      for (const inner of value) visit(inner, groups, key);
      return;
    }
    const fields = objectFields(value);
    const holds = (name: string): boolean => fields.get(name) instanceof Object;
    const list = LISTS.find(holds);
    const inner = [...(list ? [list] : []), ...GROUPS.filter(holds)];
    const isGroup = GROUPS.includes(key) || (inner.length > 0 && (list !== undefined || !fields.has("title")));
    if (hasBody(fields) || !isGroup) {
      items.push({ fields, groups: holds("folder") ? [...groups, objectFields(fields.get("folder"))] : groups });
      return;
    }
    const within = [...groups, fields];
    if (FOLDERS.includes(key) && fields.has("id")) folders.set(textOf(fields, ["id"]), within);
    for (const name of inner) visit(fields.get(name), within, name);
  }

  visit(json, [], "");
  // Folders may be listed beside the articles, which then hold only a folder's id.
  return items.map(({ fields, groups }) => ({
    fields,
    groups: [...groups, ...(folders.get(textOf(fields, ["folderid"])) ?? [])],
  }));
}
