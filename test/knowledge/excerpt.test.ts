import { expect, test } from "vitest";
import { excerptOf } from "../../src/knowledge/excerpt.ts";
import { shelve } from "./shelf.ts";

const step = (number: number) => `Step ${number}. ${"Press the button and wait. ".repeat(25)}`.trim();
const steps = (count: number) => Array.from({ length: count }, (_, index) => step(index + 1)).join("\n\n");

async function excerpts(markdown: string) {
  const [article = expect.unreachable()] = (await shelve({ "a.md": `# Title\n\n${markdown}` })).articles;
  return article.passages.map((passage) => excerptOf(article, passage).text.match(/Step \d|Intro|Other/g));
}

test("any part of a procedure is quoted with the rest of its section, and no other", async () => {
  const whole = ["Step 1", "Step 2", "Step 3"];

  expect(await excerpts(`## Set up\n\n${steps(3)}\n\n## Remove\n\nOther.`)).toEqual([whole, whole, whole, ["Other"]]);
});

test("a section too long for a reply is quoted a passage at a time", async () => {
  expect(await excerpts(steps(4))).toEqual([["Step 1"], ["Step 2"], ["Step 3"], ["Step 4"]]);
});

test("an introduction is quoted with the section that it leads to", async () => {
  const [introduction] = await excerpts(`Intro.\n\n## Set up\n\n${steps(1)}\n\n## Remove\n\nOther.`);

  expect(introduction).toEqual(["Intro", "Step 1"]);
});
