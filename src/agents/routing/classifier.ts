import { similarity } from "../../knowledge/embedding/model.ts";
import type { Searcher } from "../../knowledge/search/searcher.ts";
import { isQuestion, shortened } from "../../knowledge/search/sentences.ts";
import { wordsIn } from "../../knowledge/search/terms.ts";

// A linear model over a text's meaning and its words. `npm run train` writes the weights.

/** Each list has a number for each label, in order. */
interface Weights {
  bias: number[];
  words: Record<string, number[]>;
  /** A vector for each label. The weights for use without the embedding model have none. */
  meaning: number[][];
}

export interface Classifier<Label extends string> {
  labels: readonly Label[];
  featuresOf(text: string): string[];
  weights: Record<Searcher["by"], Weights>;
}

export function wordFeatures(text: string): string[] {
  return [...new Set([...wordsIn(text), ...(isQuestion(text) ? ["?"] : [])])];
}

/** Also each pair of neighbouring words, since "do refund" and "not refund" mean much the same to an embedding. */
export function pairFeatures(text: string): string[] {
  const words = wordsIn(text.replace(/\d+/g, "0"));
  return [
    ...new Set([
      ...words,
      ...words.map((word, index) => `${words[index - 1] ?? "^"} ${word}`),
      ...(isQuestion(text) ? ["?"] : []),
    ]),
  ];
}

/** For each text, the chance of each label. */
export async function classify<Label extends string>(
  { labels, featuresOf, weights }: Classifier<Label>,
  texts: readonly string[],
  { embed }: Pick<Searcher, "embed">,
): Promise<Record<Label, number>[]> {
  const read = texts.map(shortened);
  const vectors = read.length > 0 ? await embed?.(read) : undefined;
  return read.map((text, index) => {
    const vector = vectors?.[index];
    const { bias, words, meaning } = weights[vector ? "meaning" : "words"];
    const known = featuresOf(text).flatMap((word) => (Object.hasOwn(words, word) ? [words[word] ?? []] : []));
    const odds = bias.map((start, label) => {
      const fromWords = known.reduce((sum, own) => sum + (own[label] ?? 0), 0) / Math.sqrt(known.length || 1);
      return Math.exp(start + fromWords + (vector ? similarity(vector, meaning[label] ?? []) : 0));
    });
    const total = odds.reduce((sum, value) => sum + value, 0);
    return Object.fromEntries(labels.map((label, place) => [label, (odds[place] ?? 0) / total])) as Record<
      Label,
      number
    >;
  });
}

export function likeliest<Label extends string>(chances: Record<Label, number>): [Label, number] {
  return (Object.entries(chances) as [Label, number][]).reduce((best, one) => (one[1] > best[1] ? one : best));
}
