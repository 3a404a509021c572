import type { z } from "zod";
import { listed } from "../../../common/words.ts";
import type { submitReview } from "../../../tools/coordination.ts";
import type { Reviewing, Submission } from "../engine.ts";

/** The checks that code can make beyond those that every report has already passed. */
export function reviewByRules({ work, team }: Reviewing): z.infer<typeof submitReview.input> {
  function faultsOf({ report: { facts, actions } }: Submission): string[] {
    if (actions.length === 0) return [];
    const policy = facts.find(({ article }) => article);
    if (!policy) return ["No article is cited that calls for these actions."];

    const required = team.library.articles.find(({ kb, id }) => policy.source === `${kb}:${id}`)?.actions ?? [];
    const missing = required.filter((type) => !actions.some((action) => action.type === type));
    return missing.length > 0 ? [`${policy.article} also requires ${listed(missing)}, which is not proposed.`] : [];
  }

  const feedback = work.flatMap((one) => faultsOf(one).map((fault) => ({ feedback: fault, task: one.taskId })));
  return { verdict: feedback.length > 0 ? "rework" : "accept", feedback };
}
