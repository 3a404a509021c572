const SENTENCE_END = /(?<=[.?!؟।]["”»)]?)\s+|(?<=[。？！])|\n/g;
/** The place before a joining word. These only offer places to cut: what the halves mean decides whether to. */
const JOIN = /[,;]? (?=(?:and|but|also|plus|und|et|y|e|en|og|och|i|oraz|ve|и|та) )/gi;
const COMMA = /[,;:] |[，、；]/g;
const PARAGRAPH_END = /\n\s*\n/g;

export function sentencesOf(text: string): string[] {
  return piecesOf(text, SENTENCE_END);
}

export function clausesOf(text: string): string[] {
  return sentencesOf(text).flatMap((sentence) => piecesOf(sentence, /[,;:] |\b(?:and|but|also|plus)\b/i));
}

function piecesOf(text: string, separator: RegExp): string[] {
  return text
    .split(separator)
    .map((piece) => piece.trim())
    .filter(Boolean);
}

export interface Cut {
  before: string;
  after: string;
  betweenParagraphs: boolean;
}

/** The places where a text might turn to another question, the likeliest kinds first. */
export function* cutsOf(text: string): Generator<Cut> {
  const seen = new Set<number>();
  for (const separator of [PARAGRAPH_END, SENTENCE_END, JOIN, COMMA]) {
    for (const { index, 0: gap } of text.matchAll(separator)) {
      const [before, after] = [text.slice(0, index).trim(), text.slice(index + gap.length).trim()];
      if (!seen.has(after.length)) yield { before, after, betweenParagraphs: separator === PARAGRAPH_END };
      seen.add(after.length);
    }
  }
}

/** Neighbouring sentences, joined until each piece is long enough to say something by itself. */
export function statementsOf(text: string, shortest: number): string[] {
  const statements: string[] = [];
  for (const sentence of sentencesOf(text)) {
    const last = statements.at(-1);
    if (last !== undefined && last.length < shortest) statements[statements.length - 1] = `${last} ${sentence}`;
    else statements.push(sentence);
  }
  return statements;
}
