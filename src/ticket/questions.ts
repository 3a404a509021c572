import { accountChoice } from "./customer.ts";
import type { Draft } from "./draft.ts";
import { escalationsOfKind, findEscalation } from "./escalation.ts";
import type { Question } from "./events.ts";
import { delegate, identifyCustomer } from "./schedule.ts";
import type { Run } from "./state.ts";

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
  resumeAnswered(draft);
}

/** A run resumes when the last of its questions has been answered or has expired. */
export function resumeAnswered(draft: Draft): void {
  for (const { id, status, waits } of draft.ticket.runs) {
    const waiting = waits.some(({ escalationId }) => findEscalation(draft.ticket, escalationId)?.status === "open");
    if (status === "parked" && !waiting) draft.add({ type: "RunResumed", runId: id });
  }
}

/** An answer that is exactly one of the accounts that code found settles which is the customer's. */
export function takeAnswer(draft: Draft, escalationId: string, answer: string): void {
  const { customer } = draft.ticket;
  const candidates = customer?.status === "several" ? customer.candidates : [];
  const [chosen, ambiguous] = candidates.filter((candidate) => {
    return [accountChoice(candidate), candidate.name, candidate.id].some(
      (name) => name.toLowerCase() === answer.toLowerCase(),
    );
  });

  let redo: ReturnType<typeof identifyCustomer> = [];
  if (chosen && !ambiguous) {
    const asked = ({ waits }: Run): boolean => waits.some((wait) => wait.escalationId === escalationId);
    redo = identifyCustomer(
      draft,
      { status: "found", customer: chosen },
      (run) => run.status === "parked" && asked(run),
    );
  }
  resumeAnswered(draft);
  if (redo.length > 0) draft.add({ type: "RoundStarted" });
  delegate(draft, redo);
}
