import { mkdir, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { stringify } from "yaml";
import { errorCode, SetupError } from "../../common/errors.ts";
import { counted, oneLine } from "../../common/words.ts";
import { type Article, SHARED } from "../../knowledge/article.ts";
import type { LearnedArticle } from "../../store/articles.ts";
import { readEnvironment } from "../environment.ts";
import type { Host } from "../host.ts";
import { withRecords } from "../storage.ts";

async function savedArticles(desk: string, host: Host): Promise<LearnedArticle[]> {
  return withRecords(await readEnvironment(desk, host), "kb", ({ articles }) => articles());
}

/** Synced articles count only while the desk names a helpdesk. */
export async function storedArticles(
  desk: string,
  host: Host,
): Promise<{ saved: LearnedArticle[]; synced: Article[] }> {
  const env = await readEnvironment(desk, host);
  const { helpdesk } = await (await import("../../desk/settings.ts")).loadSettings(env.deskDir);
  return withRecords(env, "kb", async ({ articles, syncedArticles }) => ({
    saved: await articles(),
    synced: helpdesk ? await syncedArticles() : [],
  }));
}

export async function listCommand({ desk, json }: { desk: string; json?: boolean }, host: Host): Promise<void> {
  const { saved, synced } = await storedArticles(desk, host);
  if (saved.length + synced.length === 0)
    host.note("No articles have been saved. An approver can save one when resolving a ticket.");
  for (const article of saved) {
    const { id, specialist, title, by, at, ticket } = article;
    if (json) host.printJson(article);
    else host.print(`${id}  ${specialist}  ${oneLine(title, 70)}  (${by.name}, ${at.slice(0, 10)}, from ${ticket})`);
  }
  for (const { id, title, url = null, updatedAt = null, internal = false } of synced) {
    const details = ["synced", internal && "internal", updatedAt].filter(Boolean).join(", ");
    if (json) host.printJson({ id, title, url, updatedAt, internal, synced: true });
    else host.print(`${id}  shared  ${oneLine(title, 70)}  (${details})`);
  }
}

export async function exportCommand(dir: string, { desk }: { desk: string }, host: Host): Promise<void> {
  const { loadDesk } = await import("../../desk/desk.ts");
  const { specialists, library } = (await loadDesk(host.locate(desk))).team;
  // One article in a specialist's folder makes a help centre sorted, and those outside such folders are then not read.
  const isUnsorted = library.articles.length > 0 && library.articles.every(({ kb }) => kb === SHARED);
  const staysUnsorted = isUnsorted && relative(host.locate(desk), host.locate(dir)) === "kb";
  let written = 0;
  for (const article of await savedArticles(desk, host)) {
    const own = specialists.find(({ name }) => name === article.specialist)?.kbs[0] ?? article.specialist;
    const kb = staysUnsorted ? SHARED : own;
    const path = join(host.locate(dir), kb, `${article.id}.md`);
    try {
      await mkdir(join(host.locate(dir), kb), { recursive: true });
      // Someone may have edited an earlier export.
      await writeFile(path, markdownOf(article), { flag: "wx" });
      written++;
    } catch (cause) {
      if (errorCode(cause) !== "EEXIST") throw new SetupError(`Cannot write ${path} (${errorCode(cause)}).`, { cause });
      host.note(`Left ${path} as it is. Delete it to export it again.`);
    }
  }
  host.note(`Wrote ${counted(written, "article")} to ${dir}.`);
}

/** The body was typed as plain text, so what Markdown would take for markup is escaped. */
function markdownOf({ id, title, question, body, by, at }: LearnedArticle): string {
  const text = body.replace(/[\\`*<[{]|(?<!\w)_|^#|&(?=\w+;)/gm, "\\$&");
  return `---\n${stringify({ id, title, question, savedBy: by.name, savedAt: at })}---\n\n${text}\n`;
}

export async function removeCommand(id: string, { desk }: { desk: string }, host: Host): Promise<void> {
  const removed = await withRecords(await readEnvironment(desk, host), "kb", ({ removeArticle }) => removeArticle(id));
  if (!removed) throw new SetupError(`There is no saved article "${id}". \`backline kb list\` lists them.`);
  host.note(`Removed ${id}.`);
}
