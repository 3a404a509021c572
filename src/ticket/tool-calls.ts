import type { Draft } from "./draft.ts";
import { type EscalationOf, escalationsOfKind } from "./escalation.ts";
import type { StepResult } from "./events.ts";
import { handover } from "./needs.ts";
import type { Run } from "./runs.ts";
import type { Ticket } from "./state.ts";
import { capitalised } from "./words.ts";

/** Longer than any connector's timeout, so a call with no result by then has lost its worker. */
const GIVE_UP_MS = 300_000;

/** A call to another system that needs approval. `arguments` is the JSON that is shown, and that is sent. */
export interface ToolCall {
  tool: string;
  arguments: string;
}

/** Journalled before the call leaves, so that nothing can send it again. */
export interface Sending {
  runId: string;
  attempt: number;
  at: string;
  result: StepResult | null;
}

export type CallApproval = EscalationOf<"approval"> & { call: ToolCall };

export function callApprovals(ticket: Ticket): CallApproval[] {
  return escalationsOfKind(ticket, "approval").filter((one): one is CallApproval => one.call !== undefined);
}

function approvalsOf(ticket: Ticket, { tool, arguments: json }: ToolCall): CallApproval[] {
  return callApprovals(ticket).filter(({ call }) => call.tool === tool && call.arguments === json);
}

/**
 * The approval that speaks for this call, or nothing when it has to be put. It is found by what the call is, and not by
 * who asks, so a task that is done again gets the earlier result instead of a second call.
 */
export function standingApproval(ticket: Ticket, run: Run, call: ToolCall): CallApproval | undefined {
  return approvalsOf(ticket, call).findLast(({ id, status, revision, sent, decided }) => {
    if (status === "open" || (sent && sent.result?.status !== "failed")) return true;
    if (decided && revision === ticket.revision) return true;
    const turnedDown = status === "expired" || decided?.decision.type === "reject" || sent !== undefined;
    return turnedDown && run.waits.some(({ escalationId }) => escalationId === id);
  });
}

/** Gives the id of the approval that the run is to wait on. */
export function putCall(draft: Draft, run: Run, call: ToolCall): string {
  const { ticket } = draft;
  const standing = standingApproval(ticket, run, call);
  if (standing) return standing.id;

  const last = approvalsOf(ticket, call).at(-1);
  return draft.escalate({
    kind: "approval",
    cause: "approval",
    reason: `${capitalised(run.agent)} asks to call ${call.tool}.`,
    call,
    actions: [],
    facts: [],
    runIds: [run.id],
    customerId: ticket.customer?.status === "found" ? ticket.customer.customer.id : "",
    ...(last?.status === "withdrawn" && { firstPutAt: last.firstPutAt ?? last.openedAt }),
  });
}

/** Lets one attempt of one run send an approved call. A later attempt that finds no result cannot know what happened. */
export function startCall(draft: Draft, run: Run, call: ToolCall): void {
  const approval = standingApproval(draft.ticket, run, call);
  if (!draft.ticket.slack || approval?.decided?.decision.type !== "approve") return;

  const { id: escalationId, sent } = approval;
  if (!sent) draft.add({ type: "ToolCallStarted", escalationId, runId: run.id, attempt: run.attempt });
  else if (sent.runId === run.id && sent.attempt < run.attempt) abandonCall(draft, escalationId);
}

/** Heard even from a run that has been withdrawn, because the call happened all the same. */
export function endCall(draft: Draft, escalationId: string, result: StepResult): void {
  const approval = callApprovals(draft.ticket).find(({ id }) => id === escalationId);
  if (approval?.sent?.result !== null) return;

  draft.add({ type: "ToolCallEnded", escalationId, result });
  if (result.status !== "unknown") return;
  const advice = "Backline will not send it again. Look in that system, then resolve the ticket.";
  draft.escalate(
    handover("action_unknown", `The call to ${approval.call.tool} may have run. ${result.reason} ${advice}`),
  );
}

function abandonCall(draft: Draft, escalationId: string): void {
  endCall(draft, escalationId, { status: "unknown", reason: "Its worker stopped before the result was recorded." });
}

/** For a call whose worker died and whose run never came back to it. */
export function callDeadlines(ticket: Ticket): { escalationId: string; at: number }[] {
  return callApprovals(ticket).flatMap(({ id, sent }) =>
    sent?.result === null ? [{ escalationId: id, at: Date.parse(sent.at) + GIVE_UP_MS }] : [],
  );
}

export function abandonOverdueCalls(draft: Draft): void {
  for (const { escalationId, at } of callDeadlines(draft.ticket)) {
    if (at <= draft.now.getTime()) abandonCall(draft, escalationId);
  }
}
