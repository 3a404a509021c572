import { type Fact, type Search, searchesMade } from "../../ticket/facts/index.ts";
import type { Task } from "../../ticket/plans/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { readMessage } from "../../tools/reading/message.ts";
import { find, kbOf, passageFact, reads, scopeOf, searcherFor } from "../retrieval.ts";
import { wordsToSearch } from "../routing/request.ts";
import type { Specialist, Team } from "../team.ts";
import { withoutPlaceholders } from "./upstream.ts";

export interface TaskSearches {
  /** One for each question of the task that is this specialist's. */
  searches: Search[];
  /** Triage's results for a query that it ran, and a new search for any other. */
  passagesFor(query: string): Promise<Fact[]>;
}

/** A task from a plan file, a colleague or a person has no queries, so its prompt is searched now. */
export async function searchesFor(
  task: Task,
  ticket: Ticket,
  specialist: Specialist,
  team: Team,
): Promise<TaskSearches> {
  const mayRead = (passage: Fact): boolean => reads(specialist, kbOf(passage));
  const made = searchesMade(ticket).filter(({ passages: [best] }) => !best || mayRead(best));

  async function fromQuery(query: string): Promise<Search> {
    const known = made.findLast(({ question }) => question === query);
    return known ?? (await find(query, await searcherFor(team), scopeOf(specialist))).search;
  }

  async function fromPrompt(): Promise<Search[]> {
    const searcher = await searcherFor(team);
    const questions = await searcher.questionsIn(wordsToSearch(readMessage(withoutPlaceholders(task.prompt))));
    const found = await Promise.all(questions.map(async (question) => (await find(question, searcher)).search));
    const own = found.filter(({ doubt, passages: [best] }) => doubt !== "unrelated" && best && mayRead(best));
    // Such a prompt also holds instructions and hints, which are no questions of the customer's.
    return own.some(({ doubt }) => doubt === null) ? own.filter(({ doubt }) => doubt === null) : own;
  }

  const searches = task.queries ? await Promise.all(task.queries.map(fromQuery)) : await fromPrompt();
  return {
    searches,
    async passagesFor(query) {
      const known = searches.find(({ question }) => question === query);
      if (known) return known.passages.filter(mayRead);
      return (await (await searcherFor(team)).search(query, scopeOf(specialist))).hits.map(passageFact);
    },
  };
}
