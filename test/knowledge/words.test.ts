import { expect, test } from "vitest";
import { createLibrary } from "../../src/knowledge/library.ts";
import { searchByWords } from "../../src/knowledge/search/by-words.ts";
import { shortened } from "../../src/knowledge/search/sentences.ts";
import { codesIn } from "../../src/knowledge/search/terms.ts";
import { shelve } from "./shelf.ts";

const ARTICLES = {
  "ja.md": "# 領収書を再発行する\n\n領収書の再発行は、設定画面の請求履歴から行えます。ﾊﾟｽﾜｰﾄﾞは不要です。",
  "zh.md": "# 如何开具增值税发票\n\n请在账单页面填写公司抬头和税号。",
  "ko.md": "# 결제 수단을 변경하는 방법\n\n설정에서 새로운 카드를 등록하세요.",
  "th.md": "# วิธีขอใบกำกับภาษี\n\nคุณสามารถขอใบกำกับภาษีได้ที่หน้าการตั้งค่าบัญชี",
  "de.md": "# Kündigung zurücknehmen\n\nÄndern Sie die Straße unter Verträge.",
  "ru.md": "# Как скачать счёт\n\nОткройте раздел оплаты.",
  "pl.md": "# Zmiana hasła\n\nOtwórz ustawienia.",
  "hi.md": "# भुगतान कैसे करें\n\nसेटिंग खोलें।",
  "picture.md": "# Devices\n\nOpen the list.\n\n![The pairing dialog](a.png)",
};

async function search(files: Record<string, string>, query: string) {
  return (await searchByWords(createLibrary((await shelve(files)).articles).words).search(query)).hits;
}

test.for([
  ["領収書", "ja"],
  ["パスワード", "ja"],
  ["増値税", "zh"],
  ["增值税发票", "zh"],
  ["카드", "ko"],
  ["ใบกำกับภาษี", "th"],
  ["kundigung", "de"],
  ["STRASSE", "de"],
  ["счет", "ru"],
  ["hasla", "pl"],
  ["भुगतान", "hi"],
  ["a@b.exampleの領収書", "ja"],
  ["pairing dialog", "picture"],
] as const)("%s finds the %s article", async ([query, id]) => {
  expect((await search(ARTICLES, query))[0]?.article.id).toBe(id);
});

test("a heading with nothing under it is no passage, and leads to the section beneath it", async () => {
  const article =
    "# Guide\n\n## Refunds\n\n### By card\n\nIt takes five days.\n\n## Vouchers\n\n## Tax\n\nIt is added.";
  const { articles } = await shelve({ "guide.md": article });

  expect(articles[0]?.passages).toMatchObject([
    { headings: ["Refunds", "By card"], text: "It takes five days." },
    { headings: ["Tax"], text: "It is added." },
  ]);
  expect((await search({ "guide.md": article }, "refunds"))[0]?.passage.text).toBe("It takes five days.");
});

test("a section that introduces short subsections stays whole", async () => {
  const { articles } = await shelve({
    "a.md": "# A\n\n## Pay\n\nThere are two ways:\n\n### Card\n\nType it.\n\n### Bank\n\nSend it.",
  });

  expect(articles[0]?.passages.map(({ text }) => text)).toEqual([
    "There are two ways:\nCard:\nType it.\nBank:\nSend it.",
  ]);
});

test("codes are told from amounts, times and dates", () => {
  expect(codesIn("503, 429s and ERR_4417, not $149, 149€, 2,000, 124.50, 10:305, 100% or 2026-12-01")).toEqual([
    "503",
    "429",
    "err_4417",
  ]);
});

test("a long text keeps its ends and the questions in its middle", () => {
  const log = Array.from({ length: 2_000 }, (_, line) => `line ${line} of the log`).join("\n");

  const kept = shortened(`It began on Monday.\n${log}\nWhy is the export empty?\n${log.toUpperCase()}\nThanks`);

  expect(kept).toMatch(/^It began on Monday[\s\S]+Why is the export empty\?[\s\S]+Thanks$/);
  expect(shortened(kept)).toBe(kept);
});
