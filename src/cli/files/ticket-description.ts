import { compile } from "html-to-text";

/** A customer may write about a `<div>`, so a tag in the middle of plain text does not make it HTML. */
const HTML = /^\s*<(?:!doctype|html|head|body|meta|p|div|span|table|ul|ol|h[1-6]|b|strong|font)[\s>]|<br ?\/?>|<\/p>/i;
const UNSEEN = ["head", "style", "script", "img", "[hidden]", '[style*="display:none"]', '[style*="display: none"]'];

const htmlText = compile({
  wordwrap: false,
  whitespaceCharacters: " \t\r\n\f\u200b\u00a0",
  limits: { maxDepth: 500 },
  selectors: [
    ...UNSEEN.map((selector) => ({ selector, format: "skip" })),
    ...[1, 2, 3, 4, 5, 6].map((depth) => ({ selector: `h${depth}`, options: { uppercase: false } })),
    { selector: "a", options: { hideLinkHrefIfSameAsText: true, linkBrackets: ["(", ")"] } },
    { selector: "table", format: "dataTable", options: { uppercaseHeaderCells: false, maxColumnWidth: 1_000 } },
  ],
});

/** A helpdesk's plain text, HTML or Atlassian document as plain text. Empty for anything else. */
export function descriptionText(value: unknown): string {
  if (typeof value === "number") return String(value);
  if (typeof value === "string") return (HTML.test(value) ? htmlText(value) : value).trim();
  return Object(value).type === "doc" ? atlassianText(value).trim() : "";
}

function atlassianText(node: unknown): string {
  const { type, text, attrs, content } = Object(node);
  if (type === "hardBreak") return "\n";
  if (!Array.isArray(content)) return String(text ?? attrs?.text ?? attrs?.url ?? "");

  const parts = content.map(atlassianText);
  if (type === "tableRow") return `${parts.map((cell) => cell.trim()).join(" | ")}\n`;
  return `${type === "listItem" ? "• " : ""}${parts.join("").trimEnd()}\n`;
}
