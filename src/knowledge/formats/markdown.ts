import { decodeHTML } from "entities";
import type { MarkedToken, Token, Tokens } from "marked";
import { type Block, linkSuffix } from "../passages.ts";
import { htmlParagraphs } from "./html.ts";
import { inlineToHtml, toHtml, tokensOf } from "./markdown-reader.ts";
import { BOLD_END, BOLD_START, blocksFrom, hasOnlyImages, headingMark, imageMark, ROW, withoutMarks } from "./marks.ts";

/** Authors write Markdown straight under such a tag, though the standard wants an empty line first. */
const WRAPPER =
  /<\/summary>|(?:<\/?(?:aside|details|div|figure|center)\b[^<>]*>|<\/(?:p|table|h\d)>|^<(?:img|hr|br)\b[^<>]*>)(?=[ \t]*\n[^\s<])/gm;
/** Some sites read Markdown inside a cell, an item or a summary that is written as HTML. */
const MARKDOWN_IN_TAG = /(?<=<(?:td|th|li|p|summary)>)(?=[^<\n]*(?:\]\(|\*\*|`))[^<\n]+(?=<\/)/g;
const FENCED = /^( *)(`{3,})([^`\n]*\n)([\s\S]*?)(?:^([ \t]*\2[ \t]*)$|(?![\s\S]))/gm;

export function markdownBlocks(markdown: string): Block[] {
  // Looking for tables, struck-out words and tick boxes doubles the time, so it is done only where there may be some.
  const tokens = tokensOf(withAlignedFences(markdown), { gfm: /\||~~|\[[ xX]\]/.test(markdown) });
  return blocksFrom(paragraphsOf(tokens));
}

function paragraphsOf(all: readonly Token[]): string[] {
  const tokens = all.filter(({ type }) => type !== "space");
  return tokens.flatMap((token, index) => {
    if (token.type === "html") return htmlParagraphs(htmlOf(token.text));
    if (token.type === "heading") return headingMark(token.depth) + plain(token);
    // An empty line after <summary> makes its question a paragraph of its own.
    const previous = tokens[index - 1];
    const isSummary = previous?.type === "html" && /<summary\b[^<>]*>\s*$/.test(previous.text);
    return (isSummary ? headingMark() : "") + plain(token);
  });
}

function htmlOf(block: string): string {
  const inline = block.replace(MARKDOWN_IN_TAG, inlineToHtml);
  return toHtml(inline.replace(WRAPPER, "$&\n\n"));
}

/** A code sample that is less indented than its opening fence would end a list, and turn the prose after it into code. */
function withAlignedFences(markdown: string): string {
  if (!markdown.includes("```")) return markdown;
  return markdown.replace(FENCED, (whole, indent, fence, info, code, closed) => {
    if (closed === undefined) return whole;
    const lines = code.replace(new RegExp(`^(?!${indent}|$)[ \\t]*`, "gm"), indent);
    return `${indent}${fence}${info}${lines}${indent}${fence}`;
  });
}

function codeText({ text, lang, codeBlockStyle }: Tokens.Code): string {
  // Prose is left indented when the list item above it came from a template.
  if (codeBlockStyle === "indented" && /\*\*\w.*\*\*|\w\]\([/h#]|^```/m.test(text)) {
    return paragraphsOf(tokensOf(withAlignedFences(text))).join("\n");
  }
  // Some sites allow HTML in a shell example, to mark the part that the reader replaces.
  return /^(?:shell|bash|sh|console)$/.test(lang ?? "") ? text.replace(/<\/?em>/g, "").replaceAll("&lt;", "<") : text;
}

function itemText(tokens: readonly Token[]): string {
  const parts = tokens
    .map((token) => (token.type === "list" ? `\n${plain(token)}` : plain(token).trim()))
    .filter(Boolean);
  // A screenshot under a step stays on a line of its own, so that it is not read as part of the step's sentence.
  const spaced = parts.map((part, index) => {
    const startsLine = part.startsWith("\n");
    const besidePicture = [part.split("\n", 1)[0], parts[index - 1]?.split("\n").at(-1)].some((line) =>
      hasOnlyImages(line ?? ""),
    );
    return startsLine ? part : `${besidePicture ? "\n" : " "}${part}`;
  });
  return spaced.join("").trim();
}

function plain(anyToken: Token): string {
  const token = anyToken as MarkedToken;
  const joined = (tokens: readonly Token[], separator = ""): string => tokens.map(plain).join(separator);
  switch (token.type) {
    case "list": {
      const marker = (index: number): string => (token.ordered ? `${Number(token.start) + index}.` : "•");
      return token.items.map((item, index) => `${marker(index)} ${itemText(item.tokens)}`).join("\n");
    }
    case "table":
      return [token.header, ...token.rows]
        .map((row) => ROW + row.map((cell) => joined(cell.tokens)).join(" | "))
        .join("\n");
    case "blockquote":
      return joined(token.tokens, "\n").replace(
        /^\[!(\w)(\w+)\]\s*/,
        (_, first, rest) => `${first}${rest.toLowerCase()}: `,
      );
    case "link": {
      const label = joined(token.tokens);
      return label + linkSuffix(withoutMarks(label), token.href);
    }
    case "image":
      return imageMark(decodeHTML(token.text));
    case "strong":
      return BOLD_START + joined(token.tokens) + BOLD_END;
    case "del":
      return token.raw.startsWith("~~") ? "" : token.raw;
    case "br":
      return "\n";
    case "html":
      if (token.block) return paragraphsOf([token]).join("\n");
      if (/^<img\b/i.test(token.text)) return htmlParagraphs(token.text).join("");
      if (/^<\/?(?:b|strong)>/i.test(token.text)) return token.text.startsWith("</") ? BOLD_END : BOLD_START;
      return /^<br\b/i.test(token.text) ? "\n" : "";
    case "code":
      return codeText(token);
    case "text":
      return token.tokens ? joined(token.tokens) : decodeHTML(token.text);
    default:
      if ("tokens" in token && token.tokens) return joined(token.tokens);
      return "text" in token ? token.text : "";
  }
}
