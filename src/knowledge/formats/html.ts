import { compile, type DomNode, type FormatCallback } from "html-to-text";
import { DomUtils, parseDocument } from "htmlparser2";
import { type Block, linkSuffix, textBlocks } from "../passages.ts";

/** Private-use characters carry a heading's depth through the converter. */
const HEADING = /^\uE000(\d)/;
const MARKS = /\uE000\d/g;
const NOT_CONTENT = [
  "head",
  "title",
  "script",
  "style",
  "noscript",
  "template",
  "svg",
  "nav",
  "footer",
  "img",
  "hr",
  "del",
  "s",
  "[hidden]",
];

const heading: FormatCallback = (element, walk, builder) => {
  builder.openBlock({ leadingLineBreaks: 2 });
  builder.addInline(`\uE000${element.name?.slice(1)}`);
  walk(element.children, builder);
  builder.closeBlock({ trailingLineBreaks: 2 });
};

const link: FormatCallback = (element, walk, builder) => {
  walk(element.children, builder);
  builder.addInline(linkSuffix(textOf(element).trim(), element.attribs?.href ?? ""));
};

const row: FormatCallback = (element, walk, builder) => {
  builder.openBlock({ leadingLineBreaks: 1 });
  for (const [index, cell] of element.children.filter(({ type }) => type === "tag").entries()) {
    if (index > 0) builder.addInline(" | ");
    // Editors wrap each cell's words in a paragraph, which would break the row.
    walk(
      cell.children.flatMap((child) => (child.name === "p" ? [...child.children, SPACE] : [child])),
      builder,
    );
  }
  builder.closeBlock({ trailingLineBreaks: 1 });
};

const SPACE: DomNode = { type: "text", data: " ", children: [] };

function textOf({ data, children = [] }: DomNode): string {
  return data ?? children.map(textOf).join("");
}

const toText = compile({
  wordwrap: false,
  whitespaceCharacters: " \t\r\n\f\u200b\u00a0",
  baseElements: { selectors: [] },
  formatters: { marked: heading, link, row },
  selectors: [
    ...NOT_CONTENT.map((selector) => ({ selector, format: "skip" })),
    ...[1, 2, 3, 4, 5, 6].map((depth) => ({ selector: `h${depth}`, format: "marked" })),
    ...["blockquote", "details", "summary", "dt", "dd", "figcaption"].map((selector) => ({
      selector,
      format: "block",
    })),
    { selector: "a", format: "link" },
    { selector: "tr", format: "row" },
    { selector: "ul", options: { itemPrefix: "• " } },
    // Notion lists a page's properties in this table.
    { selector: "table.properties", format: "skip" },
  ],
});

export function htmlBlocks(html: string): Block[] {
  return textBlocks(toText(html))
    .map(({ text }) => ({
      text: text
        .replace(MARKS, "")
        .replace(/^ +(?=\d+\. )/gm, "")
        .trim(),
      depth: Number(HEADING.exec(text)?.[1]) || undefined,
    }))
    .filter(({ text }) => text !== "");
}

/** A whole page: what it says about itself, and its content without the site around it. */
export function readPage(html: string): { fields: [string, unknown][]; title: string | undefined; body: string } {
  const page = parseDocument(html, { withStartIndices: true, withEndIndices: true });
  const all = (name: string, within: typeof page.children = page.children) =>
    DomUtils.getElementsByTagName(name, within);
  const words = (nodes: typeof page.children): string => DomUtils.textContent(nodes).replace(/\s+/g, " ").trim();

  // Notion puts each of a property's choices in an element of its own, with nothing between them.
  const choices = (cells: ReturnType<typeof all>): string =>
    cells
      .flatMap(({ children }) => children.map((child) => words([child])))
      .filter(Boolean)
      .join(", ");

  const properties = all("table").filter(({ attribs }) => attribs.class === "properties");
  const fields = [
    ...all("link").map(({ attribs }) => [attribs.rel === "canonical" ? "canonical" : "", attribs.href]),
    ...all("meta").map(({ attribs }) => [attribs.name ?? attribs.property, attribs.content]),
    ...all("tr", properties).map(({ children }) => [words(all("th", children)), choices(all("td", children))]),
  ].flatMap(([name, value]): [string, unknown][] => (name ? [[name, value]] : []));

  const articles = all("article");
  const content = articles.length === 1 ? articles[0] : all("main")[0];
  return {
    fields,
    title: words(all("h1", content?.children).slice(0, 1)) || words(all("title").slice(0, 1)) || undefined,
    body: content ? html.slice(content.startIndex ?? 0, (content.endIndex ?? html.length) + 1) : html,
  };
}
