import type { ApproverSettings } from "../../src/slack/approvers.ts";

export const [AGENT, LEAD, FINANCE] = ["U0AGENT", "U0LEAD", "U0FINANCE"];
export const LEAD_LIMIT_USD = 500;
export const EXPIRE_MINUTES = 1_440;

export const APPROVERS: ApproverSettings = {
  approvers: [
    { users: [LEAD], upTo: { usd: LEAD_LIMIT_USD } },
    { users: [FINANCE], upTo: null },
  ],
  selfApproval: "never",
};

export type SpendLimits = ReturnType<typeof limitsFor>;

/** A desk with an odd seed runs out of the day's money before its last tickets. */
export function limitsFor(seed: number, tickets: number) {
  return { calls: 14, ticketUsd: 0.4, dayUsd: tickets * (seed % 2 === 1 ? 0.075 : 1) };
}
