const SENTENCE_END = /(?<=[.?!؟।]["”»)]?)\s+|(?<=[。？！])|\n/g;
/** Joining words only offer places to cut: what the halves mean decides whether to. */
const JOINING = "(?:and|also|plus|und|et|y|e|en|og|och|oraz|ve|и|та),? ";
const JOIN = new RegExp(`[,;]? (?=${JOINING})`, "g");
const JOINED = new RegExp(`^(?:\\S{1,3} )?${JOINING}`, "i");
const LEADING_JOINS = new RegExp(`^(?:${JOINING})+`, "i");
const COMMA = /[,;] |[，、；]/g;
const PARAGRAPH_END = /\n\s*\n/g;

/** A longer text is a pasted log or thread. What it asks is at one end, or has a question mark. */
const KEPT = { start: 800, questions: 300, end: 400 };

/** As much of a text as one search reads. */
export function shortened(text: string): string {
  const { start, questions, end } = KEPT;
  const fits = ({ length }: string): boolean => length <= start + questions + end + 2;
  if (fits(text)) return text;
  const unrepeated = [...new Set(text.split("\n"))].join("\n");
  if (fits(unrepeated)) return unrepeated;

  const asked = sentencesOf(unrepeated.slice(start, -end)).filter((sentence) => isQuestion(sentence.slice(-1)));
  return [unrepeated.slice(0, start), asked.join(" ").slice(0, questions), unrepeated.slice(-end)]
    .join("\n")
    .toWellFormed();
}

export function isQuestion(text: string): boolean {
  return /[?？؟]/.test(text);
}

export function sentencesOf(text: string): string[] {
  return piecesOf(text, SENTENCE_END);
}

export function clausesOf(text: string): string[] {
  return sentencesOf(text)
    .flatMap((sentence) => piecesOf(sentence, JOIN))
    .flatMap((clause) => piecesOf(clause, COMMA));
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
  between: "paragraphs" | "sentences" | "clauses";
  /** What follows starts with a joining word. */
  isJoined: boolean;
}

const SEPARATORS = [
  [PARAGRAPH_END, "paragraphs"],
  [SENTENCE_END, "sentences"],
  [JOIN, "clauses"],
  [COMMA, "clauses"],
] as const;

/** The places where a text might turn to another question, the likeliest kinds first. */
export function* cutsOf(text: string): Generator<Cut> {
  const seen = new Set<number>();
  for (const [separator, between] of SEPARATORS) {
    for (const { index, 0: gap } of text.matchAll(separator)) {
      const [before, after] = [text.slice(0, index).trim(), text.slice(index + gap.length).trim()];
      // Cuts with only punctuation between them are the same cut.
      const place = after.length - after.search(/[\p{L}\p{N}]|$/u);
      if (!seen.has(place)) yield { before, after, between, isJoined: JOINED.test(after) };
      seen.add(place);
    }
  }
}

/** A second question as it would have been asked alone. */
export function withoutJoin(text: string): string {
  return text.replace(LEADING_JOINS, "");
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
