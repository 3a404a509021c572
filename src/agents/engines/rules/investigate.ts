import { termsOf } from "../../../knowledge/search/terms.ts";
import { amountColumns, type BillingAction, describeAction, withoutMentionOf } from "../../../ticket/actions/index.ts";
import type { Search } from "../../../ticket/facts/index.ts";
import { amountsIn } from "../../checks/amounts.ts";
import type { Observation } from "../../conversation.ts";
import type { ReceivedReport } from "../../roles/report-output.ts";
import { NO_WISHES } from "../../routing/wishes.ts";
import { maxArticles } from "../../team.ts";
import type { Investigating } from "../engine.ts";
import { actionsAsked, asksExactly, asWished } from "./wished.ts";

/** For each question. */
const MAX_RECORDS = 3;

const CANNOT_PROPOSE =
  "This asks for an action, but its words leave the record, the amount or the date in doubt, or the account does not allow it. Propose… shows what can be done.";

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

/** What one question comes to. */
interface Settled {
  passage: Observation | undefined;
  /** The records that settle it, or that a person must. */
  findings: Observation[];
  actions: BillingAction[];
  reply: string;
  needsPerson?: string;
}

/** Answers each question from the records where they settle it, and else quotes the passage that does. */
export function investigateByRules(situation: Investigating, observations: readonly Observation[]): ReceivedReport {
  const { task, searches, factsOnly, specialist } = situation;
  const handedOn = observations.filter(({ fact, from }) => from && !fact.article);
  if (factsOnly) return factsForAColleague(recordsAbout(task, observations).slice(0, MAX_RECORDS));
  if (searches.length === 0) return OUT_OF_SCOPE;

  const settled = settleAll(situation, observations).slice(0, maxArticles(specialist));
  const passages = [...new Set(settled.flatMap(({ passage }) => passage ?? []))];
  const findings = [...new Set(settled.flatMap((one) => one.findings))];
  const reasons = [...findings, ...settled].flatMap(({ needsPerson }) => needsPerson ?? []);
  const isComplete =
    settled.length === searches.length && reasons.length === 0 && !passages.some(({ fact }) => fact.internal);
  const proposed = reasons.length === 0 ? settled.flatMap(({ actions }) => actions) : [];
  const actions = [...new Map(proposed.map((action) => [action.target, action])).values()];

  const titles = searches.flatMap(({ passages: [best] }) => best?.title ?? []);
  // A finding already tells of the invoices and subscriptions that matter.
  const bearing = recordsAbout([task, ...titles].join("\n"), observations).filter(
    ({ allows }) => findings.length === 0 || !allows,
  );
  const shown = isComplete ? bearing : [...new Set([...bearing, ...accountRecords(observations)])];
  const records = [
    ...new Set([...findings, ...handedOn, ...shown.slice(0, MAX_RECORDS * Math.min(2, searches.length))]),
  ];

  return {
    verdict: isComplete ? "answered" : "needs_person",
    citations: citationsOf([...records, ...passages]),
    calculations: [],
    reason: [...new Set(reasons)].join(" "),
    recommendation: isComplete ? whatTheRecordsSay(records, actions) : whatIsKnown(passages, records, reasons),
    reply: isComplete ? [...new Set(settled.map(({ reply }) => reply))].filter(Boolean).join("\n\n") : "",
    actions: actions.map((action) => ({
      type: action.type,
      target: action.target,
      amount: amountColumns(action).amount ?? null,
    })),
    confidence: "medium",
  };
}

/** A question that only says how another's remedy should be done needs no answer of its own. */
function settleAll(situation: Investigating, observations: readonly Observation[]): Settled[] {
  const { searches, wishes = NO_WISHES } = situation;
  const all = searches.map((search) => settle(search, situation, observations));
  const proposed = all.flatMap((one) => one?.actions.map(({ type }) => type) ?? []);
  return searches.flatMap(({ question }, index): Settled | Settled[] => {
    const isMet = wishes.asked.some(({ type, words }) => words === question && proposed.includes(type));
    const own = all[index];
    return isMet && !own?.actions.length ? { passage: undefined, findings: [], actions: [], reply: "" } : (own ?? []);
  });
}

function settle(
  search: Search,
  { team, wishes = NO_WISHES }: Investigating,
  observations: readonly Observation[],
): Settled | undefined {
  const [best] = search.passages;
  const passage = observations.find(({ fact }) => fact.key === best?.key && fact.value === best.value);
  const isSure = search.doubt === null || search.doubt === "internal";
  const findings = passage && search.doubt !== "unrelated" ? findingsFor(search, observations) : [];

  const advised = team.library.articles.find(({ kb, id }) => best?.source === `${kb}:${id}`)?.actions;
  const suggested = findings
    .flatMap(({ suggests = [] }) => suggests)
    .filter(({ type }) => advised?.includes(type) ?? true);
  const asked = actionsAsked(wishes, search.question, observations);
  // A credit is asked for only with an amount, and a person's figure is put to the approver beside the rule's.
  const hasOwnFigure = asked.some(({ action }) => action.type === "credit");
  if (asked.length > 0 && (findings.length === 0 || hasOwnFigure)) {
    const [actions, records] = [asked.map(({ action }) => action), asked.map(({ record }) => record)];
    return { passage: isSure ? passage : undefined, findings: [...records, ...findings], actions, reply: "" };
  }

  // When the account shows the very fault that the question and the best article describe, that article is the answer.
  if (suggested.length > 0 || findings.some(({ needsPerson }) => needsPerson)) {
    const wanted = findings.filter(({ absence }) => !absence);
    return { passage, findings: wanted, actions: asWished(suggested, wishes, wanted), reply: sentencesFrom(wanted) };
  }
  const namesAnAmount = amountsIn(search.question).length > 0 && wishes.asked.some(({ type }) => type === "credit");
  if (asksExactly(wishes, search.question) && (findings.length === 0 || namesAnAmount))
    return { passage: undefined, findings, actions: [], reply: "", needsPerson: CANNOT_PROPOSE };
  if (!passage || !isSure) return undefined;
  const ruledOut = findings.flatMap(({ verdict }) => verdict?.replaces ?? []);
  const reply = [sentencesFrom(findings), withoutMentionOf(passage.fact.value, ruledOut)].filter(Boolean).join("\n\n");
  return { passage, findings, actions: [], reply };
}

function sentencesFrom(findings: readonly Observation[]): string {
  return findings.flatMap(({ verdict }) => verdict?.forCustomer ?? []).join(" ");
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
function findingsFor(
  { question, passages: [best], by, doubt }: Search,
  observations: readonly Observation[],
): Observation[] {
  const candidates = by === "meaning" && doubt === null ? observations : recordsAbout(question, observations);
  const applying = doubt === null ? observations.filter(({ applies }) => applies && applies === best?.source) : [];
  return [...applying, ...recordsAbout(best?.title ?? "", candidates)].filter(
    ({ verdict, needsPerson }) => verdict || needsPerson,
  );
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

function whatTheRecordsSay(records: readonly Observation[], actions: readonly BillingAction[]): string {
  const suggested = records.flatMap(({ suggests = [] }) => suggests.map(describeAction));
  if (actions.some((action) => suggested.includes(describeAction(action))))
    return "The account's records bear this out.";
  if (actions.length > 0) return "The ticket asks for this. Nothing has judged it against your policy.";
  if (records.some(({ absence }) => absence)) return "The account's records do not bear this out.";
  return records.some(({ from }) => from)
    ? "A help-centre article says what follows from that."
    : "A help-centre article matches.";
}

function whatIsKnown(
  answers: readonly Observation[],
  records: readonly Observation[],
  reasons: readonly string[],
): string {
  if (reasons.length > 0) return "The records show this.";
  if (answers.some(({ fact }) => fact.internal)) return "An internal article matches, so a person must word the reply.";
  if (answers.length > 0) return "The articles cover only part of this.";
  return records.length > 0 ? "These records may bear on it." : "No article clearly answers this.";
}
