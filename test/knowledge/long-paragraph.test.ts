import { Tokenizer } from "marked";
import { expect, onTestFinished, test, vi } from "vitest";
import { quoted } from "./shelf.ts";

const line = (n: number) => `09:00:00 [INFO] job ${n} _retry *warn`;

/** How many characters lie ahead of the reader, summed over each place where it looks for the end of some emphasis. */
async function searchedIn(article: string) {
  const search = vi.spyOn(Tokenizer.prototype, "emStrong");
  onTestFinished(() => search.mockRestore());
  search.mockClear();
  const text = await quoted("log.md", article);
  return { text, searched: search.mock.calls.reduce((total, [ahead]) => total + ahead.length, 0) };
}

test.for([
  { where: "in a paragraph", before: "", between: "\n" },
  { where: "on one line", before: "", between: " " },
  { where: "in a list", before: "- ", between: "\n" },
  { where: "under a tag", before: "<details><summary>Log</summary>\n", between: "\n" },
])("four times as much of a log $where takes four times the work, and none is lost", async ({ before, between }) => {
  const log = (lines: number) => before + Array.from({ length: lines }, (_, n) => line(n)).join(between);

  const [short, long] = [await searchedIn(log(400)), await searchedIn(log(1_600))];

  expect(long.searched / short.searched).toBeLessThan(5);
  expect(long.text.match(/_retry/g)).toHaveLength(1_600);
});

test("a log whose lines now and then start with > is not read as one long quotation", async () => {
  const reading = vi.spyOn(Tokenizer.prototype, "blockquote");
  onTestFinished(() => reading.mockRestore());

  const text = await quoted("log.md", "> GET /orders\n< HTTP 200\n".repeat(1_000));

  expect(Math.max(...reading.mock.results.map(({ value }) => value?.raw.length ?? 0))).toBeLessThan(5_000);
  expect(text.match(/HTTP 200/g)).toHaveLength(1_000);
});
