// Triage with no language model: a task for each specialist whose articles come closest to a question.

import { withoutEmails } from "../../common/emails.ts";
import { idsIn } from "../../common/ids.ts";
import { isSameData } from "../../common/same-data.ts";
import type { Searcher } from "../../knowledge/search/searcher.ts";
import { clausesOf, isQuestion, shortened } from "../../knowledge/search/sentences.ts";
import { type Search, standingSearches } from "../../ticket/facts/index.ts";
import { wholeText } from "../../ticket/intake/index.ts";
import { isDelegation } from "../../ticket/lookups.ts";
import { GENERALIST, type Plan, plannedRuns, type Task, taskFor, type Wishes } from "../../ticket/plans/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { find, type SearchResult } from "../retrieval.ts";
import type { Team } from "../team.ts";
import { ownerOf } from "./owner.ts";
import type { TicketRequest } from "./request.ts";
import { NO_WISHES, overruled, wishesIn } from "./wishes.ts";

/** Of an edit that rewrites a long ticket, this many clauses are enough to tell whom it concerns. */
const MAX_CHANGED_CLAUSES = 12;

export interface Routing {
  ticket: Ticket;
  team: Team;
  searcher: Searcher;
  /** Whether the ticket names an account, whose records are worth showing even when no article helps. */
  hasAccount: boolean;
}

interface RoutedQuestion extends SearchResult {
  owner: string | undefined;
  asksForAction?: boolean;
}

export async function planByRules(request: TicketRequest, routing: Routing): Promise<Plan> {
  const found = await questionsOf(request, routing);
  const wishes = routing.hasAccount ? await wishesOf(found, request, routing.searcher) : NO_WISHES;
  const treasurer = routing.team.specialists.find(({ handlesMoney }) => handlesMoney)?.name;
  // Whoever handles money gets a request for an action, whatever article is nearest to it.
  const orders = wishes.asked.map(({ words }) => words);
  const fromReplies = await Promise.all(
    [...new Set(orders)].filter((words) => request.replies.includes(words)).map((words) => routed(words, routing)),
  );
  const questions = [
    ...found.filter(({ search }) => !fromReplies.some((one) => one.search.question === search.question)),
    ...fromReplies,
  ].map((question) =>
    treasurer && orders.includes(question.search.question)
      ? { ...question, owner: treasurer, asksForAction: true }
      : question,
  );
  const searches = questions.map(({ search }) => search);
  const hasWishes = wishes.asked.length + wishes.declined.length > 0;
  const tasks = tasksFor(questions, request, routing).map((task) =>
    hasWishes && [treasurer, GENERALIST].includes(task.agent) ? { ...task, wishes } : task,
  );
  const plan = { tasks, searches, dropped: [], unowned: null };
  const isFirst = routing.ticket.triaged === null;
  return isFirst || routing.ticket.mode !== "team"
    ? plan
    : { ...plan, ...(await changesOnly(tasks, questions, routing)) };
}

async function wishesOf(
  questions: readonly RoutedQuestion[],
  { replies }: TicketRequest,
  searcher: Searcher,
): Promise<Wishes> {
  const ofPost = questions
    .map(({ search }) => search.question)
    .filter((text) => !replies.some((reply) => reply.includes(text)));
  const read = (texts: readonly string[]): Promise<Wishes[]> =>
    Promise.all(texts.map((text) => wishesIn(text, searcher)));
  const first = await read(ofPost);
  const together = { asked: first.flatMap(({ asked }) => asked), declined: first.flatMap(({ declined }) => declined) };
  return (await read(replies)).reduce(overruled, together);
}

async function routed(text: string, { team, searcher, hasAccount }: Routing): Promise<RoutedQuestion> {
  const found = await find(text, searcher);
  const worthALook = found.search.doubt !== "unrelated" || hasAccount;
  return { ...found, owner: worthALook ? (await ownerOf(found, team.specialists, searcher))?.name : undefined };
}

function hasItsArticle({ search: { doubt } }: SearchResult): boolean {
  return doubt === null || doubt === "internal";
}

async function questionsOf({ post, replies, earlier }: TicketRequest, routing: Routing): Promise<RoutedQuestion[]> {
  async function questionsIn(text: string): Promise<RoutedQuestion[]> {
    const questions = await routing.searcher.questionsIn(text);
    return Promise.all(questions.map((question) => routed(question, routing)));
  }

  const all = await questionsIn(post);
  // A reply changes the facts and not the topic, unless the post was too vague to have one.
  if (all.length === 1 && !all.some(hasItsArticle)) {
    const withReplies = replies.length > 0 ? [[post, ...replies].join("\n"), ...replies.slice(-1)] : [];
    for (const text of [...withReplies, ...(earlier ? [`${earlier}\n${post}`] : [])]) {
      const explained = (await questionsIn(shortened(text))).filter(hasItsArticle);
      if (explained.length > 0) return explained;
    }
  }

  // Background that was cut from its question leads to the same passage, and needs no answer of its own.
  const passageOf = ({ search }: SearchResult): string | undefined => search.passages[0]?.key;
  return all.filter((question) => {
    const first = all.find((other) => hasItsArticle(other) && passageOf(other) === passageOf(question));
    const { doubt, question: text } = question.search;
    const isItsOwn = !hasItsArticle(question) && (doubt === "unrelated" || isQuestion(text));
    return isItsOwn || (first ?? question) === question;
  });
}

function tasksFor(
  questions: readonly RoutedQuestion[],
  { post, replies }: TicketRequest,
  { ticket, team }: Routing,
): Task[] {
  const queries = (some: readonly RoutedQuestion[]): string[] => some.map(({ search }) => search.question);
  const isClear = (question: RoutedQuestion): boolean => question.asksForAction || hasItsArticle(question);
  // An open question is left for a person, so that it cannot hold up a proposal that the same specialist makes.
  const given = (some: readonly RoutedQuestion[]): RoutedQuestion[] =>
    some.some(isClear) ? some.filter(isClear) : [...some];
  const ownedBy = (name: string): RoutedQuestion[] => given(questions.filter(({ owner }) => owner === name));
  const text = wholeText(ticket);
  if (ticket.mode === "single")
    return [taskFor(GENERALIST, text, { queries: queries(given(questions.filter(({ owner }) => owner))) })];
  if (ticket.mode === "fanout")
    return team.specialists.map(({ name }) => taskFor(name, text, { queries: queries(ownedBy(name)) }));

  const tasks = team.specialists.flatMap(({ name, handlesMoney }) => {
    const own = queries(ownedBy(name));
    // A task keeps its context, and loses only the parts that are wholly someone else's.
    const theirs = queries(questions).filter(
      (other) => !own.some((mine) => other.includes(mine) || mine.includes(other)),
    );
    const prompt = theirs.reduce((rest, other) => rest.replace(other, ""), [post, ...replies].join("\n\n")).trim();
    // Code cannot tell a question about a price from a request for money back, so only the role decides.
    const howTo = handlesMoney ? undefined : true;
    return own.length > 0 ? [taskFor(name, prompt || text, { queries: own, howTo })] : [];
  });
  return withPrerequisites(tasks, questions, team);
}

/** An article can say that it needs another specialist's finding. That specialist is then asked first. */
function withPrerequisites(
  plain: readonly Task[],
  questions: readonly RoutedQuestion[],
  { specialists }: Team,
): Task[] {
  const tasks = new Map(plain.map((task) => [task.agent, task]));
  for (const { owner = "", search, article } of questions.filter(hasItsArticle)) {
    for (const [agent, need] of Object.entries(article?.needs ?? {})) {
      const [task, first] = [tasks.get(owner), tasks.get(agent)];
      if (!task || agent === owner || first?.dependsOn.length || !specialists.some(({ name }) => name === agent))
        continue;
      const prompt = `${need}\n\n${first?.prompt ?? search.question}`;
      tasks.set(agent, first ? { ...first, prompt } : taskFor(agent, prompt, { factsOnly: true }));
      tasks.set(owner, { ...task, dependsOn: [...new Set([...task.dependsOn, agent])] });
    }
  }
  return [...tasks.values()].sort((a, b) => a.dependsOn.length - b.dependsOn.length);
}

/** After a reply or an edit: new tasks for only the specialists whom the change concerns. */
async function changesOnly(
  tasks: Task[],
  questions: readonly RoutedQuestion[],
  routing: Routing,
): Promise<Pick<Plan, "tasks" | "dropped">> {
  const { ticket, team } = routing;
  const [before, after] = [ticket.triaged ?? "", wholeText(ticket)];
  const edited = !after.startsWith(before);
  const working = plannedRuns(ticket)
    .filter(isDelegation)
    .map(({ agent }) => agent);
  const touched = await concernedBy(before, after, routing);

  const earlier = standingSearches(ticket);
  const searchesOf = (agent: string): Search[] =>
    earlier.filter(({ run }) => run.agent === agent).map(({ search }) => search);
  const resultsOf = (searches: readonly Search[]): string =>
    JSON.stringify(searches.map(({ passages, doubt }) => [passages[0]?.key, doubt]));
  const hasNewResults = ({ agent, queries }: Task): boolean =>
    resultsOf(searchesOf(agent)) !==
    resultsOf(questions.map(({ search }) => search).filter(({ question }) => queries?.includes(question)));
  const hasNewWishes = ({ agent, wishes }: Task): boolean =>
    !isSameData(wishes ?? NO_WISHES, plannedRuns(ticket).find((run) => run.agent === agent)?.task.wishes ?? NO_WISHES);
  const hasNewIds = ({ agent }: Task): boolean =>
    !isSameData(idsIn(before), idsIn(after)) &&
    team.specialists.some(({ name, tools }) => name === agent && tools.some(({ needsCustomer }) => needsCustomer));
  // A question changes hands when an article does, or when the index has become ready since.
  const hasLostItsQuestions = (agent: string): boolean =>
    searchesOf(agent).some((was) => questions.some(({ search }) => search.question === was.question));
  const affected = (task: Task): boolean =>
    // An edit that cannot be placed could matter to anyone. Such a reply is talk between colleagues.
    !working.includes(task.agent) ||
    touched.has(task.agent) ||
    (edited && touched.size === 0) ||
    hasNewIds(task) ||
    hasNewResults(task) ||
    hasNewWishes(task);
  return {
    tasks: tasks.filter(affected),
    dropped: working.filter(
      (name) => !tasks.some(({ agent }) => agent === name) && (edited || hasLostItsQuestions(name)),
    ),
  };
}

/** The specialists whose articles bear on what was added to a ticket or taken from it. */
async function concernedBy(before: string, after: string, routing: Routing): Promise<Set<string>> {
  const [was, is] = [new Set(clausesOf(withoutEmails(before))), new Set(clausesOf(withoutEmails(after)))];
  const changed = [...is, ...was].filter((clause) => was.has(clause) !== is.has(clause)).slice(0, MAX_CHANGED_CLAUSES);
  const questions = await Promise.all(changed.map((clause) => routed(clause, { ...routing, hasAccount: false })));
  return new Set(questions.flatMap(({ owner }) => owner ?? []));
}
