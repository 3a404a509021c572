// Whether the best passage answers a question. docs/search.md says how these weights were fitted.

import type { Doubt } from "../../ticket/facts/index.ts";
import { quotationOf } from "../article.ts";
import { similarity, type Vector } from "../embedding/model.ts";
import { type MeaningIndex, withoutLinks } from "./meaning-index.ts";
import type { RankedHit, Ranking } from "./ranking.ts";
import { isSameArticle } from "./searcher.ts";
import { statementsOf } from "./sentences.ts";
import { codesIn } from "./terms.ts";

/** The passages that are read sentence by sentence. This is most of a search's time. */
const SHORTLIST = { passages: 5, fromOneArticle: 2 };
const SHORTEST_STATEMENT = 70;
const SHORT_PASSAGE = 200;
/** What a passage's closest statement adds to its score. */
const STATEMENT_WEIGHT = 0.48;
/** A passage that scores this much less is less likely, and a statement counts less, by a factor of e. */
const FALL_OFF = { passage: 1 / 61, statement: 1 / 40 };
/** Two passages begin to agree when their closest statements are this similar, and then agree in full. */
const AGREEMENT = { from: 0.9, full: 0.96 };

/** Log-odds that the best passage answers the question. */
const ODDS = { base: -24.58, directness: 23.84, support: 4.49, lead: 7.6 };
const SURE = 0.95;
/** With less support than this, a passage that would do by itself has rivals. */
const CLEAR_SUPPORT = 0.6;
/** Below either of these, the library has nothing on the subject. */
const RELATED = { directness: 0.8, lead: 0.045 };

interface Read extends RankedHit {
  /** Its statement that is closest to the question. */
  closest: Vector;
  /** How near its statements come to the question. A passage on the right subject can still lack the answer. */
  directness: number;
}

export async function judge(
  { query, vector, hits, meanSimilarity }: Ranking,
  { embed }: MeaningIndex,
): Promise<{ best: RankedHit | undefined; doubt: Doubt | null }> {
  const read = await Promise.all(
    shortlistOf(hits).map(async (hit) =>
      readAgainst(vector, hit, await embed(statementsOf(wordsOf(hit), SHORTEST_STATEMENT))),
    ),
  );
  const [best] = read.sort((a, b) => b.score - a.score);
  if (!best || best.directness < RELATED.directness) return { best, doubt: "unrelated" };

  if (missesACode(query, best, read)) return { best, doubt: "rivals" };

  // How far the passage is ahead of the library as a whole.
  const lead = best.similarity - meanSimilarity;
  const oddsWith = (support: number): number =>
    ODDS.base + ODDS.directness * best.directness + ODDS.support * support + ODDS.lead * lead;
  const support = supportFor(best, read);
  if (oddsWith(support) >= SURE) return { best, doubt: null };
  if (lead < RELATED.lead) return { best, doubt: "unrelated" };
  return { best, doubt: support < CLEAR_SUPPORT && oddsWith(1) >= SURE ? "rivals" : "unsure" };
}

function shortlistOf(hits: readonly RankedHit[]): RankedHit[] {
  const shortlist: RankedHit[] = [];
  for (const hit of hits) {
    const siblings = shortlist.filter(({ article }) => isSameArticle(article, hit.article));
    if (shortlist.length < SHORTLIST.passages && siblings.length < SHORTLIST.fromOneArticle) shortlist.push(hit);
  }
  return shortlist;
}

/** A short answer such as "Yes, under Settings" means little without the heading or title that it answers. */
function wordsOf({ article, passage }: RankedHit): string {
  const text = withoutLinks(passage.text);
  return text.length < SHORT_PASSAGE ? `${passage.headings.at(-1) ?? article.title}\n${text}` : text;
}

function readAgainst(question: Vector, hit: RankedHit, statements: readonly Vector[]): Read {
  const nearness = statements.map((statement) => similarity(statement, question));
  const nearest = Math.max(0, ...nearness);
  // An answer can take two sentences, so those that come near are blended.
  const weights = nearness.map((value) => Math.exp((value - nearest) / FALL_OFF.statement));
  const blend = question.map((_, at) =>
    statements.reduce((sum, statement, index) => sum + (statement[at] ?? 0) * (weights[index] ?? 0), 0),
  );
  return {
    ...hit,
    score: hit.score + STATEMENT_WEIGHT * nearest,
    closest: statements[nearness.indexOf(nearest)] ?? blend,
    directness: similarity(blend, question) / (Math.hypot(...blend) || 1),
  };
}

/** To the model one error code is much like another, so a rival that names the question's own has a claim. */
function missesACode(query: string, best: Read, read: readonly Read[]): boolean {
  const namedIn = ({ article, passage }: Read): string[] => codesIn(`${article.title}\n${quotationOf(passage)}`);
  const [asked, own] = [codesIn(query), namedIn(best)];
  return !asked.some((code) => own.includes(code)) && read.flatMap(namedIn).some((code) => asked.includes(code));
}

/** The share of the likelihood that goes to the best article, and to others that say the same. */
function supportFor(best: Read, read: readonly Read[]): number {
  let [agreeing, total] = [0, 0];
  for (const { article, closest, score } of read) {
    const likelihood = Math.exp((score - best.score) / FALL_OFF.passage);
    const alike = (similarity(closest, best.closest) - AGREEMENT.from) / (AGREEMENT.full - AGREEMENT.from);
    agreeing += likelihood * (isSameArticle(article, best.article) ? 1 : Math.min(1, Math.max(0, alike)));
    total += likelihood;
  }
  return agreeing / total;
}
