import type { Specialist, Team } from "../agents/team.ts";
import type { Log } from "../common/log.ts";
import type { Article } from "../knowledge/article.ts";
import { createLibrary, type Library } from "../knowledge/library.ts";
import { splitText } from "../knowledge/passages.ts";
import { type LearnedArticle, listArticles } from "../store/articles.ts";
import type { Db } from "../store/database.ts";

/** Goes by the database's stamp and the desk's folders at each use, so an article that is saved, edited or removed counts. */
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
    // Another run may have built the same index meanwhile.
    if (latest && isCurrent()) return latest.team;
    latest = { stamp, files, team: { ...team, library: withSaved(files, team.specialists, saved) } };
    return latest.team;
  };
}

export function withSaved(
  library: Library,
  specialists: readonly Specialist[],
  saved: readonly LearnedArticle[],
): Library {
  const learned = saved.flatMap(({ id, specialist, title, body, by, at }): Article[] => {
    const kb = specialists.find(({ name }) => name === specialist)?.kbs[0];
    if (kb === undefined) return [];
    return [{ kb, id, title, author: by.name, updatedAt: at.slice(0, 10), passages: splitText(body) }];
  });
  // An exported article that has been put among the desk's own takes the saved one's place.
  const own = new Set(library.articles.map(({ id }) => id));
  const extra = learned.filter(({ id }) => !own.has(id));
  return extra.length > 0 ? createLibrary([...library.articles, ...extra]) : library;
}
