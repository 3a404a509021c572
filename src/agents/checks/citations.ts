import type { z } from "zod";
import { oneLine, wordsOf } from "../../common/words.ts";
import type { Fact } from "../../ticket/facts/index.ts";
import type { Citations } from "../../tools/coordination.ts";
import type { Observation } from "../conversation.ts";

/** Fewer words than this can be found in almost any article. */
const MIN_QUOTE_WORDS = 4;
const MAX_QUOTE_LENGTH = 400;

const segmenter = new Intl.Segmenter("en", { granularity: "word" });

/** Spacing, capitals and punctuation are not what a quote is checked for. */
function quotedWords(text: string): string[] {
  // The segmenter is slow, and needed only for scripts that are written without spaces.
  return wordsOf(text).flatMap((run) =>
    /^[\p{ASCII}\p{Script=Latin}]+$/u.test(run) ? [run] : Array.from(segmenter.segment(run), ({ segment }) => segment),
  );
}

type Citation = z.infer<typeof Citations>[number];

/** The observations that the citations name, each once, and what is wrong with the other citations. */
export function observationsCited(
  citations: readonly Citation[],
  seen: readonly Observation[],
): { cited: Observation[]; faults: string[] } {
  const cited = new Map<string, Observation>();
  const faults: string[] = [];
  for (const { observation: label, quote } of citations) {
    const observation = seen.find(({ id }) => id === label.replace(/[[\]\s]/g, ""));
    const fault = observation
      ? quoteFault(quote, observation)
      : `There is no observation "${label}" in this conversation.`;
    if (fault) faults.push(fault);
    else if (observation && !cited.has(observation.id)) cited.set(observation.id, withQuote(observation, quote));
  }
  return { cited: [...cited.values()], faults };
}

function withQuote(observation: Observation, quote: string): Observation {
  const { fact } = observation;
  return fact.article ? { ...observation, fact: { ...fact, quote: oneLine(quote, MAX_QUOTE_LENGTH) } } : observation;
}

function quoteFault(quote: string, { id, fact }: Observation): string | undefined {
  if (!fact.article) return undefined;
  const [words, passage] = [quotedWords(quote), quotedWords(fact.value)];
  if (words.length === 0 || !` ${passage.join(" ")} `.includes(` ${words.join(" ")} `))
    return `The quote for ${id} is not in that passage: copy the words that you rely on exactly, without gaps.`;
  if (words.length < Math.min(MIN_QUOTE_WORDS, passage.length))
    return `The quote for ${id} is too short: copy the whole clause that you rely on.`;
  return undefined;
}

/** The facts behind an answer to another agent, or what is wrong with its citations. */
export function factsCited(citations: readonly Citation[], seen: readonly Observation[]): Fact[] | string {
  const { cited, faults } = observationsCited(citations, seen);
  return faults.join(" ").toWellFormed() || cited.map(({ fact }) => fact);
}
