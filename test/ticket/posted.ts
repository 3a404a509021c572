import { expect } from "vitest";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import type { ApproverEntry } from "../../src/slack/approvers.ts";
import type { Values } from "../../src/slack/draw/form.ts";
import { decisionForm, FORMS } from "../../src/slack/draw/forms.ts";
import type { Action, PastAction, RemedyEnding, SelfApproval, StepResult } from "../../src/ticket/actions/index.ts";
import type { Command } from "../../src/ticket/commands.ts";
import { type Decision, rulesOf } from "../../src/ticket/escalations/index.ts";
import type { Fact } from "../../src/ticket/facts/index.ts";
import { type CustomerMatch, DELETED, type FollowUp, type ReplyKind } from "../../src/ticket/intake/index.ts";
import { hasUnreadReply, isActive, openEscalations } from "../../src/ticket/lookups.ts";
import { questionsFor } from "../../src/ticket/peer-questions/index.ts";
import { type Plan, Policy, REVIEWER, type Task, taskFor } from "../../src/ticket/plans/index.ts";
import type { ReplyMeaning } from "../../src/ticket/replies/index.ts";
import { type RunResult, runnable } from "../../src/ticket/runs/index.ts";
import { progressOf, viewOf } from "../../src/ticket/views/index.ts";
import { screenOf } from "./screen.ts";
import { type Given, inSlack, story } from "./story.ts";

/** The agent posts the ticket and approves nothing. The lead approves up to $500, and finance any amount. */
export const AGENT = "U0AGENT";
export const LEAD = "U0LEAD";
export const FINANCE = "U0FINANCE";

const APPROVERS: ApproverEntry[] = [
  { users: [LEAD], upTo: { usd: 500 } },
  { users: [FINANCE], upTo: null },
];

export const ACME = { status: "found", customer: { id: "cus_1", name: "Acme" } } as const;
export const DONE: StepResult = { status: "succeeded", receipt: "re_1" };

export type Desk = Omit<Given, "policy"> & {
  policy?: Partial<Policy>;
  approvers?: ApproverEntry[];
  selfApproval?: SelfApproval;
  /** What has been decided for the account on its other tickets. */
  history?: PastAction[];
};
export type Posted = ReturnType<typeof posted>;

export function task(agent: string, { id = agent, after = [] as string[] } = {}): Task {
  return taskFor(agent, `A task for ${agent}`, { id, dependsOn: after });
}

export function reviewOf(...ids: string[]): Task {
  return taskFor(REVIEWER, "", { dependsOn: ids, reviewOf: ids });
}

/**
 * A ticket that was posted in Slack, and all that people, agents, jobs and the clock can do to it. An agent is named by
 * its task's id or its specialist.
 */
export function posted({ policy, approvers = APPROVERS, selfApproval = "alone", history = [], ...given }: Desk = {}) {
  const told = story({
    ...inSlack({ channel: "C0SUPPORT", ts: "1.000001" }, "C0ESCALATE"),
    text: "They were charged twice, and their export is empty.",
    author: AGENT,
    policy: Policy.parse({ review: "none", ...policy }),
    ...given,
  });
  const { ticket: state, journal, wait, erase } = told;
  const { refresh, rendering, ...shown } = screenOf(told, { approvers, selfApproval }, history);
  const open = () => openEscalations(state());
  const tiersOf = (user: string) => approvers.filter(({ users }) => users.includes(user));
  const everyone = approvers.flatMap(({ users }) => users);
  const controls = { approvers: new Map(everyone.map((user) => [user, tiersOf(user)])), selfApproval, history };
  let serial = 1;

  function when(command: Command) {
    const events = told.when(command);
    refresh();
    return events;
  }

  function activeRun(who: string) {
    const active = state().runs.filter(isActive);
    const run = active.find(({ task }) => task.id === who) ?? active.find(({ agent }) => agent === who);
    return run ?? expect.unreachable(`${who} has nothing to do.`);
  }

  /** Claims that agent's run, unless it is running already. */
  function start(who: string) {
    const { id: runId, status } = activeRun(who);
    if (status === "queued") when({ type: "ClaimRun", runId });
    return { runId, attempt: activeRun(who).attempt };
  }

  const finish = (who: string, outcome: RunResult) => when({ type: "FinishRun", ...start(who), outcome });

  /** The newest escalation that has that button, or had it. */
  function offering(type: Decision["type"], showing = "") {
    const offers = state().escalations.filter(
      (one) => rulesOf(one).decisions.includes(type) && one.reason.includes(showing),
    );
    return offers.findLast(({ status }) => status === "open") ?? offers.at(-1) ?? expect.unreachable(`No ${type}.`);
  }

  /** Gives why the decision was not taken, or nothing when it was. */
  function decide(
    user: string,
    decision: Decision,
    escalationId = offering(decision.type).id,
    seen = state().position,
  ) {
    const events = when({ type: "Decide", escalationId, by: { id: user, name: user }, controls, decision, seen });
    if (events.some(({ type }) => type === "EscalationDecided")) return undefined;
    return events.find((event) => event.type === "DecisionRefused")?.reason ?? "too late";
  }

  /** Opens a form, which can be sent later. `showing` tells one question from another. */
  function form(user: string, type: Decision["type"], showing?: string) {
    const opened = { ticket: state(), escalation: offering(type, showing), isApprover: everyone.includes(user) };
    return {
      text: renderMessage(decisionForm(rendering(), type, opened) as never),
      submit(values: Values = {}) {
        const read = FORMS[type].read(values, opened);
        return "errors" in read
          ? Object.values(read.errors).join(" ")
          : decide(user, read, opened.escalation.id, opened.ticket.position);
      },
    };
  }

  /** Claims the latest remedy as its job does, and gives what that attempt can record. */
  function remedyJob() {
    const { escalationId } = state().remedies.at(-1) ?? expect.unreachable("Nothing was approved.");
    when({ type: "ClaimRemedy", escalationId });
    const own = { escalationId, attempt: state().remedies.at(-1)?.attempt ?? 0 };
    return {
      starts: (step: number) => when({ type: "StartAction", ...own, step }),
      records: (step: number, result: StepResult) => when({ type: "EndAction", ...own, step, result }),
      ends: (ending: RemedyEnding, earlierTicket?: string) =>
        when({ type: "EndRemedy", ...own, ending, earlierTicket }),
    };
  }

  refresh();
  return {
    state,
    journal,
    when,
    erase,
    ...shown,
    rendering,
    controls,
    open,
    view: () => viewOf("BL-1", state(), []),
    statuses: () => Object.fromEntries(progressOf(state()).map(({ id, status }) => [id, status])),
    /** The ids of the tasks that a worker could take now. */
    atWork: () => runnable(state()).map(({ task }) => task.id),

    // People.
    decide,
    form,
    approve: (user = LEAD) => decide(user, { type: "approve", amounts: {} }),
    propose: (user: string, action: Action, reason = "They asked.") =>
      when({
        type: "Propose",
        by: { id: user, name: user },
        customerId: "cus_1",
        action,
        reason,
        facts: [],
        background: [],
      }),
    /** Posts a reply, and has it read as that kind. With `null` it stays unread. */
    reply(text: string, kind: ReplyKind | null = "detail", meaning: Partial<ReplyMeaning & FollowUp> = {}) {
      const ts = `${++serial}.0`;
      const { user = AGENT, mentionsBot, under, ...rest } = meaning;
      function read(as = kind) {
        const isHarmless = as !== "detail" && as !== "instruction";
        if (as && hasUnreadReply(state()))
          finish("replies", { kind: "read", replies: [{ ts, kind: as, isHarmless, ...rest }] });
      }
      function edit(edited: string) {
        when({ type: "ChangeFollowUp", ts, user, text: edited });
        read();
      }
      when({ type: "AddFollowUp", ts, user, text, mentionsBot, under });
      read();
      return { ts, read, edit, remove: () => edit("") };
    },
    edit: (text: string, { byApp = false } = {}) => when({ type: "EditTicket", text, byApp }),
    deletePost: () => when({ type: "CancelTicket", reason: DELETED }),

    // Agents.
    start,
    finish,
    triage(tasks: (Task | string)[], { customer = ACME, ...rest }: Partial<Plan> & { customer?: CustomerMatch } = {}) {
      const all = tasks.map((one) => (typeof one === "string" ? task(one) : one));
      return finish("triage", { kind: "planned", plan: { tasks: all, dropped: [], unowned: null, ...rest }, customer });
    },
    /** Ends the agent's turn to wait for its children and peers, and for a person's answer to each question. */
    parks(who: string, ...asked: (string | { question: string; choices: string[] })[]) {
      const questions = asked.map((one) => ({
        callId: `call-${++serial}`,
        ...(typeof one === "string" ? { question: one, choices: [] } : one),
      }));
      return finish(who, { kind: "asked", questions });
    },
    delegates: (who: string, agent: string) =>
      when({ type: "Delegate", ...start(who), callId: `call-${++serial}`, agent, prompt: "Look" }),
    asksAgent: (who: string, to: string, waitSeconds: number | null = null) =>
      when({ type: "AskAgent", ...start(who), callId: `call-${++serial}`, to, topic: "", payload: "?", waitSeconds }),
    answersAgent(who: string, ...facts: Fact[]) {
      const { id: requestId } = questionsFor(state(), activeRun(who))[0] ?? expect.unreachable("Nobody has asked.");
      return when({ type: "AnswerAgent", ...start(who), requestId, facts });
    },

    // Jobs and the clock.
    remedyJob,
    carryOut(...results: StepResult[]) {
      const job = remedyJob();
      for (const [step, result] of results.entries()) {
        job.starts(step);
        job.records(step, result);
      }
    },
    hoursPass(hours: number, { swept = true } = {}) {
      wait(hours * 3_600);
      if (swept) when({ type: "Tick" });
    },
  };
}
