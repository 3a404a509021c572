import type { z } from "zod";
import type { submitReview } from "../../../tools/coordination.ts";
import type { Reviewing, Submission } from "../engine.ts";

const UNFOUNDED = "No article is cited that calls for these actions, and the ticket does not ask for them.";

/** The check that code can make beyond those that every report has already passed. */
export function reviewByRules({ work }: Reviewing): z.infer<typeof submitReview.input> {
  const isUnfounded = ({ task, report: { facts, actions } }: Submission): boolean =>
    actions.length > 0 && !facts.some(({ article }) => article) && !task.wishes?.asked.length;
  const feedback = work.filter(isUnfounded).map(({ task }) => ({ feedback: UNFOUNDED, task: task.id }));
  return { verdict: feedback.length > 0 ? "rework" : "accept", feedback };
}
