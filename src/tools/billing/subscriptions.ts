import { z } from "zod";
import { hasEnded } from "../../ticket/actions/index.ts";
import { type Evidence, given, type Tool } from "../tool.ts";
import { allowanceFor, creditsEvidence } from "./account.ts";
import { accountFact, isNamedIn, subscriptionEvidence } from "./evidence.ts";

const SUBSCRIPTIONS_SHOWN = 10;

export const getSubscription: Tool = {
  name: "get_subscription",
  description: "The customer's subscriptions, with plan, price, status and dates, and the credits that they have had.",
  input: z.strictObject({}),
  subject: "subscriptions",
  connector: "billing",
  needsCustomer: true,
  proposes: true,
  prefetch: () => [{}],
  async run(_, context) {
    const [billing, id] = [given(context.connectors.billing), given(context.customerId)];
    const [{ records, cutOff }, allowance] = await Promise.all([
      billing.subscriptions(id),
      allowanceFor(billing, id, context),
    ]);
    const none = accountFact(billing, id, "subscriptions", "The account has no subscription.");
    const shown = records
      .toSorted((a, b) => Number(hasEnded(a)) - Number(hasEnded(b)))
      .filter((subscription, index) => index < SUBSCRIPTIONS_SHOWN || isNamedIn(context.task, [subscription.id]))
      .toSorted((a, b) => a.started.getTime() - b.started.getTime());
    const gap = `Only ${shown.length} of the account's subscriptions were checked.`;
    const isPartial = cutOff || shown.length < records.length;
    return [
      ...(records.length === 0 ? [{ fact: none, about: ["subscription"], absence: true } satisfies Evidence] : []),
      ...shown.map((subscription) => subscriptionEvidence(subscription, allowance)),
      ...(isPartial ? [{ fact: accountFact(billing, id, "more-subscriptions", gap), gap }] : []),
      ...creditsEvidence(allowance),
    ];
  },
};
