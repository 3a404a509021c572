import { termsOf } from "../../../knowledge/search/terms.ts";
import { amountColumns } from "../../../ticket/actions/index.ts";
import type { Search } from "../../../ticket/facts/index.ts";
import type { Observation } from "../../conversation.ts";
import type { ReceivedReport } from "../../roles/report-output.ts";
import { maxArticles } from "../../team.ts";
import type { Investigating } from "../engine.ts";

/** For each question. */
const MAX_RECORDS = 3;

const OUT_OF_SCOPE: ReceivedReport = {
  verdict: "out_of_scope",
  citations: [],
  calculations: [],
  recommendation: "",
  reason: "",
  reply: "",
  actions: [],
  confidence: "high",
};

/** Quotes the passage that answers each question, cites the records that bear on it, and proposes what the tools worked out. */
export function investigateByRules(
  { task, searches, factsOnly, specialist }: Investigating,
  observations: readonly Observation[],
): ReceivedReport {
  const handedOn = observations.filter(({ fact, from }) => from && !fact.article);
  if (factsOnly) return factsForAColleague(recordsAbout(task, observations).slice(0, MAX_RECORDS));
  if (searches.length === 0) return OUT_OF_SCOPE;

  const bestOf = ({ passages: [best] }: Search): Observation[] =>
    observations.filter(({ fact }) => fact.key === best?.key && fact.value === best.value);
  const isSettled = (search: Search): boolean =>
    bestOf(search).length > 0 &&
    (search.doubt === null || search.doubt === "internal" || isBorneOut(search, observations));
  const settled = searches.filter(isSettled).slice(0, maxArticles(specialist));
  const answers = [...new Set(settled.flatMap(bestOf))];

  // Money moves only when the question, the article and the account all point to it.
  const remedies = [...new Set(settled.flatMap((search) => remediesFor(search, observations)))];
  const titles = searches.flatMap(({ passages: [best] }) => best?.title ?? []);
  // A remedy already tells of the invoices and subscriptions that matter.
  const bearing = recordsAbout([task, ...titles].join("\n"), observations).filter(
    ({ allows }) => remedies.length === 0 || !allows,
  );
  const isComplete = settled.length === searches.length && !answers.some(({ fact }) => fact.internal);
  const shown = isComplete ? bearing : [...new Set([...bearing, ...accountRecords(observations)])];
  const records = [
    ...new Set([...remedies, ...handedOn, ...shown.slice(0, MAX_RECORDS * Math.min(2, searches.length))]),
  ];

  const steps = new Map(remedies.flatMap(({ remedy = [] }) => remedy).map((step) => [step.target, step]));
  return {
    verdict: isComplete ? "answered" : "needs_person",
    citations: citationsOf([...records, ...answers]),
    calculations: [],
    reason: "",
    recommendation: isComplete ? whatTheRecordsSay(records, steps.size > 0) : whatIsKnown(answers, records),
    reply: isComplete ? answers.map(({ fact }) => fact.value).join("\n\n") : "",
    actions: [...steps.values()].map((step) => {
      return { type: step.type, target: step.target, amount: amountColumns(step).amount ?? null };
    }),
    confidence: "medium",
  };
}

function factsForAColleague(records: readonly Observation[]): ReceivedReport {
  const recommendation = records.length > 0 ? "Looked this up for a colleague." : "Nothing on record bears on this.";
  return {
    ...OUT_OF_SCOPE,
    verdict: records.length > 0 ? "answered" : "needs_person",
    citations: citationsOf(records),
    recommendation,
  };
}

function citationsOf(cited: readonly Observation[]): ReceivedReport["citations"] {
  return cited.map(({ id, fact }) => ({
    quote: fact.article ? fact.value.split(/\s+/, 8).join(" ") : "",
    observation: id,
  }));
}

/** A sure match by meaning stands for the question in any wording. Any other must name the trouble itself. */
function remediesFor(
  { question, passages: [best], by, doubt }: Search,
  observations: readonly Observation[],
): Observation[] {
  const candidates = by === "meaning" && doubt === null ? observations : recordsAbout(question, observations);
  return recordsAbout(best?.title ?? "", candidates).filter(({ remedy }) => remedy);
}

/** When the account shows the very fault that the question and the best article describe, that article is the answer. */
function isBorneOut(search: Search, observations: readonly Observation[]): boolean {
  return search.doubt !== "unrelated" && remediesFor(search, observations).length > 0;
}

/** Those that match in more ways come first. */
function recordsAbout(subject: string, observations: readonly Observation[]): Observation[] {
  const terms = new Set(termsOf(subject));
  const matches = ({ about = [] }: Observation): number =>
    about.map(termsOf).filter((phrase) => phrase.length > 0 && phrase.every((term) => terms.has(term))).length;

  return observations.filter((observation) => matches(observation) > 0).toSorted((a, b) => matches(b) - matches(a));
}

/** What a person who takes the ticket over would look up first. */
function accountRecords(observations: readonly Observation[]): Observation[] {
  return observations.filter(
    ({ fact, from, absence }) => !fact.article && !from && !absence && !fact.source.startsWith("status:"),
  );
}

function whatTheRecordsSay(records: readonly Observation[], remedied: boolean): string {
  if (remedied) return "The account's records bear this out.";
  if (records.some(({ absence }) => absence)) return "The account's records do not bear this out.";
  return records.some(({ from }) => from)
    ? "A help-centre article says what follows from that."
    : "A help-centre article matches.";
}

function whatIsKnown(answers: readonly Observation[], records: readonly Observation[]): string {
  if (answers.some(({ fact }) => fact.internal)) return "An internal article matches, so a person must word the reply.";
  if (answers.length > 0) return "The articles cover only part of this.";
  return records.length > 0 ? "These records may bear on it." : "No article clearly answers this.";
}
