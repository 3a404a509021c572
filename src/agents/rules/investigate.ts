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

  const allTopics = findTopics(task, library).filter(({ best }) => best.article.kb === kb);
  const topics = allTopics.slice(0, MAX_ARTICLES_PER_SPECIALIST);
  const unseen = topics.filter(({ best }) => observed(best).length === 0);
  if (unseen.length > 0 && maySearch) return { searches: unseen.map(({ text }) => text) };

  const answers = topics.flatMap(({ best }) => observed(best));
  if (answers.length === 0) return { report: OUT_OF_SCOPE };

  const articles = [...new Set([...answers, ...topics.flatMap(runnersUp).flatMap(observed)])];
  const titles = answers.map(({ fact }) => fact.title).join("\n");
  // Money moves only when the task, the article and the account all point to it.
  const remedies = recordsAbout(titles, recordsAbout(task, observations)).filter(({ remedy }) => remedy);
  const records =
    remedies.length > 0 ? remedies : recordsAbout(`${task}\n${titles}`, observations).slice(0, MAX_RECORDS);
  const report = reportOf(answers, articles.slice(0, MAX_ARTICLES_PER_SPECIALIST), records, remedies);
  if (allTopics.length === topics.length) return { report };

  const recommendation = `The ticket asks about ${allTopics.length} things, and these are only the first ${topics.length}.`;
  return { report: { ...report, verdict: "needs_person", recommendation } };
}

function runnersUp({ best, hits }: Topic): Hit[] {
  return hits.filter(({ score }) => score >= CLOSE_SECOND * best.score);
}

/** Those that match in more ways come first. */
function recordsAbout(subject: string, observations: readonly Observation[]): Observation[] {
  const terms = new Set(termsOf(subject));
  const matches = ({ about = [] }: Observation): number =>
    about.map(termsOf).filter((phrase) => phrase.length > 0 && phrase.every((term) => terms.has(term))).length;

  return observations.filter((observation) => matches(observation) > 0).toSorted((a, b) => matches(b) - matches(a));
}

function recommendationFrom(records: readonly Observation[], remedied: boolean): string {
  if (remedied) return "The account's records bear this out.";
  if (records.some(({ absence }) => absence)) return "The account's records do not bear this out.";
  return "A help-centre article matches.";
}

function reportOf(
  answers: Observation[],
  articles: Observation[],
  records: Observation[],
  remedies: Observation[],
): ReportOutput {
  const remedy = [
    ...new Map(remedies.flatMap(({ remedy = [] }) => remedy).map((step) => [step.target, step])).values(),
  ];
  return {
    verdict: "answered",
    citations: [
      ...records.map(({ id }) => ({ quote: "", observation: id })),
      ...articles.map(({ id, fact }) => ({ quote: fact.value.split(/\s+/, 8).join(" "), observation: id })),
    ],
    recommendation: recommendationFrom(records, remedy.length > 0),
    reply: answers.map(({ fact }) => fact.value).join("\n\n"),
    actions: remedy.map((step) => {
      return { type: step.type, target: step.target, amount: step.type === "refund" ? unitsOf(step.amount) : null };
    }),
    confidence: "medium",
  };
}
