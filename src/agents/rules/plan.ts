import { clipped } from "../../ticket/words.ts";
import type { Sorting } from "../engine.ts";
import type { Team } from "../team.ts";
import type { ChangesOutput, PlanOutput } from "../triage.ts";
import { findTopics, touchedBy, unansweredQuestions } from "./topics.ts";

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
    team.specialists.some(({ name, kb }) => name === agent && touched.has(kb));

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
  const chosen = specialists.filter((specialist, index) => {
    const firstWithKb = specialists.findIndex(({ kb }) => kb === specialist.kb) === index;
    return firstWithKb && topics.some(({ best }) => best.article.kb === specialist.kb);
  });

  const tasks = chosen.map(({ name, kb }) => {
    // A task keeps its context, and loses only the parts that are someone else's.
    const theirs = topics.filter(({ best, text }) => best.article.kb !== kb && text !== ticket);
    const rest = theirs.reduce((text, topic) => text.replace(topic.text, ""), ticket).trim();
    const stillMine = findTopics(rest, library).some(({ best }) => best.article.kb === kb);
    return { prompt: stillMine ? rest : ticket, agent: name };
  });
  return { tasks, unowned: tasks.length > 0 ? unansweredQuestions(ticket, topics).join(" ") : "" };
}
