import { setTimeout } from "node:timers/promises";
import { apiError, toolCalls } from "../support/messages-api/replies.ts";
import type { MessagesRequest } from "../support/messages-api/server.ts";
import { BILLING_TASK, cast, plans, reports, TECH_TASK, textOf } from "../support/model.ts";
import { accountOf, getsCredit, isGreedy, isMoney, isUnlucky, numberIn } from "./tickets.ts";

/** How many calls an agent makes in a run that nothing interrupts. */
export const turnsOf = (agent: string) => (agent === "tech" ? 2 : 1);

const openingOf = ({ messages }: MessagesRequest) => textOf(messages[0]);
export const ticketOf = (request: MessagesRequest) => numberIn(openingOf(request));

export const players = cast({
  triage: (request) => plans(isMoney(ticketOf(request)) ? { billing: BILLING_TASK } : { tech: TECH_TASK })(request),
  billing(request) {
    const [, invoice, subscription] =
      /Duplicate charge: (\S+).+? subscription (\w+) is still active/.exec(openingOf(request)) ?? [];
    const [payment, ending] = getsCredit(accountOf(ticketOf(request)))
      ? [{ type: "credit", amount: 49 }, "cancel_at_period_end"]
      : [{ type: "refund", amount: null }, "cancel_subscription"];
    const actions = [
      { ...payment, target: invoice },
      { type: ending, target: subscription, amount: null },
    ];
    return (
      invoice
        ? reports(["Duplicate charge:", "we refund the smaller charge"], { actions })
        : reports(["we refund the smaller charge"])
    )(request);
  },
  async tech(request) {
    if (isUnlucky(ticketOf(request))) return apiError(529, { retryAfter: 0.01 });
    // Long enough that faults land in the middle of calls.
    await setTimeout(100);
    const search = toolCalls({ name: "search_kb", input: { query: "empty order export" } });
    if (isGreedy(ticketOf(request)))
      return { ...search, usage: { output_tokens: request.max_tokens, input_tokens: 4_000 } };
    return request.messages.length === 1 ? search : reports(["the status filter is the usual cause"])(request);
  },
});
