import { rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadDesk } from "../../src/desk/desk.ts";
import { listFiles } from "../../src/knowledge/folder.ts";
import { readArticleFile } from "../../src/knowledge/formats/article-file.ts";
import { openSiteData } from "../../src/knowledge/formats/templates/site-data.ts";
import { openShelf } from "../../src/knowledge/shelf.ts";
import { openShelfCache } from "../../src/knowledge/shelf-cache.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";

test("a running desk sees articles that are added, marked internal, broken and removed", async () => {
  const names = ["edited", "broken", "removed"];
  const dir = await scratchFolder(Object.fromEntries(names.map((name) => [`kb/tech/${name}.md`, "Webhooks retry."])));
  const { team } = await loadDesk(dir);

  await rm(join(dir, "kb/tech/removed.md"));
  await writeFiles(dir, {
    "kb/tech/new/added.txt": "Webhooks are signed.",
    "kb/tech/edited.md": "---\ninternal: true\n---\nWebhooks retry.",
    "kb/tech/broken.md": "---\ntitle: [\n---\nWebhooks retry.",
  });

  const found = async () =>
    (await team.reloadLibrary()).library.words
      .search("webhooks")
      .map(({ article }) => `${article.id} ${article.internal}`)
      .sort();
  await expect.poll(found).toEqual(["added undefined", "edited true"]);
  expect((await team.reloadLibrary()).warnings).toEqual([expect.stringContaining("broken.md")]);
});

test("only what changed is read again, and that includes the site's data", async () => {
  const dir = await scratchFolder({ "kb/a.md": "Buy {% data plans.top %}." });
  await symlink(join(dir, "kb"), join(dir, "kb/loop"));
  const read = openShelf(join(dir, "kb"), "tech", { dataDir: join(dir, "data") });
  const first = await read();
  expect(await read()).toBe(first);

  await writeFiles(dir, { "kb/b.md": "Text" });
  expect((await read()).articles[0]).toBe(first.articles[0]);

  await writeFiles(dir, { "data/plans.yml": "top: Growth" });
  expect(await read()).toMatchObject({
    articles: [{ passages: [{ text: "Buy Growth." }] }, { id: "b" }],
    problems: [],
  });
});

test("a cache gives back what was saved, but not a file that used the site's data or had a problem", async () => {
  const cacheDir = await scratchFolder();
  const file = (name: string, changes = {}) => ({
    file: { name, path: name, bytes: 1, stamp: "1" },
    articles: [],
    problems: [],
    isExport: false,
    lacks: new Set<string>(),
    usesSiteData: false,
    ...changes,
  });
  await openShelfCache(cacheDir, ["kb"]).save([
    file("a"),
    file("b", { usesSiteData: true }),
    file("c", { problems: ["Locked"] }),
  ]);

  expect(await openShelfCache(cacheDir, ["kb"]).load()).toEqual([file("a")]);
  expect(await openShelfCache(cacheDir, ["another kb"]).load()).toEqual([]);
});

test("after a restart, a file is taken from the cache unless it has changed", async () => {
  const cacheDir = await scratchFolder();
  const dir = await scratchFolder({ "a.md": "Text", "b.md": "Text" });
  const contents = await Promise.all(
    (await listFiles(dir)).files.map((file) => readArticleFile(file, "tech", openSiteData(dir))),
  );
  for (const article of contents.flatMap(({ articles }) => articles)) article.title = "From the cache";
  await openShelfCache(cacheDir, [dir, "tech", undefined]).save(contents);
  await writeFiles(dir, { "b.md": "# Edited\n\nText" });

  const { articles } = await openShelf(dir, "tech", { dataDir: dir, cacheDir })();

  expect(articles.map(({ title }) => title)).toEqual(["From the cache", "Edited"]);
});
