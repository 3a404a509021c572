import { ActionPending, ActionRefused, type Handlers } from "../handlers.ts";
import type { McpConnector } from "./mcp.ts";

export function mcpHandlers(mcp: McpConnector | undefined): Handlers<"mcp"> {
  const tools = [...(mcp?.servers ?? [])].flatMap(([serverName, server]) =>
    [...server.tools.keys()].map((name) => ({ label: `${serverName}.${name}`, name, server })),
  );
  return {
    tool_call: {
      async perform({ action }) {
        const tool = tools.find(({ label }) => label === action.target);
        if (!tool?.server.act) throw new ActionRefused("The settings no longer allow that tool.");

        const result = await tool.server.act(tool.name, JSON.parse(action.arguments));
        if ("receipt" in result) return result.receipt;
        throw result.status === "failed" ? new ActionRefused(result.reason) : new ActionPending(result.reason);
      },
      receiptFor: () => Promise.reject(new ActionPending("MCP has no way to look up an earlier call.")),
    },
  };
}
