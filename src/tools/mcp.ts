import type { Tool as Definition } from "@modelcontextprotocol/client";
import { clipped } from "../common/words.ts";
import type { McpConnector, McpServer, McpToolRules } from "../connectors/mcp/mcp.ts";
import type { Fact } from "../ticket/facts/index.ts";
import type { Customer } from "../ticket/intake/index.ts";
import { digest, schemaForModels, toolNameForModels } from "./mcp-names.ts";
import type { ForeignOffer } from "./tool.ts";

const LENGTH = { description: 1_000, title: 120 };

export interface McpTool extends McpToolRules {
  /** As people know it: `server.tool`. */
  label: string;
  /** As a model knows it. */
  name: string;
  /** As its server knows it. */
  remoteName: string;
  serverName: string;
  server: McpServer;
}

export type Arguments = Record<string, unknown>;

/** Every tool that the settings name, by its label. */
export function mcpToolsOf(mcp: McpConnector | undefined): Map<string, McpTool> {
  const tools = [...(mcp?.servers ?? [])].flatMap(([serverName, server]) =>
    [...server.tools].map(([remoteName, rules]): McpTool => {
      const names = { label: `${serverName}.${remoteName}`, name: toolNameForModels(`${serverName}__${remoteName}`) };
      return { ...rules, ...names, remoteName, serverName, server };
    }),
  );
  return new Map(tools.map((tool) => [tool.label, tool]));
}

export function isPinned({ pin }: McpTool): boolean {
  return Object.keys(pin).length > 0;
}

export function offerOf({ name, pin, readOnly }: McpTool, { description = "", inputSchema }: Definition): ForeignOffer {
  // The API refuses alternatives at a schema's top level. The server still enforces them.
  const { anyOf: _, oneOf: __, allOf: ___, $schema: ____, properties = {}, required = [], ...rest } = inputSchema;
  const free = (argument: string): boolean => !Object.hasOwn(pin, argument);
  return {
    name,
    description: `${clipped(description, LENGTH.description)}${readOnly ? "" : " A person must approve each call."}`
      .trim()
      .toWellFormed(),
    input_schema: schemaForModels({
      ...rest,
      type: "object" as const,
      properties: Object.fromEntries(Object.entries(properties).filter(([argument]) => free(argument))),
      required: required.filter(free),
    }),
  };
}

/** The server checks the rest. This spares an approver a call that cannot work, and stops another spelling of a pin. */
export function inputFault(
  tool: McpTool,
  input: Arguments,
  { input_schema: schema }: ForeignOffer,
): string | undefined {
  const missing = schema.required?.find((argument) => !Object.hasOwn(input, argument));
  if (missing !== undefined) return `"${missing}" is required.`;
  const stray = Object.keys(input).find((argument) => !Object.hasOwn(schema.properties ?? {}, argument));
  return stray !== undefined && isPinned(tool) ? `there is no argument ${JSON.stringify(stray)}.` : undefined;
}

export function withPins({ pin }: McpTool, input: Arguments, { id, name }: Customer): Arguments {
  const pinned = Object.entries(pin).map(([argument, field]) => [argument, field === "customer.id" ? id : name]);
  return { ...input, ...Object.fromEntries(pinned) };
}

/** The same text for the same arguments in any order, with invisible characters spelled out for whoever approves it. */
export function exactJson(input: Arguments, indent = 0): string {
  const sorted = (_: string, value: unknown): unknown =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const spelled = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(input, sorted, indent).replace(/[\p{DI}\p{Cf}\p{Zl}\p{Zp}\x7f-\x9f]/gu, (unseen) =>
    unseen.split("").map(spelled).join(""),
  );
}

/** The value is part of the key, because two answers from a live system can differ without contradicting each other. */
export function factFrom({ label }: McpTool, input: Arguments, value: string): Fact {
  const asked = Object.keys(input).length > 0 ? ` ${exactJson(input)}` : "";
  const source = `mcp:${label}`;
  return { key: `${source}#${digest(asked + value)}`, value, source, title: clipped(label + asked, LENGTH.title) };
}
