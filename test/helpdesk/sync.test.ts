import { describe, expect, onTestFinished, test } from "vitest";
import { createLog } from "../../src/common/log.ts";
import { loadDesk } from "../../src/desk/desk.ts";
import type { Article } from "../../src/knowledge/article.ts";
import { deskStateReader } from "../../src/store/desk-state.ts";
import { listSyncedArticles, replaceSyncedArticles } from "../../src/store/synced-articles.ts";
import { readHelpCentre } from "../../src/work/helpdesk/help-centre.ts";
import { withLearnedArticles } from "../../src/work/learning.ts";
import { keepArticlesSynced } from "../../src/work/periodic/article-sync.ts";
import { useDatabase } from "../support/database.ts";
import { clientOf, HELPDESKS, startIntercom, startZendesk } from "../support/helpdesk/helpdesks.ts";
import { scratchFolder } from "../support/scratch.ts";

const db = useDatabase();
const signal = new AbortController().signal;
const article = (id: number, more = {}) => ({ id, title: `Article ${id}`, html: `<p>Text ${id}.</p>`, ...more });
const storedIds = async () => (await listSyncedArticles(db())).map(({ id }) => id);

describe.for(HELPDESKS)("$system", ({ start }) => {
  test("every published language is read, with its link and date, and a restricted article is internal", async () => {
    const desk = await start();
    const translations = [
      { locale: "de", title: "Artikel", html: "<p>Inhalt.</p>" },
      { locale: "fr", title: "Brouillon", html: "<p>Texte.</p>", isDraft: true },
    ];
    desk.articles.push(
      article(1, { translations, updatedAt: "2026-03-05T10:00:00Z" }),
      article(2, { isDraft: true, translations }),
      article(3, { isRestricted: true, translations }),
      article(4, { html: "" }),
    );
    desk.fail(desk.routes.articles, desk.rateLimit(40), 3);

    const { copy, problems } = await readHelpCentre(clientOf(desk), signal);

    expect(copy.articles).toMatchObject([
      {
        id: "1",
        kb: "shared",
        url: expect.stringMatching(/articles\/1$/),
        updatedAt: "2026-03-05",
        internal: undefined,
      },
      { id: "1-de", title: "Artikel", translationOf: "1", url: expect.stringContaining("/de/") },
      { id: "2-de", translationOf: undefined },
      { id: "3", internal: true },
      { id: "3-de", internal: true },
    ]);
    expect(problems).toEqual(["The help centre's article 4 has no text."]);
  });
});

test("a worker sees each sync, and a synced article takes the place of its old export", async () => {
  const desk = await startZendesk();
  const { team } = await loadDesk(await scratchFolder({ "backline.yaml": desk.setting, "kb/1.md": "# Old\n\nText." }));
  const teamWith = withLearnedArticles(team, db());
  async function titlesAfterSync() {
    const changes = await replaceSyncedArticles(db(), (await readHelpCentre(clientOf(desk), signal)).copy);
    const { library } = await teamWith((await deskStateReader(db())()).articles);
    return [changes, library.articles.map(({ title }) => title)];
  }

  desk.articles.push(article(1), article(2));
  expect(await titlesAfterSync()).toEqual([{ added: 2, changed: 0, removed: 0 }, ["Article 1", "Article 2"]]);
  desk.articles.splice(0, 2, article(1, { title: "Corrected" }));
  expect(await titlesAfterSync()).toEqual([{ added: 0, changed: 1, removed: 1 }, ["Corrected"]]);
});

test("a slow sync does not undo a later one", async () => {
  await replaceSyncedArticles(db(), { articles: [{ id: "new" }], readAt: "2026-03-05T10:01:00Z" });
  await replaceSyncedArticles(db(), { articles: [{ id: "old" }], readAt: "2026-03-05T10:00:00Z" });

  expect(await storedIds()).toEqual(["new"]);
});

test("of several workers, one syncs", async () => {
  const desk = await startZendesk();
  desk.articles.push(article(1));
  const stops = [1, 2, 3].map(() =>
    keepArticlesSynced(clientOf(desk), 3_600_000, { db: db(), log: createLog("silent") }),
  );

  await expect.poll(storedIds).toEqual(["1"]);
  await Promise.all(stops.map((stop) => stop()));

  expect(desk.calls.filter(({ line }) => desk.routes.articles.test(line))).toHaveLength(1);
});

test("a sync that fails halfway keeps what was there, and a later one mends it", async () => {
  const desk = await startIntercom();
  await replaceSyncedArticles(db(), { articles: [{ id: "kept" } as Article], readAt: "2026-03-05T10:00:00Z" });
  desk.articles.push(article(1), article(2), article(3));
  desk.fail(/page=2/, { status: 500 }, 3);
  const afterFailure: Promise<string[]>[] = [];
  const log = createLog("warn", { write: () => void afterFailure.push(storedIds()) });

  onTestFinished(keepArticlesSynced(clientOf(desk), 50, { db: db(), log }));

  await expect.poll(storedIds).toEqual(["1", "2", "3"]);
  expect(await Promise.all(afterFailure)).toEqual([["kept"]]);
});
