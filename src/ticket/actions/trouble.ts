import type { Handover } from "../escalations/index.ts";
import type { Ticket } from "../state.ts";
import { describeAction } from "./action.ts";
import { isAwaitedByRun } from "./approvals.ts";
import type { Remedy, Step } from "./fold.ts";

type Trouble = Pick<Handover, "cause" | "reason">;

/** What a person must be told about a remedy that has ended, if anything. */
export function troubleWith({ ending, steps }: Remedy, ticket: Ticket, earlierTicket?: string): Trouble | undefined {
  switch (ending) {
    case null:
    case "withdrawn":
      return undefined;
    case "lapsed":
      return { cause: "lapsed", reason: "The account changed after this was proposed, so nothing was done." };
    case "old_charge": {
      const reason = `The charge is now older than ${ticket.limits.refundDays} days, so nothing was done. Propose it again for an approver with no limit.`;
      return { cause: "lapsed", reason };
    }
    case "over_limit": {
      const reason =
        "With what its approver has since approved for this customer, this is past their limit, so nothing was done.";
      return { cause: "lapsed", reason };
    }
    case "unread":
      return { cause: "lapsed", reason: "Slack would not let Backline read the thread first, so nothing was done." };
    case "blocked": {
      const reason = `An action on this account in ${earlierTicket} has an unknown result, so nothing was done. Resolve that ticket, then propose this again.`;
      return { cause: "lapsed", reason };
    }
    case "repeated": {
      const reason = `This was already approved on ${earlierTicket}, and left with a person. See that it is done once only.`;
      return { cause: "lapsed", reason };
    }
    case "by_hand": {
      const why = ticket.performs.length === 0 ? "can only read your billing" : "cannot do this in your billing";
      const all = steps.map(({ action }) => describeAction(action)).join("; ");
      return { cause: "by_hand", reason: `Approved, but Backline ${why}. Please do it there: ${all}.` };
    }
    case "finished":
      return isAwaitedByRun(steps.map(({ action }) => action)) ? unknownCall(steps) : unfinishedSteps(steps);
  }
}

/** A call that failed needs nobody: the run that asked for it reads the failure, and goes on. */
function unknownCall([step]: readonly Step[]): Trouble | undefined {
  if (step?.result?.status !== "unknown") return undefined;
  const advice = "Backline will not send it again. Look in that system, then resolve the ticket.";
  const reason = `The call to ${step.action.target} may have run. ${step.result.reason} ${advice}`;
  return { cause: "action_unknown", reason };
}

function unfinishedSteps(steps: readonly Step[]): Trouble | undefined {
  if (steps.every(({ result }) => result?.status === "succeeded")) return undefined;

  const lines = steps.map(({ action, result }) => {
    const what = describeAction(action);
    if (!result) return `Not tried: ${what}.`;
    if ("receipt" in result) return `Done: ${what}.`;
    return result.status === "failed"
      ? `Failed: ${what} (${result.reason}).`
      : `Unknown: ${what} (${result.reason}). Look there before trying again.`;
  });
  const unknown = steps.some(({ result }) => result?.status === "unknown");
  return { cause: unknown ? "action_unknown" : "action_failed", reason: lines.join(" ") };
}
