import { expect, test } from "vitest";
import { loadArticles } from "../../src/knowledge/articles.ts";
import { createLibrary } from "../../src/knowledge/library.ts";
import { splitMarkdown } from "../../src/knowledge/passages.ts";
import { scratchFolder } from "../support/scratch.ts";

const load = async (files: Parameters<typeof scratchFolder>[0]) => loadArticles(await scratchFolder(files), "tech");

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

test("a passage is plain text that keeps its steps and link targets", () => {
  const markdown =
    "Open **Settings > A & B**:\n\n1. Read [the guide](https://x.example/g)\n2. Run `sync`\n\n<!-- note -->";

  expect(splitMarkdown(markdown).passages[0]?.trim()).toBe(
    "Open Settings > A & B:\n1. Read the guide (https://x.example/g)\n2. Run sync",
  );
});

test("HTML tags and entities stay out of a passage", () => {
  const markdown = '<div class="note">Go to A &gt; B.</div>\n\nPress <kbd>Enter</kbd> &amp; wait for `&gt;`.';

  expect(splitMarkdown(markdown).passages).toEqual(["Go to A > B.\nPress Enter & wait for &gt;."]);
});

test("a long article is cut between paragraphs, and search gives the passage that matches", async () => {
  const filler = "Some words about nothing in particular. ".repeat(20);
  const remedy = `${filler}Refund the charge. Then cancel the old subscription.`;
  const { articles } = await load({ "long.md": [filler, remedy, filler.repeat(5)].join("\n\n") });

  const [hit] = createLibrary(articles).search("refunding charges");

  expect(hit?.article.passages[hit.passage]).toBe(remedy);
  expect(Math.max(...(hit?.article.passages ?? []).map(({ length }) => length))).toBeLessThanOrEqual(1_000);
});
