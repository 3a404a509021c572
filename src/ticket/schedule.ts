import { admitDelegations } from "./budget.ts";
import { blocker, delegationDenied, doubts, nobodyOwnsIt, outsideScope, unusablePlan } from "./escalation.ts";
import type { Escalation, Event } from "./events.ts";
import { type Plan, planFault, type Task } from "./plan.ts";
import { delegations, isUnfinished, type Run, reportsOf, specialistsOf, type Ticket } from "./state.ts";

/** What follows once a run has finished: wait, delegate, escalate or answer. */
export function nextStep(ticket: Ticket, now: Date): Event[] {
  if (ticket.runs.some(isUnfinished)) return [];

  const blocked = blocker(ticket);
  if (blocked) return [escalate(blocked)];

  const latest = ticket.runs.at(-1)?.outcome;
  if (latest?.kind === "planned") return startPlan(ticket, latest.plan);

  const declined = declinedRuns(ticket);
  const untried = ticket.team.find((name) => !specialistsOf(ticket).includes(name));
  const [first] = declined;
  if (first && untried) return delegate(ticket, [{ agent: untried, prompt: first.prompt }], first.id);

  const reasons = [...doubts(ticket, now), ...(first ? [outsideScope(whoDeclined(ticket))] : [])];
  const [main] = reasons;
  if (!main) return [{ type: "TicketAnswered" }];
  return [escalate({ ...main, reason: [...new Set(reasons.map(({ reason }) => reason))].join(" ") })];
}

export function escalate(escalation: Escalation): Event {
  return { type: "EscalationOpened", ...escalation };
}

export function queueRuns(earlierRuns: number, tasks: readonly Task[], replaces: string | null): Event[] {
  return tasks.map(({ agent, prompt }, index) => {
    return { type: "RunQueued", runId: `run-${earlierRuns + index + 1}`, agent, prompt, replaces };
  });
}

function startPlan(ticket: Ticket, plan: Plan): Event[] {
  const fault = planFault(plan, ticket.team);
  if (fault) return [escalate(unusablePlan(fault))];
  if (plan.tasks.length === 0) return [escalate(nobodyOwnsIt(ticket))];
  return delegate(ticket, plan.tasks, null);
}

function delegate(ticket: Ticket, tasks: readonly Task[], replaces: string | null): Event[] {
  const admission = admitDelegations(ticket, tasks.length);
  if (admission.admitted) return queueRuns(ticket.runs.length, tasks, replaces);

  return [
    { type: "DelegationDenied", agents: tasks.map(({ agent }) => agent), reason: admission.reason },
    escalate(delegationDenied(ticket, admission.reason)),
  ];
}

function outOfScopeRuns(ticket: Ticket): Run[] {
  return reportsOf(ticket).flatMap(({ run, report }) => (report.verdict === "out_of_scope" ? [run] : []));
}

/** Runs whose task was outside their scope, and which nobody has taken over. */
function declinedRuns(ticket: Ticket): Run[] {
  return outOfScopeRuns(ticket).filter(({ id }) => !delegations(ticket).some(({ replaces }) => replaces === id));
}

function whoDeclined(ticket: Ticket): string[] {
  return [...new Set(outOfScopeRuns(ticket).map(({ agent }) => agent))];
}
