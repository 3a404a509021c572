import { z } from "zod";
import { SetupError } from "../common/errors.ts";
import type { Bounds } from "../connectors/bounds.ts";
import { type McpConnector, mcpConnector } from "../connectors/mcp/mcp.ts";
import type { Endpoint } from "../connectors/mcp/session.ts";
import type { McpServerSettings } from "./connector-settings.ts";

export interface McpAccess {
  variable(name: string): string | undefined;
  /** Whether an approved call may be sent. */
  mayAct: boolean;
}

const NO_ACCESS: McpAccess = { variable: () => undefined, mayAct: false };

/** What HTTP can carry. A library's complaint about anything else would quote the secret. */
const HeaderValue = z
  .string()
  .trim()
  .regex(/^[ -~]+$/);

/** Starts nothing and calls nothing. */
export async function openMcp(
  dir: string,
  settings: Record<string, McpServerSettings>,
  bounds: Bounds,
  access: McpAccess = NO_ACCESS,
): Promise<McpConnector> {
  // The library is slow to load, and many desks never need it.
  const { mcpServer } = await import("../connectors/mcp/server.ts");
  const servers = Object.entries(settings).map(([name, server]) => {
    const options = {
      name,
      endpoint: () => endpointOf(name, server, dir, access),
      tools: new Map(Object.entries(server.tools)),
      bounds,
      maxCharacters: server.maxCharacters,
      mayAct: access.mayAct,
    };
    return [name, mcpServer(options)] as const;
  });
  return mcpConnector(new Map(servers));
}

function endpointOf(name: string, server: McpServerSettings, cwd: string, { variable }: McpAccess): Endpoint {
  function secret(named: string): string {
    const value = variable(named);
    if (value !== undefined) return value;
    throw new SetupError(`The MCP server "${name}" needs ${named}. Set it in the environment or the desk's .env.`);
  }
  function header(named: string): string {
    const value = HeaderValue.safeParse(secret(named));
    if (value.success) return value.data;
    throw new SetupError(
      `${named} cannot be sent as a header. Give it as it was issued, with no accents or line breaks.`,
    );
  }

  const { url, tokenEnv, headersEnv = {}, command = "", args = [], env = [] } = server;
  if (url === undefined) return { command, args, cwd, env: Object.fromEntries(env.map((one) => [one, secret(one)])) };
  const headers = Object.fromEntries(Object.entries(headersEnv).map(([key, named]) => [key, header(named)]));
  return { url, headers: { ...headers, ...(tokenEnv && { authorization: `Bearer ${header(tokenEnv)}` }) } };
}
