import { decodeHTML } from "entities";
import { lexer, type MarkedToken, type Token } from "marked";

/** Long enough that a remedy and its conditions stay together, short enough to quote on a card. */
const PASSAGE_LENGTH = 1_000;

const sentences = new Intl.Segmenter("en", { granularity: "sentence" });

/** An article's first top-level heading, and the rest as passages of plain text. */
export function splitMarkdown(markdown: string): { heading: string | undefined; passages: string[] } {
  const blocks = lexer(markdown).filter(({ type }) => type !== "space");
  const [first] = blocks;
  const heading = first?.type === "heading" && first.depth === 1 ? plain(first) : undefined;

  const sections: string[][] = [[]];
  for (const block of blocks.slice(heading === undefined ? 0 : 1)) {
    const text = plain(block).trim();
    // Without its formatting, a heading needs a colon to read as one.
    if (block.type === "heading") sections.push([text.replace(/(?<=[\p{L}\p{N})])$/u, ":")]);
    else sections.at(-1)?.push(text);
  }
  // A section is cut between paragraphs, and a paragraph between sentences, only when it is too long to stay whole.
  const pieces = sections.flatMap((paragraphs) => pack(paragraphs.flatMap(cutParagraph), "\n"));
  return { heading, passages: pack(pieces, "\n") };
}

/** Text that a person typed into a form, in which `*` and `<` mean nothing. */
export function splitText(text: string): string[] {
  return pack(text.split(/\n\s*\n/).flatMap(cutParagraph), "\n");
}

function cutParagraph(paragraph: string): string[] {
  if (paragraph.length <= PASSAGE_LENGTH) return [paragraph];
  const pieces = paragraph.split(/(?<=\n)/).flatMap((line) => Array.from(sentences.segment(line), (s) => s.segment));
  return pack(
    pieces.flatMap((piece) => (piece.length <= PASSAGE_LENGTH ? [piece] : piece.split(/(?<=\s)/))),
    "",
  );
}

function pack(pieces: readonly string[], separator: string): string[] {
  const packed: string[] = [];
  for (const piece of pieces) {
    const last = packed.at(-1);
    const fits = last !== undefined && last.length + piece.length < PASSAGE_LENGTH;
    if (fits) packed[packed.length - 1] = last + separator + piece;
    else packed.push(piece);
  }
  return packed.map((text) => text.trim()).filter(Boolean);
}

function plain(anyToken: Token): string {
  const token = anyToken as MarkedToken;
  const joined = (tokens: readonly Token[], separator = ""): string => tokens.map(plain).join(separator);
  switch (token.type) {
    case "list": {
      const marker = (index: number): string => (token.ordered ? `${Number(token.start) + index}.` : "•");
      return token.items.map((item, index) => `${marker(index)} ${joined(item.tokens, " ").trim()}`).join("\n");
    }
    case "table":
      return [token.header, ...token.rows].map((row) => row.map((cell) => joined(cell.tokens)).join(" | ")).join("\n");
    case "blockquote":
      return joined(token.tokens, "\n");
    case "link": {
      const label = joined(token.tokens);
      return /^https?:/.test(token.href) && !token.href.includes(label) ? `${label} (${token.href})` : label;
    }
    case "br":
      return "\n";
    case "html":
      return decodeHTML(token.text.replace(/<!--[\s\S]*?-->|<[^<>]*>/g, ""));
    case "text":
      return token.tokens ? joined(token.tokens) : decodeHTML(token.text);
    default:
      if ("tokens" in token && token.tokens) return joined(token.tokens);
      return "text" in token ? token.text : "";
  }
}
