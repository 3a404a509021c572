import { z } from "zod";
import { tasksFrom } from "../../agents/roles/plan-output.ts";
import { SetupError } from "../../common/errors.ts";
import { readText } from "../../common/files.ts";
import { checked, fromYaml } from "../../common/parse.ts";
import { DID_YOU_MEAN, nearest } from "../../common/spelling.ts";
import { counted } from "../../common/words.ts";
import type { Desk } from "../../desk/desk.ts";
import { isReview, PLACEHOLDER, type Plan, Policy, planFault, REVIEWER } from "../../ticket/plans/index.ts";

const Id = z.union([z.string().trim().min(1).max(100), z.int().transform(String)], "expected a task's id");
const Ids = z.preprocess((value) => [value ?? []].flat(), z.array(Id));
const choice = <Choice extends z.ZodType<unknown, string>>(options: Choice) =>
  z.string().trim().toLowerCase().pipe(options).nullish();

const PlanFile = z.strictObject({
  goal: z.string().nullish(),
  mode: choice(Policy.shape.mode.unwrap()),
  on_failure: choice(Policy.shape.onFailure.unwrap()),
  max_rework: Policy.shape.maxRework.unwrap().nullish(),
  tasks: z
    .array(
      z.strictObject({
        id: Id.optional(),
        agent: z.string().default(REVIEWER),
        prompt: z.string().default(""),
        depends_on: Ids,
        review_of: Ids,
      }),
    )
    .min(1)
    .max(100),
});

/** YAML, of which JSON is a part. A placeholder for a task's answer is a dependency on it. */
export async function readPlanFile(path: string): Promise<Plan> {
  const { goal, tasks, ...rest } = checked(PlanFile, fromYaml(await readText(path), path), path);
  const policy = Object.entries({ mode: rest.mode, onFailure: rest.on_failure, maxRework: rest.max_rework });
  const linked = tasks.map((task) => {
    const placed = Array.from(task.prompt.matchAll(PLACEHOLDER), ([, id = ""]) => id);
    return { ...task, depends_on: [...task.depends_on, ...placed] };
  });
  return {
    goal: goal ?? undefined,
    policy: Object.fromEntries(policy.filter(([, value]) => value !== null && value !== undefined)),
    tasks: tasksFrom(linked),
    dropped: [],
    unowned: null,
  };
}

function misspelling({ tasks }: Plan, agents: readonly string[]): string | undefined {
  const slip = (key: string, typed: string, valid: readonly string[]): string[] => {
    const meant = !valid.includes(typed) && nearest(typed, valid);
    return meant ? [`${key}: there is no "${typed}". ${DID_YOU_MEAN} "${meant}"?`] : [];
  };
  return tasks.flatMap(({ id, agent, dependsOn, reviewOf }, index) => {
    // An id of a letter or two is as near to one task as to any other.
    const others = tasks.map((task) => task.id).filter((other) => other !== id && other.length > 2);
    const keyOf = (other: string): string => `tasks.${index}.${reviewOf.includes(other) ? "review_of" : "depends_on"}`;
    const unknown = dependsOn.filter((other) => !tasks.some((task) => task.id === other));
    return [
      ...slip(`tasks.${index}.agent`, agent, agents),
      ...unknown.flatMap((other) => slip(keyOf(other), other, others)),
    ];
  })[0];
}

/** The core would refuse it too, but once for every ticket, and as an escalation. */
export function checkPlan(plan: Plan, path: string, { team, settings: { limits } }: Desk): void {
  const size = plan.tasks.filter((task) => !isReview(task)).length;
  const tooLarge = `It has ${counted(size, "task")}, and the budget allows ${counted(limits.delegations, "delegation")}. Raise limits.delegations.`;
  const names = team.specialists.map(({ name }) => name);
  const fault =
    misspelling(plan, [...names, REVIEWER]) ??
    planFault(plan, { team: names, mode: "team" }) ??
    (size > limits.delegations && tooLarge);
  if (fault) throw new SetupError(`The plan in ${path} is refused. ${fault}`);
}
