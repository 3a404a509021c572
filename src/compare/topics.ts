/** One question that the help centre did not answer, with all that it can be compared by. */
export interface Comparable {
  terms: ReadonlySet<string>;
  /** Its meaning, of length one. Absent without the embedding model. */
  vector: Float32Array | undefined;
  /** The id of the article that came nearest. */
  closest: string | undefined;
}

/** How alike two questions must be to share a topic. Less will do when the same article came nearest to both. */
const ALIKE = { byMeaning: 0.85, byTerms: 0.45 };
const SAME_ARTICLE = { byMeaning: 0.01, byTerms: 0.1 };
/** A question is compared with this many of a topic's first, which keeps a large topic quick to join. */
const COMPARED = 5;

/** From 0 to 1. One shared term is taken for chance, unless it is all that one side has. */
export function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const term of a) if (b.has(term)) shared++;
  return shared === 0 || shared < Math.min(2, a.size, b.size) ? 0 : shared / Math.sqrt(a.size * b.size);
}

/** Above zero when the two are on one topic. */
function likeness(a: Comparable, b: Comparable): number {
  const by = a.vector && b.vector ? "byMeaning" : "byTerms";
  let score = by === "byTerms" ? overlap(a.terms, b.terms) : 0;
  if (a.vector && b.vector)
    for (let at = 0; at < a.vector.length; at++) score += (a.vector[at] ?? 0) * (b.vector[at] ?? 0);
  return score - ALIKE[by] + (a.closest !== undefined && a.closest === b.closest ? SAME_ARTICLE[by] : 0);
}

/** Each question joins the topic that it is most like on average, or starts one. A topic's most typical comes first. */
export function groupByTopic<Question extends Comparable>(questions: readonly Question[]): Question[][] {
  const fit = (question: Question, topic: readonly Question[]): number => {
    const some = topic.slice(0, COMPARED);
    return some.reduce((total, other) => total + likeness(question, other), 0) / some.length;
  };
  const topics: Question[][] = [];
  for (const question of questions) {
    let [best, bestFit]: [Question[] | undefined, number] = [undefined, 0];
    for (const topic of topics) {
      const own = fit(question, topic);
      if (own > bestFit) [best, bestFit] = [topic, own];
    }
    if (best) best.push(question);
    else topics.push([question]);
  }
  return topics.map((topic) =>
    topic
      .map((question) => ({ question, fit: fit(question, topic) }))
      .sort((a, b) => b.fit - a.fit)
      .map(({ question }) => question),
  );
}
