import { expect, test } from "vitest";
import { MessageBlocks } from "../../src/local/slack/block-kit/blocks.ts";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";

const plain = (text: string) => ({ type: "plain_text", text });
const words = (text: string) => ({ type: "rich_text_section", elements: [{ type: "text", text }] });
const draw = (...blocks: object[]) => renderMessage({ text: "Fallback", blocks: MessageBlocks.parse(blocks) });

test("a card is drawn from its blocks", () => {
  const card = draw(
    { type: "header", text: plain("Refund") },
    { type: "section", text: { type: "mrkdwn", text: "*Fenwick &amp; Oake*" }, fields: [plain("$149")] },
    {
      type: "rich_text",
      elements: [
        words("Draft *reply*:\n"),
        { ...words("Hello,\nSorry &amp; thanks."), type: "rich_text_quote" },
        { type: "rich_text_list", style: "bullet", elements: [words("One"), words("Two")] },
        { type: "rich_text_list", style: "ordered", indent: 1, elements: [words("First")] },
      ],
    },
    { type: "context", elements: [plain("Billing"), plain("4 s")] },
    { type: "actions", elements: ["Approve", "Deny"].map((label) => ({ type: "button", text: plain(label) })) },
  );

  expect(card.split("\n")).toEqual([
    "Refund",
    "Fenwick & Oake",
    "$149",
    "Draft *reply*:",
    "> Hello,",
    "> Sorry &amp; thanks.",
    "• One",
    "• Two",
    "  1. First",
    "Billing  4 s",
    "[ Approve ] [ Deny ]",
  ]);
});

test.each([
  ["*bold _and italic_* ~gone~", "bold and italic gone"],
  ["retry_after_ms is 2 * 3 * 4", "retry_after_ms is 2 * 3 * 4"],
  ["`*kept*` and ```\n_also_\n```", "*kept* and _also_"],
  ["<@U0LEAD> <#C0SUPPORT|support> <!here> <!subteam^S1|@ops>", "@U0LEAD #support @here @ops"],
  ["<!date^1798100060^{date}|24 Dec>", "24 Dec"],
  ["*<https://a.example/_x_?a=1&amp;b=2|Docs>*", "Docs (https://a.example/_x_?a=1&b=2)"],
  ["`<mailto:a@b.example|a@b.example>`", "a@b.example"],
  ["&lt;!channel&gt; &amp;lt;", "<!channel> &lt;"],
  ["red\u001b[31m", "red[31m"],
])("mrkdwn %j reads as %j", (text, expected) => {
  expect(renderMessage({ text })).toBe(expected);
});

test("a markdown block loses its markers", () => {
  const text = "## Steps\n- **Open** [the page](https://a.example)\n- Type \\*all\\*\n```sh\n# a comment\n```";

  expect(draw({ type: "markdown", text })).toBe(
    "Steps\n• Open the page (https://a.example)\n• Type *all*\n# a comment",
  );
});
