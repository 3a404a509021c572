import type { Doubt } from "../../ticket/facts/index.ts";
import type { Article } from "../article.ts";
import { questionsIn } from "./questions.ts";
import { firstOfEachArticle, MAX_HITS, type Searcher } from "./searcher.ts";
import { type Cut, isQuestion, shortened } from "./sentences.ts";
import { termsOf } from "./terms.ts";
import type { WordHit, WordIndex } from "./word-index.ts";

/** The relevance below which an article is no match, that from which it may be quoted, and that which leaves no doubt. */
const RELEVANCE = { related: 3.5, sure: 4.75, plain: 6 };
/** Another article that scores this share of the best is as likely to be meant. */
const RIVAL = 0.75;
/** The share of the query that a passage must hold to be quoted. */
const COVERED = 0.35;
/** An article serves a text when it scores this share of that text's best hit. */
const SERVES = 0.6;
/** A question with fewer terms, such as "Can you help?", asks nothing of its own. */
const FEWEST_TERMS = 3;

/** Serves while the index is being built, and where the model cannot be had. */
export function searchByWords(words: WordIndex): Searcher {
  return {
    by: "words",
    questionsIn: (request) => questionsIn(request, async (_, cuts) => cuts.map((cut) => strengthOf(cut, words))),
    async search(query, scope) {
      const hits = firstOfEachArticle(words.search(shortened(query), scope), MAX_HITS);
      return { hits, doubt: doubtAbout(hits, words.coverage(shortened(query))) };
    },
  };
}

export function isAboutByWords(article: Article, query: string, words: WordIndex): boolean {
  const [hit] = words.search(query, (other) => other === article);
  return hit !== undefined && hit.relevance >= RELEVANCE.plain;
}

function doubtAbout([best, next]: readonly WordHit[], coverageOf: (article: Article) => number[]): Doubt | null {
  if (!best || best.relevance < RELEVANCE.related) return "unrelated";
  if (best.relevance < RELEVANCE.sure || Math.max(...coverageOf(best.article)) < COVERED) return "unsure";
  return next && next.score >= RIVAL * best.score ? "rivals" : null;
}

/** Above zero when each half has an article of its own, or one has and the other is a question that it leaves open. */
function strengthOf(cut: Cut, words: WordIndex): number {
  const [before, after] = [cut.before, cut.after].map((text) => ({ text, hits: words.search(text) }));
  if (!before || !after) return 0;

  function strengthAlone(half: { hits: WordHit[] }, other: { text: string; hits: WordHit[] }): number {
    const [best] = half.hits;
    const alsoServes = other.hits.some(
      ({ article, score }) => article === best?.article && score >= SERVES * (other.hits[0]?.score ?? 0),
    );
    return best && best.matched.length > 1 && !alsoServes ? best.relevance - RELEVANCE.related : 0;
  }
  const [first, second] = [strengthAlone(before, after), strengthAlone(after, before)];
  if (first > 0 && second > 0) return 1 + Math.min(first, second);

  const open = first > 0 ? after : before;
  const terms = termsOf(open.text).length;
  const article = (first > 0 ? before : after).hits[0]?.article;
  const covered = article ? Math.max(...words.coverage(open.text)(article)) : 1;
  const isLeftOpen = cut.between !== "clauses" && isQuestion(open.text) && terms >= FEWEST_TERMS && covered < 1 / 4;
  return Math.max(first, second) > 0 && isLeftOpen ? 1 : 0;
}
