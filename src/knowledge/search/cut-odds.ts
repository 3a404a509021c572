// Where a request turns from one question to another. docs/search.md says how these weights were fitted.
import { similarity } from "../embedding/model.ts";
import { type Indexes, type Ranking, rank } from "./ranking.ts";
import { type Cut, isQuestion, sentencesOf } from "./sentences.ts";

/** Log-odds that a cut parts two questions. */
const ODDS = {
  base: -0.8,
  apart: 32.74,
  gain: 24.91,
  alike: -18.98,
  length: 2.85,
  bothAsk: 2.66,
  paragraphs: 2.29,
  joined: 1.61,
  joinedSentence: 3.5,
  withinOneOfSeveral: -1.6,
};

export async function oddsOfCuts(text: string, cuts: readonly Cut[], indexes: Indexes): Promise<number[]> {
  const [whole, ...halves] = await rank(
    [text, ...cuts.flatMap(({ before, after }) => [before, after])],
    indexes,
    () => true,
  );
  return cuts.map((cut, index) => {
    const [before, after] = halves.slice(2 * index);
    return whole && before && after ? oddsOf(cut, whole, before, after) : 0;
  });
}

function oddsOf(cut: Cut, whole: Ranking, before: Ranking, after: Ranking): number {
  const best = ({ hits }: Ranking): number => hits[0]?.score ?? 0;
  const leaders = new Set([whole, before, after].flatMap(({ hits }) => hits.slice(0, 5).map(({ article }) => article)));
  const together = Math.max(0, ...[...leaders].map((article) => before.scoreOf(article) + after.scoreOf(article)));
  const evidence = {
    base: 1,
    // What two articles gain over the one that best serves both halves.
    apart: best(before) + best(after) - together,
    // A question matches better alone than with another. Background matches worse without its question.
    gain: best(before) + best(after) - 2 * best(whole),
    alike: similarity(before.vector, after.vector),
    length: Math.log(Math.min(before.query.length, after.query.length)),
    bothAsk: Number(isQuestion(cut.before) && isQuestion(cut.after)),
    paragraphs: Number(cut.between === "paragraphs"),
    joined: Number(cut.isJoined),
    joinedSentence: Number(cut.isJoined && cut.between !== "clauses"),
    withinOneOfSeveral: Number(cut.between === "clauses" && sentencesOf(whole.query).length > 1),
  };
  return Object.entries(evidence).reduce((sum, [name, value]) => sum + value * ODDS[name as keyof typeof ODDS], 0);
}
