import { expect, test } from "vitest";
import { type Drawn, docxOf, paragraph, pdfOf, picture, run, step, styled } from "./documents.ts";
import { load } from "./shelf.ts";

const LONG = "A claim needs the serial number, which is printed on the back of the reader, and the date on which it";

test("a PDF keeps its headings, steps and table, and loses its line wrapping and page numbers", async () => {
  const footer = (page: number): Drawn => [`Acme, page ${page} of 2`, 72, 30];
  const pdf = pdfOf([
    [
      ["Warranty", 72, 720, 20],
      ["Claims", 72, 690, 14],
      [LONG, 72, 670],
      ["was bought.", 72, 658],
      ["1.", 72, 630],
      ["Open Devices", 100, 630],
      ["2. Press Claim", 72, 618],
      footer(1),
    ],
    [
      ["Terms", 72, 720, 10, true],
      ["Model", 72, 700],
      ["Cover", 200, 700],
      ["Fee", 300, 700],
      ["Reader with", 72, 682],
      ["dock", 72, 670],
      ["Parts and", 200, 682],
      ["labour", 200, 670],
      ["$5", 300, 682],
      ["Cable", 72, 652],
      ["$1", 300, 652],
      footer(2),
    ],
  ]);
  const { articles, problems } = await load({ "terms.pdf": pdf });

  expect([articles, problems]).toMatchObject([[{ id: "terms", title: "Warranty" }], []]);
  expect(articles[0]?.passages.join("\n").split("\n")).toEqual([
    "Claims:",
    `${LONG} was bought.`,
    "1. Open Devices",
    "2. Press Claim",
    "Terms:",
    "Model | Cover | Fee",
    "Reader with dock | Parts and labour | $5",
    "Cable | | $1",
  ]);
});

test("a PDF that is stamped confidential is internal, and its pages without text are named", async () => {
  const page = (text: string): Drawn[] => [
    ["Confidential", 72, 770],
    [text, 72, 700],
  ];

  expect(await load({ "a.pdf": pdfOf([page("One."), [], page("Two.")]) })).toMatchObject({
    articles: [{ internal: true, passages: ["One.\nTwo."] }],
    problems: [expect.stringContaining("a.pdf is loaded without page 2")],
  });
});

test("a Word file keeps its headings, steps, table and icons, and loses its hidden text", async () => {
  const cell = (runs: string) => `<w:tc>${paragraph(runs)}</w:tc>`;
  const docx = await docxOf(
    styled("Title", "Failover"),
    styled("Heading1", "Steps"),
    step(run("Click ") + picture("Promote") + run(".") + run(" Ask Sam first.", "<w:vanish/>")),
    paragraph(picture("The console")),
    step(run("Wait")),
    paragraph(run("Limits", "<w:b/>")),
    `<w:tbl><w:tr>${cell(run("EU"))}${cell(picture(""))}</w:tr></w:tbl>`,
  );
  const { articles, problems } = await load({ "Run book.docx": docx });

  expect([articles, problems]).toMatchObject([[{ id: "Run book", title: "Failover" }], []]);
  expect(articles[0]?.passages.join("\n")).toBe("Steps:\n1. Click Promote.\n2. Wait\nLimits:\nEU | […]");
});

test("a document that cannot be read is named with its cause while the rest load", async () => {
  const key = `<${"ab".repeat(32)}>`;
  const { articles, problems } = await load({
    "a.pdf": pdfOf([[]]),
    "b.pdf": pdfOf(
      [[["Text", 72, 700]]],
      `/ID [${key} ${key}] /Encrypt << /Filter /Standard /V 1 /R 2 /O ${key} /U ${key} /P -4 >>`,
    ),
    "c.pdf": "%PDF-1.4 and no more",
    "d.pdf": pdfOf(Array(501).fill([])),
    "e.docx": Buffer.from("d0cf11e0a1b11ae1", "hex"),
    "f.docx": (await docxOf(paragraph(run("Text")))).subarray(0, 200),
    "g.docx": await docxOf(paragraph(picture("A scan"))),
    "h.docx": await docxOf(" ".repeat(21e6)),
    "good.pdf": pdfOf([[["Text", 72, 700]]]),
  });

  expect(articles).toMatchObject([{ title: "good", passages: ["Text"] }]);
  expect(problems).toEqual(
    [
      /a\.pdf.+scan/,
      /b\.pdf.+password/,
      /c\.pdf.+damaged/,
      /d\.pdf.+over 500 pages/,
      /e\.docx.+password/,
      /f\.docx.+damaged/,
      /g\.docx.+only pictures/,
      /h\.docx.+over 20 MB/,
    ].map((cause) => expect.stringMatching(cause)),
  );
});
