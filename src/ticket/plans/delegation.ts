import { counted } from "../../common/words.ts";
import { admitDelegations, delegationsThisRound } from "../budget/index.ts";
import type { Changes } from "../changes.ts";
import type { Delegate } from "../commands.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import { lineageOf } from "./graph.ts";
import { taskFor } from "./plan.ts";
import { planFault } from "./plan-faults.ts";

/** A planned task is at depth 1. */
function hasDepthLeft(ticket: Ticket, run: Run): boolean {
  return run.kind === "task" && lineageOf(ticket, run).length < ticket.limits.depth;
}

/** Whether a call to `delegate` could succeed, and so whether the tool is worth its tokens. */
export function couldDelegate(ticket: Ticket, run: Run): boolean {
  const budgetLeft = delegationsThisRound(ticket) < ticket.limits.delegations;
  return ticket.mode !== "single" && ticket.team.length > 1 && hasDepthLeft(ticket, run) && budgetLeft;
}

export function childFor({ runs }: Ticket, runId: string, callId: string): Run | undefined {
  return runs.find(({ parent }) => parent?.runId === runId && parent.callId === callId);
}

/** A one-task plan from inside a run. The same call made twice starts one child. */
export function delegateFrom(changes: Changes, run: Run, { callId, agent, prompt }: Delegate): void {
  const { ticket } = changes;
  if (childFor(ticket, run.id, callId) || run.refusals.some((refusal) => refusal.callId === callId)) return;
  const refuse = (reason: string): void => changes.add({ type: "DelegationRefused", runId: run.id, callId, reason });

  const task = taskFor(agent, prompt, {
    id: `${agent}-${ticket.runs.length + (ticket.denied?.tasks.length ?? 0) + 1}`,
    alongside: true,
  });
  const fault = hasDepthLeft(ticket, run)
    ? planFault({ tasks: [task] }, ticket)
    : `Work is handed on to a depth of ${ticket.limits.depth} at most.`;
  const admission = admitDelegations(ticket, 1);
  if (fault) {
    refuse(fault);
  } else if (admission.admitted) {
    changes.queue({ kind: "task", task, parent: { runId: run.id, callId } });
  } else {
    const spent = `The ticket has used its ${counted(ticket.limits.delegations, "delegation")}.`;
    refuse(admission.reason === "budget_spent" ? spent : "The last delegations found nothing new.");
    changes.add({ type: "DelegationDenied", tasks: [...(ticket.denied?.tasks ?? []), task], reason: admission.reason });
  }
}
