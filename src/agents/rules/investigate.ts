import type { Hit } from "../../knowledge/library.ts";
import { termsOf } from "../../knowledge/terms.ts";
import { unitsOf } from "../../ticket/money.ts";
import { GENERALIST } from "../../ticket/plan.ts";
import type { Observation } from "../conversation.ts";
import type { Investigating } from "../engine.ts";
import type { ReportOutput } from "../report-check.ts";
import { maxArticles } from "../team.ts";
import { findTopics, unansweredQuestions } from "./topics.ts";

/** For each knowledge base that the task touches. */
const MAX_RECORDS = 3;

const INTERNAL = "An internal article matches, so a person must word the reply.";

const OUT_OF_SCOPE: ReportOutput = {
  verdict: "out_of_scope",
  citations: [],
  recommendation: "",
  reply: "",
  actions: [],
  confidence: "high",
};

/** Quotes the best passage for each topic, cites the records that bear on it, and proposes what the tools worked out. */
export function investigateByRules(
  { task, specialist, team }: Investigating,
  observations: readonly Observation[],
): ReportOutput {
  const most = maxArticles(specialist);
  const topics = findTopics(task, team.library).filter(({ best }) => specialist.kbs.includes(best.article.kb));
  const observed = ({ article }: Hit): Observation | undefined =>
    observations.find(({ fact }) => fact.source === `${article.kb}:${article.id}`);
  const answers = [...new Set(topics.slice(0, most).flatMap(({ best }) => observed(best) ?? []))];
  if (answers.length === 0) return OUT_OF_SCOPE;

  // Search has already left out the runners-up that were not close.
  const articles = [...new Set([...answers, ...observations.filter(({ fact, from }) => fact.article && !from)])].slice(
    0,
    most,
  );
  const titles = answers.map(({ fact }) => fact.title).join("\n");
  // Money moves only when the task, the article and the account all point to it.
  const remedies = recordsAbout(titles, recordsAbout(task, observations)).filter(({ remedy }) => remedy);
  // A remedy already tells of the invoices and subscriptions that matter.
  const others = recordsAbout(`${task}\n${titles}`, observations).filter(
    ({ allows }) => remedies.length === 0 || !allows,
  );
  const domains = new Set(topics.map(({ best }) => best.article.kb)).size;
  const handedOn = observations.filter(({ fact, from }) => from && !fact.article);
  const records = [...remedies, ...handedOn, ...others.slice(0, MAX_RECORDS * domains)];
  const report = reportOf(answers, articles, records, remedies);

  // A specialist leaves other people's questions to triage. The generalist has nobody to leave them to.
  const unanswered = specialist.name === GENERALIST ? unansweredQuestions(task, topics) : [];
  if (topics.length <= most && unanswered.length === 0) return report;
  return { ...report, verdict: "needs_person", recommendation: "The articles cover only part of the ticket." };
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
  return records.some(({ from }) => from)
    ? "A help-centre article says what follows from that."
    : "A help-centre article matches.";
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
  const quotable = answers.filter(({ fact }) => !fact.internal);
  // A draft reads as complete, so there is none when part of the answer cannot be quoted.
  const withheld = quotable.length < answers.length;
  return {
    verdict: withheld ? "needs_person" : "answered",
    citations: [
      ...records.map(({ id }) => ({ quote: "", observation: id })),
      ...articles.map(({ id, fact }) => ({ quote: fact.value.split(/\s+/, 8).join(" "), observation: id })),
    ],
    recommendation: withheld ? INTERNAL : recommendationFrom(records, remedy.length > 0),
    reply: quotable.map(({ fact }) => fact.value).join("\n\n"),
    actions: remedy.map((step) => {
      return { type: step.type, target: step.target, amount: step.type === "refund" ? unitsOf(step.amount) : null };
    }),
    confidence: "medium",
  };
}
