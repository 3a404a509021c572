import { z } from "zod";
import type { Connectors } from "../connectors/records.ts";
import type { Library } from "../knowledge/library.ts";
import type { Tool } from "../tools/tool.ts";
import type { Prices } from "./prices.ts";

/** `none` is for models that have no effort parameter. */
export const Effort = z.enum(["none", "low", "medium", "high", "xhigh", "max"]);
export type Effort = z.infer<typeof Effort>;

export interface ModelChoice {
  model: string;
  effort: Effort;
}

export interface Specialist extends ModelChoice {
  name: string;
  /** What triage reads to decide who gets a task. */
  scope: string;
  prompt: string;
  kb: string;
  /** Those that its file lists and the desk has a connector for. */
  tools: Tool[];
  mayAskPeople: boolean;
  turns: number;
}

/** Everything that a desk gives its agents to work with. */
export interface Team {
  triage: ModelChoice;
  specialists: Specialist[];
  library: Library;
  connectors: Connectors;
  prices: Prices;
}
