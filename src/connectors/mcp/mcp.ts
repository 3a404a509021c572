import type { Tool } from "@modelcontextprotocol/client";
import { SetupError } from "../../common/errors.ts";
import type { StepResult } from "../../ticket/actions/index.ts";
import type { Connector } from "../records.ts";

/** What the operator says of a tool. What its server says of it counts for nothing. */
export interface McpToolRules {
  readOnly: boolean;
  /** The arguments that code fills in. */
  pin: Record<string, "customer.id" | "customer.name">;
}

export interface McpAnswer {
  text: string;
  cutOff: boolean;
  /** The tool itself says that it failed, and `text` says why. */
  isError: boolean;
}

export interface McpServer extends Connector {
  /** Those that the settings name. No other can be called. */
  tools: ReadonlyMap<string, McpToolRules>;
  /** Each of them as the server describes it, or why it cannot be used. */
  definitions(): Promise<Map<string, Tool | SetupError>>;
  read(tool: string, input: Record<string, unknown>): Promise<McpAnswer>;
  /** Sends the call once at most. Absent unless the approvers are real people. */
  act?(tool: string, input: Record<string, unknown>): Promise<StepResult>;
}

export interface McpConnector extends Connector {
  servers: ReadonlyMap<string, McpServer>;
}

export function mcpConnector(servers: ReadonlyMap<string, McpServer>): McpConnector {
  return {
    servers,
    async check() {
      const results = await Promise.allSettled([...servers.values()].map((server) => server.check()));
      const faults = results.flatMap((result) => (result.status === "rejected" ? [result.reason.message] : []));
      if (faults.length > 0) throw new SetupError(faults.join(" "));
    },
  };
}
