import { z } from "zod";
import { readArticle, searchKb } from "./articles.ts";
import { getInvoices } from "./billing/invoices.ts";
import { checkServiceCredit } from "./billing/service-credit.ts";
import { getSubscription } from "./billing/subscriptions.ts";
import { percentage, prorate } from "./billing/sums.ts";
import { checkSystem, readLogs } from "./systems.ts";
import { BadInput, type Evidence, type Tool, type ToolContext } from "./tool.ts";

export const TOOLS: ReadonlyMap<string, Tool> = new Map(
  [
    searchKb,
    readArticle,
    getSubscription,
    getInvoices,
    prorate,
    percentage,
    checkServiceCredit,
    checkSystem,
    readLogs,
  ].map((tool) => [tool.name, tool]),
);

/** Those tools, and any that come with them. */
export function withCompanions(tools: readonly Tool[]): Tool[] {
  const companions = [...TOOLS.values()].filter(({ comesWith }) => tools.some(({ name }) => comesWith?.includes(name)));
  return [...new Set([...tools, ...companions])];
}

export type ToolResult =
  | { status: "found"; evidence: Evidence[]; subject: string }
  | { status: "refused"; reason: string }
  | { status: "failed"; subject: string; error: unknown };

/** The only way to run a tool. What a model was offered is a hint, and `permitted` is the rule. */
export async function callTool(
  call: { name: string; input: unknown },
  permitted: readonly string[],
  context: ToolContext,
): Promise<ToolResult> {
  const tool = permitted.includes(call.name) ? TOOLS.get(call.name) : undefined;
  if (!tool) return { status: "refused", reason: `denied by policy: you may call only ${permitted.join(", ")}.` };
  if (tool.needsCustomer && context.customerId === undefined) {
    return { status: "refused", reason: `not checked: no account was identified, so there are no ${tool.subject}.` };
  }
  const input = tool.input.safeParse(call.input);
  if (!input.success) return { status: "refused", reason: `invalid input: ${z.prettifyError(input.error)}` };

  try {
    return { status: "found", evidence: await tool.run(input.data, context), subject: tool.subject };
  } catch (error) {
    if (error instanceof BadInput) return { status: "refused", reason: `invalid input: ${error.message}` };
    return { status: "failed", subject: tool.subject, error };
  }
}
