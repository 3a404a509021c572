import type { Draft } from "./draft.ts";
import { escalationsOfKind, findEscalation } from "./escalation.ts";
import type { Question } from "./events.ts";
import { awaitedBy } from "./requests.ts";
import { childrenOf, isPending, type Run } from "./runs.ts";

/** Two specialists with the same question share one message, and one answer. */
export function park(draft: Draft, { id: runId, agent }: Run, questions: readonly Question[]): void {
  const waits = questions.map(({ callId, question: reason, choices }) => {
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
  for (const run of ticket.runs.filter(({ status }) => status === "parked")) {
    const onPeople = run.waits.some(({ escalationId }) => findEscalation(ticket, escalationId)?.status === "open");
    const onAgents = childrenOf(ticket, run).some(isPending) || awaitedBy(ticket, run).length > 0;
    if (!onPeople && !onAgents) draft.add({ type: "RunResumed", runId: run.id });
  }
}
