// Whether a ticket reports something that is broken for everyone, and what else it asks.

import type { Topic } from "../../incident/grouping.ts";
import type { Searcher } from "../../knowledge/search/searcher.ts";
import { isQuestion, sentencesOf, shortened } from "../../knowledge/search/sentences.ts";
import { termsOf } from "../../knowledge/search/terms.ts";
import { type Classifier, classify, wordFeatures } from "./classifier.ts";
import weights from "./weights/faults.json" with { type: "json" };

export const FAULT: Classifier<"outage" | "own" | "ask"> = {
  labels: ["outage", "own", "ask"],
  featuresOf: wordFeatures,
  weights,
};

/** A part of a ticket that is less likely than this to report a fault is about something else. */
const OTHER_MATTER = 0.15;

/** How much of the average fault report is taken from a topic. With all of it gone, "everything is down" would be about nothing. */
const SHARED_PART = 0.8;

export async function chanceOfOutage(text: string, searcher: Pick<Searcher, "embed">): Promise<number> {
  return (await classify(FAULT, [text], searcher))[0]?.outage ?? 0;
}

export async function topicOf(text: string, { embed }: Pick<Searcher, "embed">): Promise<Topic> {
  const [whole] = (await embed?.([shortened(text)])) ?? [];
  const own = whole && Array.from(whole, (value, index) => value - SHARED_PART * (weights.centre[index] ?? 0));
  const length = Math.hypot(...(own ?? []));
  return {
    vector: own?.map((value) => Number((value / length).toFixed(4))) ?? null,
    terms: [...new Set(termsOf(shortened(text)))],
  };
}

/** What a ticket in an incident asks besides. "When will it be fixed?" is no such question, since no article is about it. */
export async function otherMatters(post: string, searcher: Searcher): Promise<string> {
  const [questions, sentences] = [await searcher.questionsIn(post), sentencesOf(shortened(post))];
  const parts =
    questions.length > 1 ? questions : sentences.filter((sentence, index) => index === 0 || isQuestion(sentence));
  const chances = (await classify(FAULT, parts, searcher)).map(({ outage }) => outage);
  const others = parts.filter((_, index) => (chances[index] ?? 0) < Math.min(OTHER_MATTER, Math.max(...chances)));
  const found = await Promise.all(others.map((part) => searcher.search(part)));
  const isAnswerable = ({ doubt }: (typeof found)[number]): boolean =>
    questions.length > 1 ? doubt !== "unrelated" : !doubt;
  return others.filter((_, index) => found[index] && isAnswerable(found[index])).join("\n");
}
