import type { Team } from "../team.ts";
import type { PlanOutput } from "../triage.ts";
import { findTopics, unansweredQuestions } from "./topics.ts";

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
