import type { Team } from "../agents/team.ts";
import type { Article } from "../knowledge/articles.ts";
import { createLibrary } from "../knowledge/library.ts";
import { splitText } from "../knowledge/passages.ts";
import { articlesStamp, listArticles } from "../store/articles.ts";
import type { Db } from "../store/database.ts";

/** Asks the database before each use, so an article that any process saves or removes counts at once. */
export function withLearnedArticles(team: Team, db: Db): () => Promise<Team> {
  let latest: { stamp: string; team: Team } | undefined;

  return async () => {
    const stamp = await articlesStamp(db);
    if (latest?.stamp === stamp) return latest.team;

    const learned = (await listArticles(db)).flatMap(({ id, specialist, title, question, body, by }): Article[] => {
      const kb = team.specialists.find(({ name }) => name === specialist)?.kbs[0];
      return kb === undefined ? [] : [{ kb, id, title, question, author: by.name, passages: splitText(body) }];
    });
    // An exported article that has been put among the desk's own takes the saved one's place.
    const own = new Set(team.library.articles.map(({ id }) => id));
    const extra = learned.filter(({ id }) => !own.has(id));
    const library = extra.length > 0 ? createLibrary([...team.library.articles, ...extra]) : team.library;
    latest = { stamp, team: { ...team, library } };
    return latest.team;
  };
}
