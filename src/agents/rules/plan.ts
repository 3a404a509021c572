import { clipped } from "../../ticket/words.ts";
import type { Sorting } from "../engine.ts";
import type { ChangesOutput, PlanOutput } from "../plan-output.ts";
import type { Specialist, Team } from "../team.ts";
import { findTopics, type Topic, touchedBy, unansweredQuestions } from "./topics.ts";

/** After a reply or an edit: new tasks for only the specialists whose articles the change touches. */
export function replanByRules({ team, post, text, earlier }: Sorting): PlanOutput | ChangesOutput {
  const fresh = planByRules(text, team);
  if (!earlier) return fresh;

  const edited = !text.startsWith(earlier.text);
  const touched = touchedBy(earlier.text, text, team.library);
  const affected = (agent: string): boolean =>
    !earlier.specialists.includes(agent) ||
    // An edit that cannot be placed could matter to anyone. Such a reply is talk between colleagues.
    (edited && touched.size === 0) ||
    team.specialists.some(({ name, kbs }) => name === agent && kbs.some((kb) => touched.has(kb)));

  // Replies hold colleagues' questions to each other, so only the post says what is still unanswered.
  const asPosted = planByRules(post, team);
  return {
    tasks: fresh.tasks.filter(({ agent }) => affected(agent)),
    dropped: edited ? earlier.specialists.filter((name) => !fresh.tasks.some(({ agent }) => agent === name)) : [],
    unowned: asPosted.tasks.length > 0 ? asPosted.unowned : clipped(post, 300),
  };
}

/** A task for each specialist whose knowledge base answers some part of the ticket. */
export function planByRules(ticket: string, { specialists, library }: Team): PlanOutput {
  const topics = findTopics(ticket, library);
  const ownerOf = ({ best }: Topic): string | undefined =>
    specialists.find(({ kbs }) => kbs.includes(best.article.kb))?.name;
  const chosen = specialists.filter(({ name }) => topics.some((topic) => ownerOf(topic) === name));

  const tasks = chosen.map(({ name }) => {
    const concernsMe = (text: string): boolean => findTopics(text, library).some((topic) => ownerOf(topic) === name);
    // A task keeps its context, and loses only the parts that are wholly someone else's.
    const theirs = topics.filter((topic) => ownerOf(topic) !== name && !concernsMe(topic.text));
    const rest = theirs.reduce((text, topic) => text.replace(topic.text, ""), ticket).trim();
    return { prompt: concernsMe(rest) ? rest : ticket, agent: name };
  });
  return {
    tasks: withPrerequisites(tasks, topics, specialists),
    unowned: tasks.length > 0 ? unansweredQuestions(ticket, topics).join(" ") : "",
  };
}

/** An article can say that it needs another specialist's finding. That specialist is then asked first. */
function withPrerequisites(
  plain: PlanOutput["tasks"],
  topics: readonly Topic[],
  team: readonly Specialist[],
): PlanOutput["tasks"] {
  const tasks = new Map(plain.map((task) => [task.agent, task]));
  for (const { text, best } of topics) {
    const owner = team.find(({ kbs }) => kbs.includes(best.article.kb))?.name ?? "";
    for (const [agent, question] of Object.entries(best.article.needs ?? {})) {
      const [task, first] = [tasks.get(owner), tasks.get(agent)];
      if (!task || agent === owner || first?.depends_on || !team.some(({ name }) => name === agent)) continue;
      tasks.set(agent, { prompt: first ? `${question}\n\n${first.prompt}` : `${question}\n\n${text}`, agent });
      tasks.set(owner, { ...task, depends_on: [...(task.depends_on ?? []), agent] });
    }
  }
  return [...tasks.values()].sort((a, b) => Number("depends_on" in a) - Number("depends_on" in b));
}
