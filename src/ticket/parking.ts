import { confirmationExpired, confirmationFor } from "./confirmation.ts";
import type { Draft } from "./draft.ts";
import { escalationsOfKind, findEscalation } from "./escalation.ts";
import type { CallRequest, Question } from "./events.ts";
import { awaitedBy } from "./requests.ts";
import { childrenOf, isPending, isUnfinished, type Run } from "./runs.ts";
import { putCall } from "./tool-calls.ts";

/** Two specialists with the same question share one message, and one answer. */
export function park(draft: Draft, run: Run, questions: readonly (Question | CallRequest)[]): void {
  const { id: runId, agent } = run;
  // A call may move money, so a guessed account is confirmed first. The run then asks for the call again.
  const confirmation = confirmationExpired(draft.ticket) ? undefined : confirmationFor(draft.ticket, run);
  const waits = questions.map((wanted) => {
    const asking =
      "call" in wanted && confirmation
        ? { callId: wanted.callId, question: confirmation.reason, choices: confirmation.choices }
        : wanted;
    if ("call" in asking) return { callId: asking.callId, escalationId: putCall(draft, run, asking.call) };

    const { callId, question: reason, choices } = asking;
    const same = escalationsOfKind(draft.ticket, "question").find((asked) => {
      const stands =
        asked.status === "open" || (asked.status === "decided" && asked.revision === draft.ticket.revision);
      return stands && asked.reason === reason && JSON.stringify(asked.choices) === JSON.stringify(choices);
    });
    const escalationId =
      same?.id ?? draft.escalate({ kind: "question", cause: "question", reason, choices, agent, runId });
    return { callId, escalationId };
  });
  draft.add({ type: "RunParked", runId, waits });
}

/** A run resumes when it has nothing left to wait for: no person, no child and no peer. */
export function resumeParked(draft: Draft): void {
  const { ticket } = draft;
  const triaging = ticket.runs.some((run) => run.kind === "triage" && isUnfinished(run));
  for (const run of ticket.runs.filter(({ status }) => status === "parked")) {
    const asked = run.waits.map(({ escalationId }) => findEscalation(ticket, escalationId));
    const onPeople = asked.some((escalation) => escalation?.status === "open");
    // A call is neither made nor put again until triage has said whether its task outlives a change to the ticket.
    const onTriage = triaging && asked.some((escalation) => escalation?.kind === "approval");
    const onAgents = childrenOf(ticket, run).some(isPending) || awaitedBy(ticket, run).length > 0;
    if (!onPeople && !onTriage && !onAgents) draft.add({ type: "RunResumed", runId: run.id });
  }
}
