import type { Specialist, Team } from "../agents/team.ts";
import type { Log } from "../common/log.ts";
import type { Article } from "../knowledge/article.ts";
import { createLibrary, type Library } from "../knowledge/library.ts";
import { splitText } from "../knowledge/passages.ts";
import { type LearnedArticle, listArticles } from "../store/articles.ts";
import type { Db } from "../store/database.ts";
import { listSyncedArticles } from "../store/synced-articles.ts";

/** Goes by the database's stamp and the desk's folders at each use, so an article that is saved, synced, edited or removed counts. */
export function withLearnedArticles(team: Team, db: Db, log?: Log): (stamp: string) => Promise<Team> {
  let latest: { stamp: string; files: Library; team: Team } | undefined;
  let told: readonly string[] | undefined;

  return async (stamp) => {
    const { library: files, warnings } = await team.reloadLibrary();
    // Those of the first reading were printed at start-up.
    told ??= files === team.library ? warnings : [];
    if (warnings !== told) {
      for (const warning of new Set(warnings)) if (!told.includes(warning)) log?.warn(warning);
      told = warnings;
    }
    const isCurrent = (): boolean => latest?.stamp === stamp && latest.files === files;
    if (latest && isCurrent()) return latest.team;

    const saved = await listArticles(db);
    const synced = team.connectors.helpdesk ? await listSyncedArticles<Article>(db) : [];
    // Another run may have built the same index meanwhile.
    if (latest && isCurrent()) return latest.team;
    latest = { stamp, files, team: { ...team, library: withSaved(files, team.specialists, saved, synced) } };
    return latest.team;
  };
}

export function withSaved(
  library: Library,
  specialists: readonly Specialist[],
  saved: readonly LearnedArticle[],
  synced: readonly Article[],
): Library {
  const learned = saved.flatMap(({ id, specialist, title, body, by, at }): Article[] => {
    const kb = specialists.find(({ name }) => name === specialist)?.kbs[0];
    if (kb === undefined) return [];
    return [{ kb, id, title, author: by.name, updatedAt: at.slice(0, 10), passages: splitText(body) }];
  });
  // An exported article that has been put among the desk's own takes the saved one's place.
  const own = new Set(library.articles.map(({ id }) => id));
  const extra = learned.filter(({ id }) => !own.has(id));
  if (extra.length + synced.length === 0) return library;
  // A file with a synced article's id is an older export of it, which may since have been corrected or restricted.
  const current = new Set(synced.map(({ id }) => id));
  return createLibrary([...library.articles.filter(({ id }) => !current.has(id)), ...synced, ...extra]);
}
