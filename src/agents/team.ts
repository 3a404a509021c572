import { z } from "zod";
import type { TimeZone } from "../common/dates.ts";
import type { Connectors } from "../connectors/records.ts";
import type { Library } from "../knowledge/library.ts";
import type { Meaning } from "../knowledge/search/meaning.ts";
import type { Prices } from "../ticket/budget/index.ts";
import { GENERALIST } from "../ticket/plans/index.ts";
import { MAX_ARTICLES_PER_SPECIALIST } from "../ticket/views/index.ts";
import type { McpTool } from "../tools/mcp.ts";
import type { DeskRules, Tool } from "../tools/tool.ts";

/** `none` is for models that have no effort parameter. */
export const Effort = z.enum(["none", "low", "medium", "high", "xhigh", "max"]);
export type Effort = z.infer<typeof Effort>;

export interface ModelChoice {
  model: string;
  effort: Effort;
}

/** What a specialist's file can grant it beyond its lookups. */
export const Capability = z.enum(["delegate", "ask_agent"]);

export interface Reviewer extends ModelChoice {
  prompt: string;
  turns: number;
}

export interface Specialist extends ModelChoice {
  name: string;
  /** What triage reads to decide who gets a task. */
  scope: string;
  prompt: string;
  /** The knowledge bases that it reads beside the shared one: a specialist's own, or for the generalist all. */
  kbs: string[];
  /** Those that its file lists and the desk has a connector for. */
  tools: Tool[];
  mcpTools: McpTool[];
  mayAskPeople: boolean;
  capabilities: z.infer<typeof Capability>[];
  turns: number;
  /** Whether its file lists a tool that can lead to a refund, connected or not. */
  handlesMoney: boolean;
  /** Whether its file names a model, which it then keeps for every task. */
  hasOwnModel: boolean;
}

export interface Company {
  name?: string | undefined;
  /** How its replies should sound. */
  voice?: string | undefined;
  /** The language that its support team reads. Absent: that of its articles. */
  language?: string | undefined;
}

/** Everything that a desk gives its agents to work with. */
export interface Team {
  company: Company;
  triage: ModelChoice;
  checker: ModelChoice;
  composer: ModelChoice;
  /** What a specialist starts on when the ticket is a how-to question, with no account or money in it. */
  howTo: ModelChoice;
  /** Whether triage makes no call when search alone is sure of the routing. */
  skipsTriage: boolean;
  /** The email domains of the company that runs the desk. */
  ownDomains: string[];
  specialists: Specialist[];
  generalist: Specialist;
  reviewer: Reviewer;
  library: Library;
  /** Absent when search by meaning is switched off, or the command searches nothing. */
  meaning: Meaning | undefined;
  /** The articles as they are on disk now. The same library until a file changes. */
  reloadLibrary(): Promise<{ library: Library; warnings: string[] }>;
  connectors: Connectors;
  prices: Prices;
  timeZone: TimeZone;
  maxCredit: DeskRules["maxCredit"];
  /** The time as agents and sample records see it. It stands still while `eval` records or replays. */
  now(): Date;
}

/** One agent with all that the specialists have between them, and nothing added. */
export function generalistOf(specialists: readonly Specialist[], fallback: ModelChoice): Specialist {
  const [first = fallback] = specialists;
  const { model, effort } = specialists.every((one) => one.model === first.model) ? first : fallback;
  return {
    name: GENERALIST,
    scope: specialists.map(({ scope }) => scope).join(" "),
    prompt: [
      "You handle every kind of question yourself. Follow the guidance for each kind that the ticket holds.",
      ...specialists.map(
        ({ name, scope, prompt }) => `### Guidance for ${name} questions\nThese cover: ${scope}\n\n${prompt}`,
      ),
    ].join("\n\n"),
    kbs: [...new Set(specialists.flatMap(({ kbs }) => kbs))],
    tools: [...new Set(specialists.flatMap(({ tools }) => tools))],
    mcpTools: [...new Set(specialists.flatMap(({ mcpTools }) => mcpTools))],
    mayAskPeople: specialists.some(({ mayAskPeople }) => mayAskPeople),
    capabilities: [],
    handlesMoney: specialists.some(({ handlesMoney }) => handlesMoney),
    hasOwnModel: false,
    turns: specialists.reduce((total, { turns }) => total + turns, 0),
    model,
    effort,
  };
}

export function maxArticles({ kbs }: Specialist): number {
  return MAX_ARTICLES_PER_SPECIALIST * kbs.length;
}

/** Each role that calls a model, by the name that its settings or its file give it. */
export function modelUsers(team: Team): (ModelChoice & { name: string })[] {
  const roles = (["triage", "reviewer", "howTo", "checker", "composer"] as const).map((name) => ({
    ...team[name],
    name,
  }));
  return [...team.specialists, ...roles];
}

export function rulesOfDesk({ library: { policies }, maxCredit, timeZone, now }: Team): DeskRules {
  return { policies, maxCredit, timeZone, now: now() };
}
