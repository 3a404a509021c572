// Whether a ticket reports something that is broken for everyone, and what else it asks.

import type { Topic } from "../../incident/grouping.ts";
import type { Searcher } from "../../knowledge/search/searcher.ts";
import { isQuestion, sentencesOf, shortened } from "../../knowledge/search/sentences.ts";
import { termsOf } from "../../knowledge/search/terms.ts";
import { type Classifier, classify, wordFeatures } from "./classifier.ts";
import { nonRequestIn } from "./intent.ts";
import weights from "./weights/faults.json" with { type: "json" };

/** `own` is one customer's trouble, and `chase` only follows an outage up, as "When will it be fixed?" does. */
export const FAULT: Classifier<"outage" | "own" | "ask" | "chase"> = {
  labels: ["outage", "own", "ask", "chase"],
  featuresOf: wordFeatures,
  weights,
};

/** A part of a ticket that is less likely than this to be about the outage is about something else. */
const OTHER_MATTER = 0.3;

/** How much of the average fault report is taken from a topic. With all of it gone, "everything is down" would be about nothing. */
const SHARED_PART = 0.8;

export async function chanceOfOutage(text: string, searcher: Pick<Searcher, "embed">): Promise<number> {
  const [[chances], nonRequest] = await Promise.all([classify(FAULT, [text], searcher), nonRequestIn(text, searcher)]);
  // Greetings are much alike, so a few that were misread would pass for an outage.
  return Math.min(chances?.outage ?? 0, 1 - nonRequest.chance);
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

/** For each part of a ticket, the chance that it reports an outage or follows one up. */
async function aboutOutage(parts: readonly string[], searcher: Pick<Searcher, "embed">): Promise<number[]> {
  return (await classify(FAULT, parts, searcher)).map(({ outage, chase }) => outage + chase);
}

/** What a ticket in an incident asks besides. A statement counts only if an article is about it, since most are background. */
export async function otherMatters(post: string, searcher: Searcher): Promise<string> {
  const [questions, sentences] = [await searcher.questionsIn(post), sentencesOf(shortened(post))];
  const parts =
    questions.length > 1 ? questions : sentences.filter((sentence, index) => index === 0 || isQuestion(sentence));
  const chances = await aboutOutage(parts, searcher);
  const others = parts.filter((_, index) => (chances[index] ?? 0) < Math.min(OTHER_MATTER, Math.max(...chances)));

  async function isMatter(part: string): Promise<boolean> {
    if (isQuestion(part)) return true;
    const { doubt } = await searcher.search(part);
    return questions.length > 1 ? doubt !== "unrelated" : !doubt;
  }
  const kept = await Promise.all(others.map(isMatter));
  return others.filter((_, index) => kept[index]).join("\n");
}
