import { LRUCache } from "lru-cache";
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
const FLOOR = { whole: 4.75, firstPart: 7.5, furtherPart: 3.5 };
/** A part is no new topic when what has been found already scores this share of the part's own best hit. */
const EXPLAINED = 0.85;
/** Search is sure of a topic with this conviction, when no other knowledge base scores this share of its best hit. */
const SURE = { conviction: 6, rival: 0.9 };
const MAX_PARTS = 60;

/** Triage, the prefetch and the report each ask about the same words, moments apart. */
const RECENT = new WeakMap<Library, LRUCache<string, Topic[]>>();
/** Its keys are tickets' text, which must not linger once erased. */
const KEPT = { max: 200, ttl: 10_000, ttlAutopurge: true };

/** Empty when no article is a convincing match for the ticket or for any part of it. */
export function findTopics(ticket: string, library: Library): readonly Topic[] {
  const memoMethod = (text: string): Topic[] => searchForTopics(text, library);
  const recent = RECENT.get(library) ?? new LRUCache<string, Topic[]>({ ...KEPT, memoMethod });
  RECENT.set(library, recent);
  return recent.memo(ticket);
}

function searchForTopics(ticket: string, library: Library): Topic[] {
  const topics = mainTopics(ticket, library);
  const parts = [...partsOf(ticket), ...topics.map(({ text, best }) => leftOver(text, best))]
    .flatMap((part) => topicOf(part, library) ?? [])
    .filter(({ best }) => best.matched.length > 1)
    .toSorted((a, b) => b.conviction - a.conviction);
  for (const part of parts) {
    const floor = topics.length === 0 ? FLOOR.firstPart : FLOOR.furtherPart;
    if (part.conviction >= floor && !topics.some((topic) => explains(topic, part))) topics.push(part);
  }
  return topics;
}

/** The whole ticket, unless its paragraphs are about different things: searched together, they would blur. */
function mainTopics(ticket: string, library: Library): Topic[] {
  const whole = topicOf(ticket, library);
  if (!whole || whole.conviction < FLOOR.whole) return [];

  const apart: Topic[] = [];
  for (const paragraph of paragraphsOf(ticket).slice(0, MAX_PARTS)) {
    const topic = topicOf(paragraph, library);
    if (topic && topic.conviction >= FLOOR.whole && !apart.some((known) => explains(known, topic))) apart.push(topic);
  }
  return apart.length > 1 ? apart : [whole];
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

/** Whether a model could add nothing to this routing: each knowledge base is clearly needed, and nothing is left over. */
export function isDecisive(ticket: string, topics: readonly Topic[]): boolean {
  const clear = ({ best, hits, conviction }: Topic): boolean =>
    conviction >= SURE.conviction &&
    hits.every(({ article, score }) => article.kb === best.article.kb || score < SURE.rival * best.score);
  const needed = new Set(topics.filter(clear).map(({ best }) => best.article.kb));
  const settled = topics.length > 0 && topics.every(({ best }) => needed.has(best.article.kb));
  return settled && untouched(clausesOf(ticket), topics, 1 / 3).length === 0;
}

export function unansweredQuestions(ticket: string, topics: readonly Topic[]): string[] {
  const questions = sentencesOf(ticket).filter(
    (sentence) => sentence.endsWith("?") && !topics.some(({ text }) => sentence.includes(text)),
  );
  return untouched(questions, topics, 1 / 4);
}

/** The parts of some substance that have at most this share of their words in the topics' articles. */
function untouched(parts: readonly string[], topics: readonly Topic[], share: number): string[] {
  const covered = new Set(
    topics.flatMap(({ best: { article } }) =>
      termsOf([article.title, article.question, ...article.passages].join("\n")),
    ),
  );
  return parts.filter((part) => {
    const terms = termsOf(part);
    return terms.length >= 3 && terms.filter((term) => covered.has(term)).length <= share * terms.length;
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

function paragraphsOf(text: string): string[] {
  return text.split(/\n\s*\n/);
}

function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.?!])\s+|\n/);
}

/** Paragraphs, sentences and clauses: a second question can hide at any of these sizes. */
function partsOf(ticket: string): string[] {
  const parts = new Set(
    [...paragraphsOf(ticket), ...sentencesOf(ticket), ...clausesOf(ticket)].map((part) => part.trim()),
  );
  return [...parts].filter((part) => part !== "" && part !== ticket.trim()).slice(0, MAX_PARTS);
}

/** The words that an article leaves unanswered, for two questions that share one clause. */
function leftOver(ticket: string, { matched }: Hit): string {
  return ticket
    .split(/\s+/)
    .filter((word) => !termsOf(word).some((term) => matched.includes(term)))
    .join(" ");
}
