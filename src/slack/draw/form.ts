import type { InputBlock } from "@slack/types";
import type { Decision, Escalation } from "../../ticket/escalations/index.ts";
import type { Ticket } from "../../ticket/state.ts";

/** A reason is shown whole, so it must fit a block. */
export const REASON_LENGTH = 2_000;

export interface OpenDecision {
  ticket: Ticket;
  escalation: Escalation;
  isApprover: boolean;
}

/** By input name: what was typed, or the index of what was chosen. Absent when left empty. */
export type Values = Record<string, string | undefined>;

type Reading = Decision | { errors: Record<string, string> };

export interface Form {
  verb: string;
  inputs(open: OpenDecision): InputBlock[];
  /** Something to know before submitting. */
  note?(open: OpenDecision): string | undefined;
  read(values: Values, open: OpenDecision): Reading;
}
