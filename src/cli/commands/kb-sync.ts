import { counted } from "../../common/words.ts";
import { readHelpCentre } from "../../work/helpdesk/help-centre.ts";
import { readEnvironment } from "../environment.ts";
import { helpdeskToRead } from "../helpdesk.ts";
import type { Host } from "../host.ts";
import { withDatabase } from "../storage.ts";

const MAX_PROBLEMS = 10;

export async function syncCommand({ desk, json }: { desk: string; json?: boolean }, host: Host): Promise<void> {
  const env = await readEnvironment(desk, host);
  const { copy, problems } = await readHelpCentre(await helpdeskToRead(env), host.interruption());
  for (const problem of problems.slice(0, MAX_PROBLEMS)) host.warn(problem);
  if (problems.length > MAX_PROBLEMS)
    host.warn(`There are ${counted(problems.length - MAX_PROBLEMS, "more problem")}.`);

  const { added, changed, removed } = await withDatabase(env, "kb", (records) => records.replaceSyncedArticles(copy));
  const articles = copy.articles.length;
  const internal = copy.articles.filter((article) => article.internal).length;
  if (json) host.printJson({ articles, internal, added, changed, removed, problems });
  else
    host.print(
      `Synced ${counted(articles, "article")}, ${internal} internal: ${added} new, ${changed} changed, ${removed} removed.`,
    );
}
