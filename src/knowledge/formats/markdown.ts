import { decodeHTML } from "entities";
import { lexer, type MarkedToken, parse, type Token, type Tokens } from "marked";
import { type Block, linkSuffix } from "../passages.ts";
import { htmlBlocks } from "./html.ts";

/** Authors write Markdown straight under such a tag, though the standard wants an empty line first. */
const WRAPPER = /<\/(?:summary)>|<(?:aside|details|div)\b[^<>]*>(?=\n[^\s<])/g;
const FENCED = /^( *)(`{3,})([^`\n]*\n)([\s\S]*?)(?:^([ \t]*\2[ \t]*)$|(?![\s\S]))/gm;

export function markdownBlocks(markdown: string): Block[] {
  // Looking for tables, struck-out words and tick boxes doubles the time, so it is done only where there may be some.
  return lexer(withAlignedFences(markdown), { gfm: /\||~~|\[[ xX]\]/.test(markdown) })
    .map((token) => ({ text: plain(token).trim(), depth: token.type === "heading" ? token.depth : undefined }))
    .filter(({ text }) => text !== "");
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
    return markdownBlocks(text)
      .map((block) => block.text)
      .join("\n");
  }
  // Some sites allow HTML in a shell example, to mark the part that the reader replaces.
  return /^(?:shell|bash|sh|console)$/.test(lang ?? "") ? text.replace(/<\/?em>/g, "").replaceAll("&lt;", "<") : text;
}

function itemText(tokens: readonly Token[]): string {
  const parts = tokens.map((token) => (token.type === "list" ? `\n${plain(token)}` : plain(token).trim()));
  return parts.filter(Boolean).join(" ").replaceAll(" \n", "\n").trim();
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
      return [token.header, ...token.rows].map((row) => row.map((cell) => joined(cell.tokens)).join(" | ")).join("\n");
    case "blockquote":
      return joined(token.tokens, "\n").replace(
        /^\[!(\w)(\w+)\]\s*/,
        (_, first, rest) => `${first}${rest.toLowerCase()}: `,
      );
    case "link": {
      const label = joined(token.tokens);
      return label + linkSuffix(label, token.href);
    }
    case "image":
      return "";
    case "del":
      return token.raw.startsWith("~~") ? "" : token.raw;
    case "br":
      return "\n";
    case "html":
      if (!token.block) return /^<br\b/i.test(token.text) ? "\n" : "";
      return htmlBlocks(parse(token.text.replace(WRAPPER, "$&\n\n"), { async: false }))
        .map(({ text }) => text)
        .join("\n");
    case "code":
      return codeText(token);
    case "text":
      return token.tokens ? joined(token.tokens) : decodeHTML(token.text);
    default:
      if ("tokens" in token && token.tokens) return joined(token.tokens);
      return "text" in token ? token.text : "";
  }
}
