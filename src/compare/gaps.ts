import type { TicketLink } from "../common/digest.ts";
import { linkTo, type Summary } from "./summary.ts";
import { type Comparable, groupByTopic } from "./topics.ts";
import { during, type Week, weekBefore } from "./weeks.ts";

/** Something that the help centre lacks. */
export interface Topic {
  /** This week's, with the most typical question first. */
  tickets: (TicketLink & { id: number; question: string })[];
  lastWeek: number;
}

/** Gives what a question is compared by. */
export type QuestionReader = (question: string) => Pick<Comparable, "terms" | "vector">;

/** This week's tickets and last week's that met a gap, for which nobody has saved an article since. */
export function ticketsWithGaps(week: Week, summaries: readonly Summary[]): Summary[] {
  return during(summaries, { from: weekBefore(week).from, to: week.to }).filter(
    ({ shadowOf, gaps, hasArticle }) => shadowOf === null && gaps.length > 0 && !hasArticle,
  );
}

/** Commonest first. Both weeks are grouped together, so that a topic is the same one in each. */
export function topicsOf(week: Week, summaries: readonly Summary[], read: QuestionReader): Topic[] {
  const questions = ticketsWithGaps(week, summaries).flatMap((summary) =>
    summary.gaps.map((gap) => ({ ...gap, ...read(gap.question), summary })),
  );
  return groupByTopic(questions)
    .map((group) => {
      const once = group.filter((one, index) => group.findIndex(({ summary }) => summary === one.summary) === index);
      const tickets = once
        .filter(({ summary }) => summary.openedAt >= week.from)
        .map(({ summary, question }) => ({ ...linkTo(summary), id: summary.id, question }));
      return { tickets, lastWeek: once.length - tickets.length };
    })
    .filter(({ tickets }) => tickets.length > 0)
    .sort((a, b) => b.tickets.length - a.tickets.length || b.lastWeek - a.lastWeek);
}
