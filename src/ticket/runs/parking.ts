import { isSameData } from "../../common/same-data.ts";
import { requestAction } from "../actions/index.ts";
import type { Changes } from "../changes.ts";
import type { NewEscalation } from "../escalations/index.ts";
import { confirmationExpired, confirmationFor } from "../intake/index.ts";
import { escalationsOfKind } from "../lookups.ts";
import type { ActionRequest, Question, Run } from "./run.ts";

/** Parks a run on its questions and the actions that it asks for. */
export function park(changes: Changes, run: Run, wanted: readonly (Question | ActionRequest)[]): void {
  // An action may move money, so a guessed account is confirmed first. The run then asks for the action again.
  const confirmation = confirmationExpired(changes.ticket) ? undefined : confirmationFor(changes.ticket, run);
  function escalationFor(one: Question | ActionRequest): string {
    if ("action" in one) return confirmation ? ask(changes, confirmation) : requestAction(changes, run, one.action);
    const { question: reason, choices } = one;
    return ask(changes, { kind: "question", cause: "question", reason, choices, agent: run.agent, runId: run.id });
  }

  const waits = wanted.map((one) => ({ callId: one.callId, escalationId: escalationFor(one) }));
  changes.add({ type: "RunParked", runId: run.id, waits });
}

/** Two specialists with the same question share one message, and one answer. */
function ask(changes: Changes, question: NewEscalation & { kind: "question" }): string {
  const { ticket } = changes;
  const same = escalationsOfKind(ticket, "question").find(({ status, revision, reason, choices }) => {
    const isCurrent = status === "open" || (status === "decided" && revision === ticket.revision);
    return isCurrent && reason === question.reason && isSameData(choices, question.choices);
  });
  return same?.id ?? changes.escalate(question);
}
