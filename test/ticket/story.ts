import type { Command } from "../../src/ticket/commands.ts";
import { Deadlines } from "../../src/ticket/deadlines.ts";
import { decide } from "../../src/ticket/decide.ts";
import type { Opening, Recorded, RunOutcome } from "../../src/ticket/events.ts";
import { replay } from "../../src/ticket/evolve.ts";
import { Limits } from "../../src/ticket/limits.ts";
import { Policy, taskFor } from "../../src/ticket/plan.ts";
import type { Fact, Report } from "../../src/ticket/report.ts";
import { isUnfinished } from "../../src/ticket/runs.ts";
import type { Ticket } from "../../src/ticket/state.ts";

export function opening(changes: Partial<Omit<Opening, "limits">> & { limits?: Partial<Limits> } = {}): Opening {
  const usual = {
    text: "Help",
    name: null,
    slack: null,
    author: null,
    mode: "team",
    shadowOf: null,
    escalationsChannel: null,
    deadlines: Deadlines.parse({}),
    engine: "rules",
    sampleRecords: false,
    canAct: true,
    policy: Policy.parse({ review: "none" }),
  } as const;
  return { ...usual, team: ["billing", "tech"], ...changes, limits: Limits.parse(changes.limits ?? {}) };
}

export function fact(key: string, value = "true"): Fact {
  return { key, value, source: key, title: key };
}

export function planned(...agents: string[]): RunOutcome {
  const tasks = agents.map((agent) => taskFor(agent, `A task for ${agent}`));
  return {
    kind: "planned",
    plan: { tasks, dropped: [], unowned: null },
    customer: { status: "found", customer: { id: "cus_1", name: "Acme" } },
  };
}

export function reported(facts: Fact[], changes: Partial<Report> = {}): RunOutcome {
  const words = { recommendation: "Do this.", reply: "Do this.", notChecked: [] };
  return {
    kind: "reported",
    report: { verdict: "answered", confidence: "high", engine: "rules", actions: [], facts, ...words, ...changes },
  };
}

export const automatic: RunOutcome = { kind: "no_request", what: "automatic" };

export const declined = reported([], { verdict: "out_of_scope" });

/** A ticket in memory, with a clock that the test moves. */
export function story(changes?: Parameters<typeof opening>[0]) {
  const journal: Recorded[] = [];
  let now = new Date("2026-06-01T09:00:00Z");
  const ticket = () => replay(journal) as Ticket;

  function when(command: Command) {
    const events = decide(replay(journal), command, now);
    journal.push(...events.map((event) => ({ ...event, at: now.toISOString() })));
    return events;
  }

  function claim(agent: string) {
    const runId = ticket().runs.find((run) => run.agent === agent && isUnfinished(run))?.id ?? "no such run";
    when({ type: "ClaimRun", runId });
    return { runId, attempt: ticket().runs.find(({ id }) => id === runId)?.attempt ?? 0 };
  }

  when({ type: "OpenTicket", ...opening(changes) });
  return {
    journal,
    ticket,
    when,
    claim,
    /** Claims and finishes that agent's run, and gives what followed from it. */
    finish: (agent: string, outcome: RunOutcome) =>
      when({ type: "FinishRun", ...claim(agent), outcome }).filter(({ type }) => !/RunFinished|Customer/.test(type)),
    wait(seconds: number) {
      now = new Date(now.getTime() + seconds * 1_000);
    },
  };
}

export const REFUND = {
  type: "refund",
  target: "INV-1",
  amount: { minor: 1, currency: "usd" },
  chargedAt: "2026-06-01",
  basis: "",
} as const;
