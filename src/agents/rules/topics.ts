import type { Hit, Library } from "../../knowledge/library.ts";
import { termsOf } from "../../knowledge/terms.ts";

/** Something that a ticket asks about, and the articles that may answer it. */
export interface Topic {
  /** The words that raised it: the whole ticket, or one part. */
  text: string;
  best: Hit;
  /** Every hit for those words, best first. */
  hits: Hit[];
  conviction: number;
}

/**
 * The conviction that makes a topic. A long off-topic ticket has many parts and one may match by chance, so a part
 * needs more than the whole does, unless the ticket is already known to be ours.
 */
const FLOOR = { whole: 1.7, firstPart: 2.4, furtherPart: 1.2 };
/** A part is no new topic when what has been found already scores this share of the part's own best hit. */
const EXPLAINED = 0.4;
const MAX_PARTS = 60;

/** Empty when no article is a convincing match for the ticket or for any part of it. */
export function findTopics(ticket: string, library: Library): Topic[] {
  const whole = topicOf(ticket, library);
  const topics = whole && whole.conviction >= FLOOR.whole ? [whole] : [];

  const parts = [...partsOf(ticket), ...topics.map(({ best }) => leftOver(ticket, best))]
    .flatMap((part) => topicOf(part, library) ?? [])
    .filter(({ best }) => best.matched.length > 1)
    .toSorted((a, b) => b.conviction - a.conviction);
  for (const part of parts) {
    const floor = topics.length === 0 ? FLOOR.firstPart : FLOOR.furtherPart;
    if (part.conviction >= floor && !topics.some((topic) => explains(topic, part))) topics.push(part);
  }
  return topics;
}

function topicOf(text: string, library: Library): Topic | undefined {
  const hits = library.search(text);
  const [best] = hits;
  return best && { text, best, hits, conviction: Math.max(...hits.slice(0, 3).map(({ conviction }) => conviction)) };
}

function explains({ best: known }: Topic, { best, hits }: Topic): boolean {
  if (best.matched.every((term) => known.matched.includes(term))) return true;

  // Troubling a second specialist takes more than citing a second article, so any article of the first one counts.
  const sameKb = known.article.kb === best.article.kb;
  const rival = hits.find(({ article }) => (sameKb ? article === known.article : article.kb === known.article.kb));
  return rival !== undefined && rival.score >= EXPLAINED * best.score;
}

/** Questions of some substance whose words the topics' articles barely touch. */
export function unansweredQuestions(ticket: string, topics: readonly Topic[]): string[] {
  const covered = new Set(
    topics.flatMap(({ best }) =>
      termsOf([best.article.title, best.article.question, ...best.article.passages].join("\n")),
    ),
  );
  return sentencesOf(ticket)
    .filter((sentence) => sentence.endsWith("?") && !topics.some(({ text }) => sentence.includes(text)))
    .filter((question) => {
      const terms = termsOf(question);
      return terms.length >= 3 && terms.filter((term) => covered.has(term)).length <= terms.length / 4;
    });
}

/** The knowledge bases that bear on what was added to a ticket or taken from it. */
export function touchedBy(before: string, after: string, library: Library): Set<string> {
  const [was, is] = [new Set(clausesOf(before)), new Set(clausesOf(after))];
  const changed = [...is, ...was].filter((clause) => was.has(clause) !== is.has(clause)).slice(0, MAX_PARTS);
  const topics = changed.flatMap((clause) => topicOf(clause, library) ?? []);
  return new Set(topics.filter(({ conviction }) => conviction >= FLOOR.furtherPart).map(({ best }) => best.article.kb));
}

function clausesOf(text: string): string[] {
  return sentencesOf(text).flatMap((sentence) =>
    sentence.split(/[,;:] |\b(?:and|but|also|plus)\b/i).map((clause) => clause.trim()),
  );
}

function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.?!])\s+|\n/);
}

/** Paragraphs, sentences and clauses: a second question can hide at any of these sizes. */
function partsOf(ticket: string): string[] {
  const paragraphs = ticket.split(/\n\s*\n/);
  const sentences = sentencesOf(ticket);
  const parts = new Set([...paragraphs, ...sentences, ...clausesOf(ticket)].map((part) => part.trim()));
  return [...parts].filter((part) => part !== "" && part !== ticket.trim()).slice(0, MAX_PARTS);
}

/** The words that an article leaves unanswered, for two questions that share one clause. */
function leftOver(ticket: string, { matched }: Hit): string {
  return ticket
    .split(/\s+/)
    .filter((word) => !termsOf(word).some((term) => matched.includes(term)))
    .join(" ");
}
