import { expect, test } from "vitest";
import { createLibrary } from "../../src/knowledge/library.ts";
import { load, quoted, shelve } from "./shelf.ts";

test("an id is the front matter's, else the file's name, else its path where names collide", async () => {
  const { articles } = await load({
    "a.md": "\uFEFF---\r\nid: 101\r\ntitle: From the front\r\n---\r\nText",
    "b.MD": "# From the heading\n\nText",
    "api/index.md": "Text",
    "sso/index.md": "---\n---\nText",
    ".drafts/c.md": "Text",
  });

  expect(articles.map(({ id, title, passages }) => [id, title, passages])).toEqual([
    ["101", "From the front", ["Text"]],
    ["api/index", "index", ["Text"]],
    ["b", "From the heading", ["Text"]],
    ["sso/index", "index", ["Text"]],
  ]);
});

test("a bad file is named with its cause while the rest load", async () => {
  const { articles, problems } = await load({
    "good.md": "Text",
    "latin.md": Buffer.from("café", "latin1"),
    "yaml.md": "---\ntitle: [\n---\nText",
  });

  expect(articles).toHaveLength(1);
  expect(problems).toEqual([expect.stringMatching(/latin\.md.+UTF-8/), expect.stringMatching(/yaml\.md.+YAML/)]);
});

test("a passage is plain text that keeps its steps and link targets", async () => {
  const markdown =
    "Open **Settings > A & B**:\n\n1. Read [the guide](https://x.example/g)\n2. Run `sync`\n\n<!-- note -->";

  expect(await quoted("a.md", markdown)).toBe(
    "Open Settings > A & B:\n1. Read the guide (https://x.example/g)\n2. Run sync",
  );
});

test("HTML tags and entities stay out of a passage", async () => {
  const markdown = '<div class="note">Go to A &gt; B.</div>\n\nPress <kbd>Enter</kbd> &amp; wait for `&gt;`.';

  expect(await quoted("a.md", markdown)).toBe("Go to A > B.\nPress Enter & wait for &gt;.");
});

test("a long article is cut between paragraphs, and search gives the passage that matches", async () => {
  const filler = "Some words about nothing in particular. ".repeat(20);
  const remedy = `${filler}Refund the charge. Then cancel the old subscription.`;
  const { articles } = await shelve({ "long.md": [filler, remedy, filler.repeat(5)].join("\n\n") });

  const [hit] = createLibrary(articles).words.search("refunding charges");

  expect(hit?.passage.text).toBe(remedy);
  expect(Math.max(...(hit?.article.passages ?? []).map(({ text }) => text.length))).toBeLessThanOrEqual(1_000);
});

test("each kind of page keeps its title, address and date", async () => {
  const { articles, problems } = await load({
    "a.mdx": "---\nid: 007\ntitle: Refunds\nurl: https://help.example/r\nlast_updated: March 5, 2026\n---\nText",
    "b.html": `<html><head><title>Refunds | Help</title><link rel="canonical" href="https://help.example/r">
      <meta property="article:modified_time" content="2026-03-05T23:00:00-08:00"></head>
      <body><nav>Home</nav><main><h1>Refunds</h1><p>Text</p></main><p>Cookies</p></body></html>`,
    "c.txt": "Refunds\n\n*Text* <here>",
    "logo.png": Buffer.from([0x89, 0x50]),
  });

  const dated = { title: "Refunds", url: "https://help.example/r", updatedAt: "2026-03-05", passages: ["Text"] };
  expect(articles).toMatchObject([{ id: "007", ...dated }, dated, { title: "Refunds", passages: ["*Text* <here>"] }]);
  expect(problems).toEqual([]);
});

test("drafts and tables of contents are skipped without a word", async () => {
  const { articles, problems } = await load({
    "a.md": "---\nDraft: yes\n---\nText",
    "b.md": "---\npublished: false\n---\nText",
    "c.md": "---\nstatus: In review\n---\nText",
    "_drafts/d.md": "Text",
    "index.md": "---\ntitle: Contents\nchildren: [live]\n---\n",
    "live.md": "---\ndraft: false\npublished: 2026-03-05\n---\nText",
  });

  expect([articles.map(({ id }) => id), problems]).toEqual([["live"], []]);
});

test.for([
  ["a.md", "---\ninternal: true\n---\nText"],
  ["a.md", "---\nvisibility: Support team\n---\nText"],
  ["a.md", "---\ntags: [refunds, Internal]\n---\nText"],
  ["a.md", "---\ntitle: Refunds\n---\n# [Internal] Refunds\nText"],
  ["a.html", '<meta name="internal" content="true"><p>Text</p>'],
  ["internal/a.txt", "Text"],
] as const)("%s is internal with %j", async ([name, content]) => {
  expect((await load({ [name]: content })).articles).toMatchObject([{ internal: true }]);
});

test("an article about an internal server error is not internal", async () => {
  const { articles } = await load({ "a.md": "---\naudience: admins\n---\n# Internal server error\nText" });

  expect(articles.map(({ internal }) => internal)).toEqual([undefined]);
});

test.for([
  ["a.md", "---\ninternal: ture\n---\nText", '"internal" is "ture". Write true or false'],
  ["a.md", "---\ninternal: true\nText", "never ends"],
  ["a.md", "Copied from the wiki\n\n---\ninternal: true\n---\nText", "text above its front matter"],
  ["a.md", "+++\ndraft = true\n+++\nText", "TOML"],
  ["a.md", "# Only a title", "has no text"],
  ["a.md", "word ".repeat(100_001), "over 500,000 characters"],
  ["a.html", `${"<div>".repeat(10_000)}Text`, "nested too deeply"],
  ["a.pdf", "%PDF", "is not read"],
] as const)("%s is refused with its cause (%#)", async ([name, content, cause]) => {
  const { articles, problems } = await load({ [name]: content, "good.md": "Text" });

  expect(articles.map(({ id }) => id)).toEqual(["good"]);
  expect(problems).toEqual([expect.stringContaining(cause)]);
  expect(problems[0]).toContain(name);
});

test("a label stays with what it introduces", async () => {
  const filler = "Some words. ".repeat(60).trim();
  const { articles } = await load({ "a.md": `${filler}\n\n**Warning:**\n\n${filler}` });

  expect(articles[0]?.passages).toEqual([filler, `Warning:\n${filler}`]);
});
