import { z } from "zod";
import { wordsOf } from "../../common/words.ts";
import {
  type Action,
  BILLING_ACTION_TYPES,
  describeAction,
  formatMoney,
  kindOf,
  money,
} from "../../ticket/actions/index.ts";
import type { Board, Fact, Report } from "../../ticket/facts/index.ts";
import { Citations } from "../../tools/coordination.ts";
import type { Conversation, Observation } from "../conversation.ts";
import type { Verdict } from "../loop.ts";
import { unsupportedFigures } from "./figures.ts";
import { internalLeaks } from "./internal.ts";
import { unsupportedStatements } from "./statements.ts";

// Items end with a short field, because a list may stop early when its items end in free text.
export const ReportOutput = z.object({
  verdict: z.enum(["answered", "needs_person", "out_of_scope"]),
  citations: Citations,
  recommendation: z.string(),
  reply: z.string(),
  actions: z.array(z.object({ type: z.enum(BILLING_ACTION_TYPES), target: z.string(), amount: z.number().nullable() })),
  confidence: z.enum(["high", "medium", "low"]),
});
export type ReportOutput = z.infer<typeof ReportOutput>;

const ENUM_FIELDS = new Set(["verdict", "type", "confidence"]);

const Received = ReportOutput.extend({ actions: ReportOutput.shape.actions.default([]) });

interface Bounds {
  ticketText: string;
  known: Board;
  done: readonly Action[];
  maxArticles: number;
  /** False for a task that has no part in the draft. */
  needsReply?: boolean;
}

/** Turns what a model says into a report whose every fact and action comes from a tool. */
export function checkReport(
  output: unknown,
  { observations, notChecked, engine }: Conversation,
  { ticketText, known, done, maxArticles, needsReply = true }: Bounds,
): Verdict {
  const parsed = Received.safeParse(withLowerCaseEnums(output));
  if (!parsed.success) return { fault: z.prettifyError(parsed.error) };

  const { verdict, confidence, citations, recommendation, reply } = parsed.data;
  const empty = { verdict, confidence, engine, facts: [], recommendation: "", reply: "", actions: [], notChecked: [] };
  if (verdict === "out_of_scope") return { outcome: { kind: "reported", report: empty } };

  const [cited, badCitations] = sift(citations.map((citation) => observationCited(citation, observations)));
  const [actions, badActions] = sift(parsed.data.actions.map((action) => actionAllowed(action, cited)));
  const facts = [...new Set(cited)].map(({ fact }) => fact);
  const support = { ticketText, facts: [...facts, ...[...known.values()].flat()], actions, done };
  const faults = [
    ...badCitations,
    ...badActions,
    ...omissions(parsed.data, cited, maxArticles, needsReply),
    ...remedyFaults(actions, cited, observations),
    ...internalLeaks(reply, [...observations.map(({ fact }) => fact), ...support.facts]),
    ...[recommendation, reply].flatMap((text) => [
      ...unsupportedFigures(text, support),
      ...unsupportedStatements(text, support),
    ]),
  ];
  if (faults.length > 0) return { fault: [...new Set(faults)].join(" ") };

  const gaps = notChecked.map((subject) => `Could not check ${subject}: the lookup failed.`);
  gaps.push(...new Set(observations.flatMap(({ gap }) => gap ?? [])));
  const report: Report = { ...empty, facts, recommendation, reply, actions, notChecked: gaps };
  return { outcome: { kind: "reported", report } };
}

/** The facts behind an answer to another agent, or what is wrong with its citations. */
export function factsCited(citations: ReportOutput["citations"], seen: readonly Observation[]): Fact[] | string {
  const [cited, faults] = sift(citations.map((citation) => observationCited(citation, seen)));
  return faults.join(" ").toWellFormed() || [...new Set(cited)].map(({ fact }) => fact);
}

/** Models before 5.6 may return an enum's value with other capitals. */
function withLowerCaseEnums(output: unknown): unknown {
  return JSON.parse(JSON.stringify(output), (key, value) => {
    return ENUM_FIELDS.has(key) && typeof value === "string" ? value.toLowerCase() : value;
  });
}

/** Parts the values from the faults. */
function sift<Value extends object>(results: readonly (Value | string)[]): [Value[], string[]] {
  return [
    results.filter((result) => typeof result !== "string"),
    results.filter((result) => typeof result === "string"),
  ];
}

function observationCited(
  citation: ReportOutput["citations"][number],
  seen: readonly Observation[],
): Observation | string {
  const observation = seen.find(({ id }) => id === citation.observation.replace(/[[\]\s]/g, ""));
  if (!observation) return `There is no observation "${citation.observation}" in this conversation.`;
  if (!observation.fact.article) return observation;

  // Spacing, capitals and the shape of a quotation mark are not what a quote is checked for.
  const quote = wordsOf(citation.quote).join(" ");
  const quoted = quote !== "" && wordsOf(observation.fact.value).join(" ").includes(quote);
  return quoted ? observation : `The quote for ${observation.id} is not in that passage: copy a few words exactly.`;
}

function actionAllowed(
  { type, target, amount }: ReportOutput["actions"][number],
  cited: readonly Observation[],
): Action | string {
  // A remedy's own steps come first, because they rest on every record that it was worked out from.
  const allowed = [...cited.flatMap(({ remedy = [] }) => remedy), ...cited.flatMap(({ allows = [] }) => allows)].find(
    (a) => a.type === type && a.target === target,
  );
  if (!allowed) return `Nothing that you cite allows ${type} on "${target}".`;
  const paid = kindOf(allowed).amount;
  if (!paid || amount === null) return allowed;

  const most = paid.of(allowed);
  const asked = money(amount, most.currency);
  if (asked.minor > 0 && asked.minor <= most.minor) return paid.changedTo(allowed, asked);
  return `A ${paid.noun} on ${target} must be more than nothing and at most ${formatMoney(most)}.`;
}

function omissions(
  output: ReportOutput,
  cited: readonly Observation[],
  maxArticles: number,
  needsReply: boolean,
): string[] {
  const answered = output.verdict === "answered";
  const articles = new Set(cited.flatMap(({ fact, from }) => (from ? [] : (fact.article ?? []))));
  return [
    answered && output.citations.length === 0 && "An answer needs at least one citation.",
    answered && needsReply && output.reply.trim() === "" && "An answer needs a reply for the customer.",
    output.recommendation.trim() === "" && "The recommendation is empty.",
    articles.size > maxArticles && `Cite at most ${maxArticles} articles.`,
  ].filter((fault) => fault !== false);
}

/** A remedy that a tool worked out is taken whole or not at all, whichever observation the model cites. */
function remedyFaults(
  actions: readonly Action[],
  cited: readonly Observation[],
  seen: readonly Observation[],
): string[] {
  if (new Set(actions.map(({ target }) => target)).size < actions.length)
    return ["Propose one action for each target."];

  const proposed = (step: Action): boolean => actions.some(({ target }) => target === step.target);
  const halves = seen.flatMap(({ remedy = [] }) =>
    remedy.some(proposed) ? remedy.filter((step) => !proposed(step)) : [],
  );
  if (halves.length > 0)
    return halves.map((step) => `You propose half a remedy. It also needs: ${describeAction(step)}.`);

  const remedy = cited.flatMap(({ remedy = [] }) => remedy);
  const instead = actions.length > 0 && remedy.length > 0 && !remedy.some(proposed);
  return instead
    ? [`That is not the remedy for what you cite, which is: ${remedy.map(describeAction).join("; ")}.`]
    : [];
}
