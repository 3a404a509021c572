import { sql } from "drizzle-orm";
import { type Db, only } from "./database.ts";
import { statement } from "./statement.ts";

export interface DeskState {
  paused: boolean;
  /** Changes whenever an article is saved, is removed or loses its question, and when a sync brings news. */
  articles: string;
}

const select = statement<object, DeskState>(
  "desk_state",
  () => sql`
    select coalesce((select paused from pauses order by id desc limit 1), false) as paused,
      (select concat(count(*), '/', max(id), '/', count(erasures.ticket_id), '/', (select stamp from article_sync))
        from learned_articles left join erasures using (ticket_id)) as articles`,
);

/** Every job asks this first. Jobs that ask in the same turn of the event loop share one query, sent after they all asked. */
export function deskStateReader(db: Db): () => Promise<DeskState> {
  let next: Promise<DeskState> | undefined;
  return () => {
    next ??= new Promise((resolve) => setImmediate(resolve)).then(async () => {
      next = undefined;
      return only(await select(db, {}));
    });
    return next;
  };
}
