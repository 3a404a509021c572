import { z } from "zod";
import { Action } from "../actions/index.ts";
import { currentRuns } from "../lookups.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import { Fact } from "./fact.ts";

export const EngineName = z.enum(["claude", "rules"]);
export type EngineName = z.infer<typeof EngineName>;

/** What the checker added to words for the customer. */
export const WordingCheck = z.object({
  /** The words in the desk's language, when they are in another. */
  translation: z.string().optional(),
  /** The checker gave no result, so only code has checked them. */
  unchecked: z.literal(true).optional(),
});
export type WordingCheck = z.infer<typeof WordingCheck>;

/** A specialist's report after code has checked it. */
export const Report = z.object({
  verdict: z.enum(["answered", "out_of_scope", "needs_person"]),
  confidence: z.enum(["high", "medium", "low"]),
  facts: z.array(Fact),
  /** For the support agent. */
  recommendation: z.string(),
  /** Why a person is needed, if one is. */
  reason: z.string().optional(),
  /** How a reply to this customer opens, in their language. */
  greeting: z.string().optional(),
  /** This specialist's part of the draft for the customer. */
  reply: z.string(),
  ...WordingCheck.shape,
  /** The reply tells only what the records show, so it stays true whatever is decided. Code adds the actions. */
  promisesNothing: z.literal(true).optional(),
  actions: z.array(Action),
  /** With actions: what an approver should know of the account, cited or not. */
  background: z.array(Fact).optional(),
  /** Lookups that failed. They say nothing about what would have been found. */
  notChecked: z.array(z.string()),
  engine: EngineName,
});
export type Report = z.infer<typeof Report>;

export interface ReportedRun {
  run: Run;
  report: Report;
}

/** The reports of the current runs, without what a person has overruled or an action has outdated. */
export function reportsOf(ticket: Ticket): ReportedRun[] {
  return currentRuns(ticket).flatMap((run) => {
    return run.outcome?.kind === "reported"
      ? [{ run, report: upToDate(withoutOverruled(run.outcome.report, run.overruledOn), run, ticket) }]
      : [];
  });
}

function withoutOverruled(report: Report, overruledOn: readonly string[]): Report {
  if (overruledOn.length === 0) return report;

  const facts = report.facts.filter(({ key }) => !overruledOn.includes(key));
  // Actions rest on the facts, so losing a fact loses them all.
  const actions =
    facts.length < report.facts.length ? [] : report.actions.filter((a) => !overruledOn.includes(a.target));
  return { ...report, facts, actions, recommendation: "A person chose the other side.", reply: "" };
}

/** What a run found about a record is replaced once an action has changed that record. */
function upToDate(report: Report, run: Run, { rereads, runs }: Ticket): Report {
  let { facts } = report;
  for (const { target, facts: fresh, runs: before } of rereads) {
    const isOutdated = ({ article, value }: Fact): boolean => !article && value.split(/[^\w-]+/).includes(target);
    const concernsIt = facts.some(isOutdated) || report.actions.some((action) => action.target === target);
    if (runs.indexOf(run) >= before || !concernsIt) continue;
    facts = [...fresh, ...facts.filter((fact) => !isOutdated(fact) && !fresh.some(({ key }) => key === fact.key))];
  }
  return facts === report.facts ? report : { ...report, facts, recommendation: "The account now shows this." };
}
