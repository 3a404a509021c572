import { compile, type DomNode, type FormatCallback } from "html-to-text";
import { type Block, linkSuffix } from "../passages.ts";
import { BOLD_END, BOLD_START, blocksFrom, headingMark, imageMark, ROW } from "./marks.ts";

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
  "hr",
  "del",
  "s",
  "[hidden]",
  "img[aria-hidden=true]",
  "img[role=presentation]",
  // Notion lists a page's properties in this table.
  "table.properties",
];
/** The last is the title of Confluence's folded section. */
const HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6", "summary", "dt", "[role=heading]", ".expand-control"];
/** A tab or an answer that is folded away until the reader opens it. */
const FOLDED = ["[hidden][role=tabpanel]", "[hidden][role=region]", "[hidden=until-found]"];
const CELL_WRAPPERS = new Set(["p", "div", "br", "ul", "ol", "li", "figure"]);

const heading: FormatCallback = (element, walk, builder) => {
  builder.openBlock({ leadingLineBreaks: 2 });
  builder.addInline(headingMark(Number(/^h(\d)$/.exec(element.name ?? "")?.[1] ?? 0)));
  walk(element.children, builder);
  builder.closeBlock({ trailingLineBreaks: 2 });
};

const link: FormatCallback = (element, walk, builder) => {
  walk(element.children, builder);
  builder.addInline(linkSuffix(textOf(element).trim(), element.attribs?.href ?? ""));
};

const image: FormatCallback = ({ attribs }, _walk, builder) => {
  builder.addInline(imageMark(attribs?.alt || attribs?.["aria-label"] || attribs?.title));
};

const bold: FormatCallback = (element, walk, builder) => {
  // Google Docs wraps whole pages in a <b>, and editors leave line breaks inside one.
  const isInline = element.children.every(({ name = "" }) => name === "br" || !CELL_WRAPPERS.has(name));
  const end = element.children.findLastIndex(({ name }) => name !== "br") + 1;
  if (!isInline || textOf(element).trim() === "") return walk(element.children, builder);
  builder.addInline(BOLD_START);
  walk(element.children.slice(0, end), builder);
  builder.addInline(BOLD_END);
  walk(element.children.slice(end), builder);
};

const row: FormatCallback = (element, walk, builder) => {
  builder.openBlock({ leadingLineBreaks: 1 });
  for (const [index, cell] of element.children.filter(({ type }) => type === "tag").entries()) {
    if (laysOutPage(cell)) {
      walk(cell.children, builder);
      continue;
    }
    builder.addInline(index > 0 ? " | " : ROW);
    walk(cell.children.flatMap(onOneLine), builder);
  }
  builder.closeBlock({ trailingLineBreaks: 1 });
};

const SPACE: DomNode = { type: "text", data: " ", children: [] };

/** Editors wrap each cell's words in paragraphs, which would break the row. */
function onOneLine(node: DomNode): DomNode[] {
  if (!CELL_WRAPPERS.has(node.name ?? "") || node.attribs?.hidden !== undefined) return [node];
  return [...(node.name === "li" ? [{ ...SPACE, data: "• " }] : []), ...node.children.flatMap(onOneLine), SPACE];
}

function laysOutPage({ children = [] }: DomNode): boolean {
  return children.some((child) => /^(?:h[12]|table)$/.test(child.name ?? "") || laysOutPage(child));
}

function textOf({ data, children = [] }: DomNode): string {
  return data ?? children.map(textOf).join("");
}

const toText = compile({
  wordwrap: false,
  whitespaceCharacters: " \t\r\n\f\u200b\u00a0",
  baseElements: { selectors: [] },
  formatters: { marked: heading, link, row, alt: image, bold },
  selectors: [
    ...NOT_CONTENT.map((selector) => ({ selector, format: "skip" })),
    ...HEADINGS.map((selector) => ({ selector, format: "marked" })),
    ...["blockquote", "details", "dd", "figure", "figcaption", ...FOLDED].map((selector) => ({
      selector,
      format: "block",
    })),
    ...["img", "svg[aria-label]"].map((selector) => ({ selector, format: "alt" })),
    ...["b", "strong"].map((selector) => ({ selector, format: "bold" })),
    { selector: "a", format: "link" },
    { selector: "tr", format: "row" },
    { selector: "ul", options: { itemPrefix: "• " } },
  ],
});

/** Plain text with marks, a paragraph at a time. */
export function htmlParagraphs(html: string): string[] {
  const text = toText(html)
    // A mark counts as a word, so it keeps a space that would have merged with the one beside it.
    .replace(new RegExp(`(?<=^|\\s)([${BOLD_START}${ROW}]+) `, "g"), "$1")
    .replace(new RegExp(` ${BOLD_END}(?=\\s|$)`, "g"), BOLD_END)
    .replace(/^ +(?=\d+\. )/gm, "");
  return text.split(/\n\s*\n/);
}

export function htmlBlocks(html: string): Block[] {
  return blocksFrom(htmlParagraphs(html));
}
