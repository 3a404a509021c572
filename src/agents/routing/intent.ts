// What kind of message this is, by a linear model over its meaning and its words. `npm run train` writes the weights.
import { similarity, type Vector } from "../../knowledge/embedding/model.ts";
import type { Searcher } from "../../knowledge/search/searcher.ts";
import { clausesOf, isQuestion, shortened } from "../../knowledge/search/sentences.ts";
import { wordsIn } from "../../knowledge/search/terms.ts";
import { NON_REQUESTS, type NonRequest } from "../../ticket/intake/index.ts";
import learned from "./intent-weights.json" with { type: "json" };

export const INTENTS = ["request", "threat", ...NON_REQUESTS] as const;
type Chances = Record<(typeof INTENTS)[number], number>;

/** Each list has a number for each intent, in that order. */
interface Weights {
  bias: number[];
  words: Record<string, number[]>;
  /** A vector for each intent. The weights for use without the embedding model have none. */
  meaning: number[][];
}

const WEIGHTS: Record<Searcher["by"], Weights> = learned;
/** A threat is usually one clause, near the start or the end. */
const CLAUSES_AT_EACH_END = 4;
const THREAT = 0.62;

export function featuresOf(text: string): string[] {
  return [...new Set([...wordsIn(text), ...(isQuestion(text) ? ["?"] : [])])];
}

function chancesOf(text: string, vector: Vector | undefined): Chances {
  const { bias, words, meaning } = WEIGHTS[vector ? "meaning" : "words"];
  const known = featuresOf(text).flatMap((word) => (Object.hasOwn(words, word) ? [words[word] ?? []] : []));
  const odds = bias.map((start, intent) => {
    const fromWords = known.reduce((sum, weights) => sum + (weights[intent] ?? 0), 0) / Math.sqrt(known.length || 1);
    return Math.exp(start + fromWords + (vector ? similarity(vector, meaning[intent] ?? []) : 0));
  });
  const total = odds.reduce((sum, value) => sum + value, 0);
  return Object.fromEntries(INTENTS.map((intent, index) => [intent, (odds[index] ?? 0) / total])) as Chances;
}

async function chancesFor(texts: readonly string[], { embed }: Pick<Searcher, "embed">): Promise<Chances[]> {
  const read = texts.map(shortened);
  const vectors = await embed?.(read);
  return read.map((text, index) => chancesOf(text, vectors?.[index]));
}

/** What the message is if it is no request, and how likely that is. */
export async function nonRequestIn(
  text: string,
  searcher: Pick<Searcher, "embed">,
): Promise<{ what: NonRequest; chance: number }> {
  const [chances] = await chancesFor([text], searcher);
  const chanceOf = (kind: NonRequest): number => chances?.[kind] ?? 0;
  // Colleagues ask each other things. Any other message that asks something wants an answer.
  const kinds: readonly NonRequest[] = isQuestion(text) ? ["chatter"] : NON_REQUESTS;
  const what = kinds.reduce((best, kind) => (chanceOf(kind) > chanceOf(best) ? kind : best));
  return { what, chance: kinds.reduce((sum, kind) => sum + chanceOf(kind), 0) };
}

/** Whether it threatens a chargeback, a complaint to a regulator or legal action. */
export async function threatens(text: string, searcher: Pick<Searcher, "embed">): Promise<boolean> {
  const all = clausesOf(shortened(text));
  const clauses = [...new Set([...all.slice(0, CLAUSES_AT_EACH_END), ...all.slice(-CLAUSES_AT_EACH_END)])];
  const [whole = 0, ...parts] = (await chancesFor(all.length > 1 ? [text, ...clauses] : [text], searcher)).map(
    ({ threat }) => threat,
  );
  // An angry complaint can look like a threat as a whole, and so can a clause out of its context. A threat is both.
  return Math.sqrt(whole * (parts.length > 0 ? Math.max(...parts) : whole)) >= THREAT;
}
