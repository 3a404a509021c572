import { Lexer, Parser, type Token, Tokenizer, type Tokens } from "marked";

/** Far longer than a paragraph that anyone wrote. What is longer is a pasted log or a dump. */
const MAX_LENGTH = 4_000;

/** Whole lines where they fit, or else whole words. */
const PIECES = new RegExp(
  `[^]{1,${MAX_LENGTH}}$|[^]{1,${MAX_LENGTH - 1}}\\n|[^]{1,${MAX_LENGTH - 1}} |[^]{1,${MAX_LENGTH}}`,
  "gu",
);

/** Each `*`, `_` or `[` that is never closed has the reader search the rest of its paragraph, so a long one goes in pieces. */
class PiecewiseLexer extends Lexer {
  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    if (text.length <= MAX_LENGTH) return super.inlineTokens(text, tokens);
    for (const [piece] of text.matchAll(PIECES)) tokens.push(...super.inlineTokens(piece));
    return tokens;
  }
}

/** Each unmarked line inside a quotation has the reader go over the quotation again, so a long one ends early. */
class PiecewiseTokenizer extends Tokenizer {
  override blockquote(text: string): Tokens.Blockquote | undefined {
    if (!/^ {0,3}>/.test(text)) return undefined;
    const end = text.indexOf("\n", MAX_LENGTH);
    return super.blockquote(end < 0 ? text : text.slice(0, end + 1));
  }
}

export function tokensOf(markdown: string, { gfm = true } = {}): Token[] {
  return new PiecewiseLexer({ gfm, tokenizer: new PiecewiseTokenizer() }).lex(markdown);
}

export function toHtml(markdown: string): string {
  return Parser.parse(tokensOf(markdown));
}

export function inlineToHtml(markdown: string): string {
  return Parser.parseInline(new PiecewiseLexer({ gfm: true }).inlineTokens(markdown));
}
