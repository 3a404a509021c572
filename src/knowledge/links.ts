import { posix } from "node:path";
import type { Article } from "./article.ts";

/** Where a site at `baseUrl` publishes an article. `file` is its path in the knowledge base, or nothing for an export's row. */
export function publishedUrl(baseUrl: string, { id, slug }: Article, file: string | undefined): string {
  const { dir, name, ext } = posix.parse(file ?? "");
  const page = /^\.(?:pdf|docx|html?)$/i.test(ext) ? name + ext : /^(?:_?index|readme)$/i.test(name) ? "" : name;
  const path = slug?.startsWith("/") ? slug : posix.join(dir, slug ?? (file === undefined ? id : page));
  const parts = path.split("/").filter((part) => !/^\.{0,2}$/.test(part));
  return `${baseUrl.replace(/\/+$/, "")}/${parts.map(encodeURIComponent).join("/")}`;
}
