import { expect, test } from "vitest";
import { linkedSource, sourcesLine } from "../../src/slack/draw/sources.ts";

const fact = (title: string, url?: string) => ({ key: title, value: "", source: "", title, url });

test("neither a title nor an address can break out of its link", () => {
  expect(linkedSource(fact("A> <!here>", "https://a.example/x|y> <!channel>?a&b"))).toBe(
    "<https://a.example/x%7Cy%3E%20%3C!channel%3E?a&amp;b|A&gt; &lt;!here&gt;>",
  );
});

test.for([undefined, "http://a.example", "javascript:void(0)", "!channel", "/help", "https://me:pw@a.example"])(
  "%s is not linked",
  (url) => expect(linkedSource(fact("A", url))).toBe("A"),
);

test("with little room, links are left out before any name is", () => {
  const facts = ["A", "B", "A"].map((title) => fact(title, `https://a.example/${title}`));

  expect(sourcesLine(facts, 40)).toBe("Sources: <https://a.example/A|A> · B");
});
