import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { loadDesk } from "../../src/desk/desk.ts";
import { jsonLines } from "../cli/backline.ts";
import { jsonFrom, run } from "../cli/in-process.ts";
import { scratchFolder } from "../support/scratch.ts";

async function load(files: Record<string, string>) {
  const { team, warnings } = await loadDesk(await scratchFolder(files));
  const articles = team.library.articles.map(({ kb, id, url }) => [`${kb}:${id}`, url].filter(Boolean).join(" "));
  return { articles, warnings, specialists: team.specialists.map(({ name }) => name) };
}

test("articles dropped into kb are shared by the packaged specialists", async () => {
  expect(await load({ "kb/a.md": "Text", "kb/guides/b.md": "Text" })).toEqual({
    articles: ["shared:a", "shared:b"],
    warnings: [],
    specialists: ["billing", "tech"],
  });
});

test("the empty folders that init writes do not count as sorting", async () => {
  const desk = await load({ "kb/billing/.gitkeep": "", "kb/tech/.gitkeep": "", "kb/a.md": "Text" });

  expect(desk).toMatchObject({ articles: ["shared:a"], warnings: [] });
});

test("once a specialist has its own, only kb/shared is shared, and the rest is named", async () => {
  const desk = await load({
    "kb/tech/a.md": "Text",
    "kb/shared/b.md": "Text",
    "kb/old/c.md": "Text",
    "kb/d.md": "Text",
  });

  expect(desk.articles).toEqual(["tech:a", "shared:b"]);
  expect(desk.warnings).toEqual([
    expect.stringMatching(/No specialist reads .+kb\/old\./),
    expect.stringMatching(/No specialist reads .+d\.md\./),
  ]);
});

test("a sorted desk whose folder empties does not start sharing what was unread", async () => {
  const dir = await scratchFolder({ "kb/tech/a.md": "Text", "kb/private/b.md": "Text" });
  const { team } = await loadDesk(dir);

  await rm(join(dir, "kb/tech/a.md"));

  await expect.poll(async () => (await team.reloadLibrary()).library.articles).toEqual([]);
});

test("a base URL makes a link of each public article that has none", async () => {
  const { articles } = await load({
    "backline.yaml": "articles: { baseUrl: https://help.example/docs/ }",
    "kb/a b.md": "Text",
    "kb/api/index.md": "Text",
    "kb/export.csv": "id,title,body\n7,Seven,Text",
    "kb/hidden.md": "---\ninternal: true\n---\nText",
    "kb/own.md": "---\nurl: https://wiki.example/own\n---\nText",
    "kb/sso/setup.md": "---\nslug: /single-sign-on\n---\nText",
  });

  expect(articles).toEqual([
    "shared:a b https://help.example/docs/a%20b",
    "shared:index https://help.example/docs/api",
    "shared:7 https://help.example/docs/7",
    "shared:hidden",
    "shared:own https://wiki.example/own",
    "shared:setup https://help.example/docs/single-sign-on",
  ]);
});

test("on an unsorted desk, doctor counts the articles and tickets go to the right specialist", async () => {
  const texts = ["Where can I download an invoice?", "What is the API rate limit?"];
  const desk = await scratchFolder({ "tickets.jsonl": jsonLines(texts.map((text) => ({ text }))) });
  for (const kb of ["billing", "tech"]) await cp(join(PACKAGE_DIR, "kb", kb), join(desk, "kb"), { recursive: true });

  expect(await jsonFrom(desk, ["ask", "--file", "tickets.jsonl"])).toMatchObject([
    { status: "answered", specialists: ["billing"], articles: ["kb-103"] },
    { status: "answered", specialists: ["tech"], articles: ["kb-105"] },
  ]);
  expect((await run(desk, ["doctor"]).ended).stdout).toContain("Every specialist reads the 26 articles in kb.");
});

test("without the model, ask answers by words and says so once, and doctor says how to mend it", async () => {
  const desk = await scratchFolder({ "backline.yaml": "search: { model: ./model }" });
  await cp(join(PACKAGE_DIR, "kb"), join(desk, "kb"), { recursive: true });

  const asked = await run(desk, ["ask", "What is the API rate limit?"]).ended;
  const doctor = await run(desk, ["doctor"]).ended;

  expect(asked).toMatchObject({ code: 0, stdout: expect.stringContaining("kb-105") });
  expect(asked.stderr.match(/Searching by words only/g)).toHaveLength(1);
  expect(doctor).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/warning +search +By words only.+name it as search\.model/),
  });
});
