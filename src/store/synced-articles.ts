import { createHash } from "node:crypto";
import { and, asc, eq, inArray, isNull, lte, or } from "drizzle-orm";
import type { Db } from "./database.ts";
import { articleSync, syncedArticles } from "./schema.ts";

const ROWS_AT_ONCE = 200;

/** The whole help centre, and when the reading of it began. */
export interface HelpCentreCopy<Article extends { id: string }> {
  articles: Article[];
  readAt: string;
}

export interface SyncChanges {
  added: number;
  changed: number;
  removed: number;
}

function digestOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}

/** The store knows nothing of an article's shape, so the caller names what it saved. */
export async function listSyncedArticles<Article extends { id: string }>(db: Db): Promise<Article[]> {
  const rows = await db
    .select({ article: syncedArticles.article })
    .from(syncedArticles)
    .orderBy(asc(syncedArticles.id));
  return rows.map(({ article }) => article as Article);
}

/** All or nothing. A copy that is older than the stored one changes nothing. */
export function replaceSyncedArticles(
  db: Db,
  { articles, readAt }: HelpCentreCopy<{ id: string }>,
): Promise<SyncChanges> {
  const rows = articles
    .map((article) => ({ id: article.id, digest: digestOf(article), article }))
    .toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const state = { readAt: new Date(readAt), stamp: digestOf(rows.map(({ digest }) => digest)) };

  return db.transaction(async (tx) => {
    // This locks the row, so two syncs that end together are saved one after the other.
    const setWhere = or(isNull(articleSync.readAt), lte(articleSync.readAt, state.readAt));
    const newest = await tx
      .insert(articleSync)
      .values(state)
      .onConflictDoUpdate({ target: articleSync.id, set: state, setWhere })
      .returning();
    if (newest.length === 0) return { added: 0, changed: 0, removed: 0 };

    const stored = await tx.select({ id: syncedArticles.id, digest: syncedArticles.digest }).from(syncedArticles);
    const before = new Map(stored.map(({ id, digest }) => [id, digest]));
    const fresh = rows.filter(({ id, digest }) => before.get(id) !== digest);
    const added = fresh.filter(({ id }) => !before.has(id)).length;
    const current = new Map(rows.map(({ id, digest }) => [id, digest]));
    const stale = stored.filter(({ id, digest }) => current.get(id) !== digest).map(({ id }) => id);

    for (const ids of inBatches(stale)) await tx.delete(syncedArticles).where(inArray(syncedArticles.id, ids));
    for (const batch of inBatches(fresh)) await tx.insert(syncedArticles).values(batch);
    return { added, changed: fresh.length - added, removed: stale.length - (fresh.length - added) };
  });
}

function inBatches<Item>(items: readonly Item[]): Item[][] {
  const length = Math.ceil(items.length / ROWS_AT_ONCE);
  return Array.from({ length }, (_, index) => items.slice(index * ROWS_AT_ONCE, (index + 1) * ROWS_AT_ONCE));
}

/** True for one worker, when the last sync began before `dueIfBefore`. The others are then kept away until `until`. */
export async function claimArticleSync(db: Db, dueIfBefore: Date, until: Date): Promise<boolean> {
  const setWhere = and(
    or(isNull(articleSync.readAt), lte(articleSync.readAt, dueIfBefore)),
    or(isNull(articleSync.claimedUntil), lte(articleSync.claimedUntil, new Date())),
  );
  const set = { claimedUntil: until };
  return (
    (await db.insert(articleSync).values(set).onConflictDoUpdate({ target: articleSync.id, set, setWhere }).returning())
      .length > 0
  );
}

/** Lets the next worker start at `from`, unless the claim has passed to another meanwhile. */
export async function releaseArticleSync(db: Db, claimedUntil: Date, from: Date): Promise<void> {
  await db.update(articleSync).set({ claimedUntil: from }).where(eq(articleSync.claimedUntil, claimedUntil));
}
