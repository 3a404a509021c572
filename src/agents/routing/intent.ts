// What kind of message this is.

import type { Searcher } from "../../knowledge/search/searcher.ts";
import { clausesOf, isQuestion, shortened } from "../../knowledge/search/sentences.ts";
import { NON_REQUESTS, type NonRequest } from "../../ticket/intake/index.ts";
import { type Classifier, classify, wordFeatures } from "./classifier.ts";
import weights from "./weights/intent.json" with { type: "json" };

export const INTENT: Classifier<"request" | "threat" | NonRequest> = {
  labels: ["request", "threat", ...NON_REQUESTS],
  featuresOf: wordFeatures,
  weights,
};

/** A threat is usually one clause, near the start or the end. */
const CLAUSES_AT_EACH_END = 4;
const THREAT = 0.62;

/** What the message is if it is no request, and how likely that is. */
export async function nonRequestIn(
  text: string,
  searcher: Pick<Searcher, "embed">,
): Promise<{ what: NonRequest; chance: number }> {
  const [chances] = await classify(INTENT, [text], searcher);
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
  const [whole = 0, ...parts] = (await classify(INTENT, all.length > 1 ? [text, ...clauses] : [text], searcher)).map(
    ({ threat }) => threat,
  );
  // An angry complaint can look like a threat as a whole, and so can a clause out of its context. A threat is both.
  return Math.sqrt(whole * (parts.length > 0 ? Math.max(...parts) : whole)) >= THREAT;
}
