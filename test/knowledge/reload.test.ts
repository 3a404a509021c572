import { rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadDesk } from "../../src/desk/desk.ts";
import { openShelf } from "../../src/knowledge/shelf.ts";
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
