import { z } from "zod";
import { currentRuns, engineOf, isDelegation } from "../lookups.ts";
import type { Plan } from "../plans/index.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import { Fact } from "./fact.ts";

/** Why the best passage is not to be quoted as the answer. */
export const Doubt = z.enum(["unrelated", "unsure", "rivals", "internal"]);
export type Doubt = z.infer<typeof Doubt>;

/** What the articles hold on one question. Triage searches once, and specialists start from its results. */
export const Search = z.object({
  question: z.string(),
  by: z.enum(["meaning", "words"]),
  /** Best first, one for each article. */
  passages: z.array(Fact),
  doubt: Doubt.nullable(),
  /** The ISO 639-1 codes of the question and of the best passage, where they could be told. */
  languages: z.object({ question: z.string().optional(), passage: z.string().optional() }),
});
export type Search = z.infer<typeof Search>;
export type SearchMethod = Search["by"];

/** A search that still bears on the ticket, and the run that answers for it: a specialist's, or else triage. */
export interface StandingSearch {
  search: Search;
  run: Run;
}

function planOf({ outcome }: Run): Plan | undefined {
  return outcome?.kind === "planned" ? outcome.plan : undefined;
}

/** Every search that triage has made, oldest first. A task that a reply left alone rests on an earlier one. */
export function searchesMade({ runs }: Ticket): Search[] {
  return runs.flatMap((run) => planOf(run)?.searches ?? []);
}

export function standingSearches(ticket: Ticket): StandingSearch[] {
  const [runs, made] = [currentRuns(ticket), searchesMade(ticket)];
  const given = runs.filter(isDelegation).flatMap((run) =>
    (run.task.queries ?? []).flatMap((query) => {
      const search = made.findLast(({ question }) => question === query);
      return search ? [{ search, run }] : [];
    }),
  );
  const unassigned = runs.flatMap((run) =>
    (planOf(run)?.searches ?? [])
      .filter(
        ({ question }) =>
          !ticket.runs.some(({ task, status }) => status !== "withdrawn" && task.queries?.includes(question)),
      )
      .map((search) => ({ search, run })),
  );
  return [...given, ...unassigned];
}

/** The questions that the rules engine could not answer. Claude reads the passages and judges for itself. */
export function unansweredSearches(ticket: Ticket): StandingSearch[] {
  return standingSearches(ticket).filter(({ search: { doubt, passages }, run }) => {
    if (doubt === null || engineOf(ticket, run) !== "rules") return false;
    if (run.outcome?.kind !== "reported") return run.kind === "triage";
    // The account's records can settle what the articles left in doubt.
    const { verdict, facts } = run.outcome.report;
    return verdict === "needs_person" && (doubt === "internal" || !facts.some(({ key }) => key === passages[0]?.key));
  });
}

/** Each question's best passage, then each one's second best, and so on, with no article twice. */
export function closestPassages(ticket: Ticket): Fact[] {
  const ranked = standingSearches(ticket)
    .flatMap(({ search }) => search.passages.map((passage, place) => ({ passage, place })))
    .sort((a, b) => a.place - b.place)
    .map(({ passage }) => passage);
  return ranked.filter(({ source }, index) => ranked.findIndex((other) => other.source === source) === index);
}
