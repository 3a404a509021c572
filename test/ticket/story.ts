import { isDeepStrictEqual } from "node:util";
import { BILLING_ACTION_TYPES, type Controls } from "../../src/ticket/actions/index.ts";
import { Limits } from "../../src/ticket/budget/index.ts";
import type { Command, OpenTicket } from "../../src/ticket/commands.ts";
import { decide } from "../../src/ticket/decide.ts";
import { tombstoneOf } from "../../src/ticket/erase.ts";
import { Deadlines } from "../../src/ticket/escalations/index.ts";
import type { Decided, Recorded } from "../../src/ticket/events.ts";
import { replay } from "../../src/ticket/evolve.ts";
import type { Fact, Report } from "../../src/ticket/facts/index.ts";
import type { ReplyKind, SlackSource } from "../../src/ticket/intake/index.ts";
import { hasUnreadReply, isUnfinished } from "../../src/ticket/lookups.ts";
import { Policy, taskFor } from "../../src/ticket/plans/index.ts";
import type { Run, RunOutcome } from "../../src/ticket/runs/index.ts";
import type { Ticket } from "../../src/ticket/state.ts";
import { EVENT_VERSION, readEvents } from "../../src/ticket/upcast/index.ts";

export type Given = Partial<Omit<OpenTicket, "type" | "limits">> & { limits?: Partial<Limits> };

export function opening(changes: Given = {}): Omit<OpenTicket, "type"> {
  return {
    text: "Help",
    name: null,
    source: { kind: "command" },
    destinations: [],
    mayAct: false,
    performs: BILLING_ACTION_TYPES,
    author: null,
    mode: "team",
    team: ["billing", "tech"],
    deadlines: Deadlines.parse({}),
    engine: "rules",
    sampleRecords: false,
    policy: Policy.parse({ review: "none" }),
    ...changes,
    limits: Limits.parse(changes.limits ?? {}),
  };
}

/** What the bot gives a ticket that is posted in Slack. */
export function inSlack(
  { channel = "C1", ts = "1.0", ...rest }: Partial<SlackSource> = {},
  escalationsChannel?: string,
): Given {
  const copies = escalationsChannel ? [{ kind: "escalations", channel: escalationsChannel } as const] : [];
  return {
    source: { kind: "slack", channel, ts, ...rest },
    destinations: [{ kind: "thread", channel, ts }, ...copies],
    mayAct: true,
  };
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

/** Every story goes through storage and back, which shows that the schemas lose nothing. */
function throughStorage(events: readonly Decided[], at: string): Recorded[] {
  const stored: object[] = JSON.parse(JSON.stringify(events));
  const read = readEvents(stored.map((event) => ({ version: EVENT_VERSION, at, event })));
  const written = stored.map((event) => ({ ...event, at }));
  if (!isDeepStrictEqual(read, written)) throw new Error("An event was stored with a loss.");
  return read;
}

/** A ticket in memory, with a clock that the test moves. */
export function story(changes?: Parameters<typeof opening>[0]) {
  const journal: Recorded[] = [];
  let now = new Date("2026-06-01T09:00:00Z");
  let state: Ticket | undefined;
  const ticket = () => state as Ticket;

  function when(command: Command) {
    const events = decide(state, command, now);
    const read = throughStorage(events, now.toISOString());
    journal.push(...read);
    state = replay(read, state);
    return events;
  }

  function claim(agent: string) {
    const isTheirs = (run: Run) => (run.kind === "read" ? run.task.id : run.agent) === agent;
    const runId = ticket().runs.find((run) => isTheirs(run) && isUnfinished(run))?.id ?? "no such run";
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
    /** Posts a reply and has it read, and gives what followed from that. */
    reply(text: string, kind: ReplyKind = "detail", ts = `${journal.length}.5`) {
      const received = when({ type: "AddFollowUp", ts, user: "U1", text });
      if (!hasUnreadReply(ticket())) return received;
      const outcome: RunOutcome = { kind: "read", replies: [{ ts, kind, isHarmless: kind === "remark" }] };
      return when({ type: "FinishRun", ...claim("replies"), outcome });
    },
    erase() {
      journal.splice(0, journal.length, ...tombstoneOf(ticket(), journal, [], now));
      state = replay(journal);
    },
    wait(seconds: number) {
      now = new Date(now.getTime() + seconds * 1_000);
    },
  };
}

/** Makes that person an approver with no limit. */
export function approvingAnything(userId: string): Controls {
  return { approvers: new Map([[userId, [{ upTo: null }]]]), selfApproval: "alone", history: [] };
}

export const REFUND = {
  type: "refund",
  target: "INV-1",
  amount: { minor: 1, currency: "usd" },
  chargedAt: "2026-06-01",
  basis: "",
} as const;
