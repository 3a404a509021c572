// What people say should be done with money, read clause by clause.

import type { Searcher } from "../../knowledge/search/searcher.ts";
import { clausesOf, shortened } from "../../knowledge/search/sentences.ts";
import type { Wishes } from "../../ticket/plans/index.ts";
import { type Classifier, classify, likeliest, pairFeatures } from "./classifier.ts";
import weights from "./weights/wishes.json" with { type: "json" };

type Type = Wishes["declined"][number];

const CANCELLING: Type[] = ["cancel_subscription", "cancel_at_period_end"];
const MEANINGS = {
  none: {},
  refund: { asks: "refund" },
  refund_part: { asks: "refund" },
  credit: { asks: "credit" },
  // A cancellation is at the end of the period unless it says otherwise.
  cancel_later: { asks: "cancel_at_period_end" },
  cancel_now: { asks: "cancel_subscription" },
  no_refund: { declines: ["refund"] },
  no_credit: { declines: ["credit"] },
  no_cancel: { declines: CANCELLING },
  not_now: { declines: ["cancel_subscription"] },
  only_refund: { asks: "refund", declines: [...CANCELLING, "credit"] },
  only_cancel: { declines: ["refund", "credit"] },
} satisfies Record<string, { asks?: Type; declines?: Type[] }>;
type Label = keyof typeof MEANINGS;

export const WISH: Classifier<Label> = { labels: Object.keys(MEANINGS) as Label[], featuresOf: pairFeatures, weights };

/** Asking starts a proposal, and declining only holds one back, so asking must be surer. */
const SURE = { asks: 0.7, declines: 0.5, partial: 0.25 };
/** What a message wants is near its start or its end. */
const CLAUSES_AT_EACH_END = 4;

export const NO_WISHES: Wishes = { asked: [], declined: [] };

export async function wishesIn(words: string, searcher: Pick<Searcher, "embed">): Promise<Wishes> {
  const all = clausesOf(shortened(words));
  const clauses = [...new Set([...all.slice(0, CLAUSES_AT_EACH_END), ...all.slice(-CLAUSES_AT_EACH_END)])];
  const chances = await classify(WISH, clauses, searcher);
  const isPartial = chances.some(({ refund_part }) => refund_part >= SURE.partial);
  const readings = chances
    .map(withRefundsAsOne)
    .map(likeliest)
    .map(([label, chance]) => {
      const { asks, declines = [] }: { asks?: Type; declines?: Type[] } = MEANINGS[label];
      return { asks: asks && chance >= SURE.asks ? [asks] : [], declines: chance >= SURE.declines ? declines : [] };
    });
  const declined = [...new Set(readings.flatMap(({ declines }) => declines))];
  const asked = [...new Set(readings.flatMap(({ asks }) => asks))].filter((type) => !declined.includes(type));
  return { asked: asked.map((type) => ({ type, words, ...(isPartial && { isPartial }) })), declined };
}

export function withRefundsAsOne(chances: Record<Label, number>): Record<Label, number> {
  return { ...chances, refund: chances.refund + chances.refund_part, refund_part: 0 };
}

/** A later message overrules an earlier one. To ask for one way of cancelling then declines the other. */
export function overruled(earlier: Wishes, later: Wishes): Wishes {
  const asked = later.asked.map(({ type }) => type);
  const rivals = asked.some((type) => CANCELLING.includes(type)) ? CANCELLING : [];
  const declined = [...new Set([...earlier.declined, ...later.declined, ...rivals])].filter(
    (type) => !asked.includes(type),
  );
  return { asked: [...earlier.asked.filter(({ type }) => !declined.includes(type)), ...later.asked], declined };
}
