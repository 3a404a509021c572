import type { Hit, Library } from "../../knowledge/library.ts";
import { termsOf } from "../../knowledge/terms.ts";
import { MAX_ARTICLES_PER_SPECIALIST } from "../../ticket/answer.ts";
import { unitsOf } from "../../ticket/money.ts";
import type { Observation } from "../conversation.ts";
import type { ReportOutput } from "../report-check.ts";
import { findTopics, type Topic } from "./topics.ts";

/** A runner-up is cited too when it scores this share of the best. */
const CLOSE_SECOND = 0.5;
const MAX_RECORDS = 3;

const OUT_OF_SCOPE: ReportOutput = {
  verdict: "out_of_scope",
  citations: [],
  recommendation: "",
  reply: "",
  actions: [],
  confidence: "high",
};

export interface Investigation {
  task: string;
  kb: string;
  library: Library;
  observations: readonly Observation[];
  maySearch: boolean;
}

/** Quotes the best passage for each topic, cites the records that bear on it, and proposes what the tools worked out. */
export function investigateByRules(investigation: Investigation): { searches: string[] } | { report: ReportOutput } {
  const { task, kb, library, observations, maySearch } = investigation;
  const observed = ({ article }: Hit): Observation[] =>
    observations.filter(({ fact }) => fact.source === `${kb}:${article.id}`).slice(0, 1);

  const topics = findTopics(task, library)
    .filter(({ best }) => best.article.kb === kb)
    .slice(0, MAX_ARTICLES_PER_SPECIALIST);
  const unseen = topics.filter(({ best }) => observed(best).length === 0);
  if (unseen.length > 0 && maySearch) return { searches: unseen.map(({ text }) => text) };

  const answers = topics.flatMap(({ best }) => observed(best));
  if (answers.length === 0) return { report: OUT_OF_SCOPE };

  const articles = [...new Set([...answers, ...topics.flatMap(runnersUp).flatMap(observed)])];
  const records = recordsAbout([task, ...answers.map(({ fact }) => fact.title)].join("\n"), observations);
  return { report: reportOf(answers, articles.slice(0, MAX_ARTICLES_PER_SPECIALIST), records) };
}

function runnersUp({ best, hits }: Topic): Hit[] {
  return hits.filter(({ score }) => score >= CLOSE_SECOND * best.score);
}

/** Those with a remedy come first, then those that match in more ways. */
function recordsAbout(subject: string, observations: readonly Observation[]): Observation[] {
  const terms = new Set(termsOf(subject));
  const matches = ({ about = [] }: Observation): number =>
    about.map(termsOf).filter((phrase) => phrase.length > 0 && phrase.every((term) => terms.has(term))).length;

  const relevant = observations.filter((observation) => matches(observation) > 0);
  const remedies = relevant.filter(({ remedy }) => remedy);
  return remedies.length > 0 ? remedies : relevant.toSorted((a, b) => matches(b) - matches(a)).slice(0, MAX_RECORDS);
}

function reportOf(answers: Observation[], articles: Observation[], records: Observation[]): ReportOutput {
  const remedy = [...new Map(records.flatMap(({ remedy = [] }) => remedy).map((step) => [step.target, step])).values()];
  return {
    verdict: "answered",
    citations: [
      ...records.map(({ id }) => ({ quote: "", observation: id })),
      ...articles.map(({ id, fact }) => ({ quote: fact.value.split(/\s+/, 8).join(" "), observation: id })),
    ],
    recommendation: remedy.length > 0 ? "The account's records bear this out." : "The help centre covers this.",
    reply: answers.map(({ fact }) => fact.value).join("\n\n"),
    actions: remedy.map((step) => {
      return { type: step.type, target: step.target, amount: step.type === "refund" ? unitsOf(step.amount) : null };
    }),
    confidence: "medium",
  };
}
