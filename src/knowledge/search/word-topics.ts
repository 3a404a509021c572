import { quotationOf } from "../article.ts";
import { clausesOf, sentencesOf } from "./sentences.ts";
import { termsOf } from "./terms.ts";
import type { WordHit, WordIndex } from "./word-index.ts";

/** Something that a ticket asks about, and the articles that may answer it. */
interface Topic {
  /** The words that raised it: the whole ticket, or one part. */
  text: string;
  best: WordHit;
  /** Every hit for those words, best first. */
  hits: WordHit[];
  conviction: number;
}

/**
 * The conviction that makes a topic. A long off-topic ticket has many parts and one may match by chance, so a part
 * needs more than the whole does, unless the ticket is already known to be ours.
 */
const FLOOR = { whole: 4.75, firstPart: 7.5, furtherPart: 3.5 };
/** A part is no new topic when what has been found already scores this share of the part's own best hit. */
const EXPLAINED = 0.85;
const MAX_PARTS = 60;

/** What a request asks, as far as its words can tell: the parts that match an article, and questions that match none. */
export function questionsByWords(request: string, index: WordIndex): string[] {
  const topics = searchForTopics(request, index);
  if (topics.length === 0) return [request];
  return [...topics.map(({ text }) => text), ...unansweredQuestions(request, topics)];
}

function searchForTopics(ticket: string, index: WordIndex): Topic[] {
  const topics = mainTopics(ticket, index);
  const parts = [...partsOf(ticket), ...topics.map(({ text, best }) => leftOver(text, best))]
    .flatMap((part) => topicOf(part, index) ?? [])
    .filter(({ best }) => best.matched.length > 1)
    .toSorted((a, b) => b.conviction - a.conviction);
  for (const part of parts) {
    const floor = topics.length === 0 ? FLOOR.firstPart : FLOOR.furtherPart;
    if (part.conviction >= floor && !topics.some((topic) => explains(topic, part))) topics.push(part);
  }
  return topics;
}

/** The whole ticket, unless its paragraphs are about different things: searched together, they would blur. */
function mainTopics(ticket: string, index: WordIndex): Topic[] {
  const whole = topicOf(ticket, index);
  if (!whole || whole.conviction < FLOOR.whole) return [];

  const apart: Topic[] = [];
  for (const paragraph of paragraphsOf(ticket).slice(0, MAX_PARTS)) {
    const topic = topicOf(paragraph, index);
    if (topic && topic.conviction >= FLOOR.whole && !apart.some((known) => explains(known, topic))) apart.push(topic);
  }
  return apart.length > 1 ? apart : [whole];
}

function topicOf(text: string, index: WordIndex): Topic | undefined {
  const hits = index.search(text);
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

/** The questions of some substance that have few of their words in the topics' articles. */
function unansweredQuestions(ticket: string, topics: readonly Topic[]): string[] {
  const covered = new Set(
    topics.flatMap(({ best: { article } }) => termsOf([article.title, ...article.passages.map(quotationOf)].join("\n"))),
  );
  return sentencesOf(ticket).filter((sentence) => {
    if (!sentence.endsWith("?") || topics.some(({ text }) => sentence.includes(text))) return false;
    const terms = termsOf(sentence);
    return terms.length >= 3 && terms.filter((term) => covered.has(term)).length <= terms.length / 4;
  });
}

function paragraphsOf(text: string): string[] {
  return text.split(/\n\s*\n/);
}

/** Paragraphs, sentences and clauses: a second question can hide at any of these sizes. */
function partsOf(ticket: string): string[] {
  const parts = new Set(
    [...paragraphsOf(ticket), ...sentencesOf(ticket), ...clausesOf(ticket)].map((part) => part.trim()),
  );
  return [...parts].filter((part) => part !== "" && part !== ticket.trim()).slice(0, MAX_PARTS);
}

/** The words that an article leaves unanswered, for two questions that share one clause. */
function leftOver(ticket: string, { matched }: WordHit): string {
  return ticket
    .split(/\s+/)
    .filter((word) => !termsOf(word).some((term) => matched.includes(term)))
    .join(" ");
}
