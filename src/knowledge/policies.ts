import { z } from "zod";
import { explainIssue, problemsIn } from "../common/problems.ts";
import type { Fields } from "./formats/fields.ts";

// Rules that code applies. An article declares them in its front matter, beside the words that tell them to customers.

const Names = z.array(z.string().trim().min(1));

const ServiceCredit = z.strictObject({
  /** The plans that qualify. Absent: all. */
  plans: Names.optional(),
  /** The status page's components that count. Absent: all. */
  components: Names.optional(),
  /** The percentage of a month's fee that is owed when availability is below each figure. */
  tiers: z
    .array(z.strictObject({ below: z.coerce.number().gt(0).max(100), percent: z.coerce.number().gt(0).max(100) }))
    .min(1),
  claimDays: z.coerce.number().int().min(1).default(30),
});
export type ServiceCredit = z.infer<typeof ServiceCredit>;

const Policy = z.object({
  /** Plans that replace each other, so that paying for two at once is a duplicate. */
  planFamily: Names.optional(),
  serviceCredit: ServiceCredit.optional(),
});
export type ArticlePolicy = z.infer<typeof Policy>;

/** An article with a mistyped rule is still loaded, without the rule. */
export function policyIn(fields: Fields, where: string): { policy?: ArticlePolicy; problem?: string } {
  const given = { planFamily: fields.get("planfamily"), serviceCredit: fields.get("servicecredit") };
  if (!given.planFamily && !given.serviceCredit) return {};
  const { data: policy, error } = Policy.safeParse(given, { error: explainIssue });
  return policy ? { policy } : { problem: `${where} is loaded without its rules: ${problemsIn(error.issues)}` };
}

export interface Policies {
  planFamilies: string[][];
  /** With the source of the article that declares it. */
  serviceCredit: (ServiceCredit & { source: string }) | undefined;
}

export function policiesOf(
  articles: readonly { kb: string; id: string; policy?: ArticlePolicy | undefined }[],
): Policies {
  const declaring = articles.filter(({ policy }) => policy);
  const [serviceCredit] = declaring.flatMap(({ kb, id, policy }) =>
    policy?.serviceCredit ? [{ ...policy.serviceCredit, source: `${kb}:${id}` }] : [],
  );
  return {
    planFamilies: declaring.flatMap(({ policy }) => (policy?.planFamily ? [policy.planFamily] : [])),
    serviceCredit,
  };
}
