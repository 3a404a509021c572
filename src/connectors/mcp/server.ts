import type { CallToolResult, Tool } from "@modelcontextprotocol/client";
import { isRecent } from "../../common/dates.ts";
import { SetupError } from "../../common/errors.ts";
import { clipped } from "../../common/words.ts";
import type { StepResult } from "../../ticket/actions/index.ts";
import type { Bounds } from "../bounds.ts";
import type { McpAnswer, McpServer, McpToolRules } from "./mcp.ts";
import { type Endpoint, inSession, type Work, wasTurnedAway } from "./session.ts";

const LISTING_LIFE_MS = 300_000;

interface Options {
  name: string;
  /** Throws when a variable that it needs is not set. */
  endpoint(): Endpoint;
  tools: ReadonlyMap<string, McpToolRules>;
  bounds: Bounds;
  maxCharacters: number;
  mayAct: boolean;
}

export function mcpServer({ name, endpoint, tools, bounds, maxCharacters, mayAct }: Options): McpServer {
  const label = `The MCP server "${name}"`;
  let listing: { at: number; tools: Tool[] } | undefined;

  const session = async <Result>(work: Work<Result>, mayRepeat = (): boolean => true): Promise<Result> =>
    inSession({ label, endpoint: endpoint(), bounds, mayRepeat }, work);

  async function list(): Promise<Tool[]> {
    const { tools: all } = await session((client, options) => client.listTools(undefined, options));
    listing = { at: Date.now(), tools: all.filter((tool) => tools.has(tool.name)) };
    return listing.tools;
  }

  /** A pin on an argument that the tool lacks would pin nothing, so such a tool is not used. */
  function usable(tool: string, listed: readonly Tool[]): Tool | SetupError {
    const where = `connectors.mcp.${name}.tools`;
    const found = listed.find((one) => one.name === tool);
    if (!found) return new SetupError(`${label} has no tool "${tool}". Check ${where}.`);
    const known = Object.keys(found.inputSchema.properties ?? {});
    const stray = Object.keys(tools.get(tool)?.pin ?? {}).find((argument) => !known.includes(argument));
    if (stray === undefined) return found;
    return new SetupError(`${where} pins "${stray}", but the arguments of ${tool} are: ${known.join(", ") || "none"}.`);
  }

  async function definitions(): Promise<Map<string, Tool | SetupError>> {
    const listed = listing && isRecent(listing.at, LISTING_LIFE_MS) ? listing.tools : await list();
    return new Map([...tools.keys()].map((tool) => [tool, usable(tool, listed)]));
  }

  async function call(tool: string, input: Record<string, unknown>, leaving?: () => void): Promise<McpAnswer> {
    const definition = (await definitions()).get(tool);
    if (!definition || definition instanceof SetupError) throw definition ?? new Error("The settings lack that tool.");

    let mayRepeat = true;
    const work: Work<CallToolResult> = (client, options) => {
      mayRepeat = !leaving;
      leaving?.();
      // Given a definition, the library never sends a call again by itself. An answer of the wrong shape is still an answer.
      const toolDefinition = { ...definition, outputSchema: undefined };
      return client.callTool({ name: tool, arguments: input }, { ...options, toolDefinition });
    };
    return answerFrom(await session(work, () => mayRepeat), maxCharacters);
  }

  async function act(tool: string, input: Record<string, unknown>): Promise<StepResult> {
    let left = false;
    try {
      const { text, isError } = await call(tool, input, () => {
        left = true;
      });
      return isError ? { status: "failed", reason: `It answered: ${text}` } : { status: "succeeded", receipt: text };
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      // Only the first sentence: the rest is advice, such as to try again.
      const reason = error.message.replace(/(?<=\.) .*/, "");
      return { status: left && !wasTurnedAway(error) ? "unknown" : "failed", reason };
    }
  }

  return {
    tools,
    definitions,
    async read(tool, input) {
      if (!tools.get(tool)?.readOnly) throw new Error("Only a tool that the settings call read-only can be read.");
      return call(tool, input);
    },
    ...(mayAct && { act }),
    async check() {
      const listed = await list();
      const faults = [...tools.keys()].map((tool) => usable(tool, listed)).filter((one) => one instanceof SetupError);
      if (faults.length > 0) throw new SetupError(faults.map(({ message }) => message).join(" "));
    },
  };
}

/** On one line, so that it cannot pass for another observation, or for Backline's own words on a card. */
function answerFrom({ content, structuredContent, isError }: CallToolResult, maxCharacters: number): McpAnswer {
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return `${part.name}: ${part.uri}`;
    return part.type === "resource" && "text" in part.resource ? part.resource.text : `(${part.type} left out)`;
  });
  // A server may repeat its structured answer as text, or only sum it up.
  const structured = structuredContent === undefined ? "" : JSON.stringify(structuredContent);
  const bare = (text: string): string => text.replace(/\s/g, "");
  if (!bare(parts.join("")).includes(bare(structured))) parts.push(structured);

  const whole =
    parts
      .join(" ")
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim() || "(an empty answer)";
  return {
    text: clipped(whole, maxCharacters).toWellFormed(),
    cutOff: whole.length > maxCharacters,
    isError: !!isError,
  };
}
