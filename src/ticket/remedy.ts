import { remedyOf } from "./approval.ts";
import type { RemedyCommand } from "./commands.ts";
import type { Draft } from "./draft.ts";
import type { RemedyEnding } from "./events.ts";
import { MAX_CLAIMS } from "./limits.ts";
import { type Handover, handover } from "./needs.ts";
import { describeAction } from "./report.ts";
import { advance } from "./schedule.ts";
import type { Remedy, Ticket } from "./state.ts";

export function workOnRemedy(draft: Draft, command: RemedyCommand): void {
  const { escalationId } = command;
  const remedy = remedyOf(draft.ticket, escalationId);
  if (!remedy || remedy.ending !== null) return;
  if (command.type === "ClaimRemedy") {
    claim(draft, remedy);
    return;
  }
  if (command.attempt !== remedy.attempt) return;

  switch (command.type) {
    case "StartAction":
      draft.add({ type: "ActionStarted", escalationId, step: command.step });
      return;
    case "EndAction":
      draft.add({ type: "ActionEnded", escalationId, step: command.step, result: command.result });
      if (command.result.status !== "succeeded" || command.step === remedy.steps.length - 1)
        end(draft, remedy, "finished");
      return;
    case "EndRemedy":
      end(draft, remedy, command.ending, command.earlierTicket);
      return;
  }
}

function claim(draft: Draft, remedy: Remedy): void {
  const { escalationId, attempt, steps } = remedy;
  if (attempt < MAX_CLAIMS) {
    draft.add({ type: "RemedyClaimed", escalationId, attempt: attempt + 1 });
    return;
  }

  const step = steps.findIndex(({ result }) => result === null);
  const result = steps[step]?.started
    ? ({ status: "unknown", reason: "the billing system never confirmed it" } as const)
    : ({ status: "failed", reason: "the account was out of reach, or busy with another ticket's approval" } as const);
  draft.add({ type: "ActionEnded", escalationId, step, result });
  end(draft, remedy, "finished");
}

function end(draft: Draft, { escalationId }: Remedy, ending: RemedyEnding, earlierTicket?: string): void {
  draft.add({ type: "RemedyEnded", escalationId, ending });
  const ended = remedyOf(draft.ticket, escalationId);
  const trouble = ended && troubleWith(ended, draft.ticket, earlierTicket);
  if (trouble) draft.escalate(trouble);
  advance(draft);
}

function troubleWith({ ending, steps }: Remedy, { limits }: Ticket, earlierTicket?: string): Handover | undefined {
  const all = steps.map(({ action }) => describeAction(action)).join("; ");
  if (ending === "lapsed")
    return handover("lapsed", "The account changed after this was proposed, so nothing was done.");
  if (ending === "old_charge") {
    return handover("lapsed", `The charge is now older than ${limits.refundDays} days, so nothing was done.`);
  }
  if (ending === "repeated") {
    const reason = `This was already approved on ${earlierTicket}, and left with a person. See that it is done once only.`;
    return handover("lapsed", reason);
  }
  if (ending === "by_hand")
    return handover("by_hand", `Approved, but Backline can only read your billing. Please do it there: ${all}.`);
  if (steps.every(({ result }) => result?.status === "succeeded")) return undefined;

  const lines = steps.map(({ action, result }) => {
    const what = describeAction(action);
    if (!result) return `Not tried: ${what}.`;
    if (result.status === "succeeded") return `Done: ${what}.`;
    return result.status === "failed"
      ? `Failed: ${what} (${result.reason}).`
      : `Unknown: ${what} (${result.reason}). Look there before trying again.`;
  });
  const unknown = steps.some(({ result }) => result?.status === "unknown");
  return handover(unknown ? "action_unknown" : "action_failed", lines.join(" "));
}

/** A yes that has moved nothing yet is as stale as a question. Once begun, a remedy is finished, so as not to leave half. */
export function withdrawUnstartedRemedies(draft: Draft): void {
  for (const { escalationId, ending, steps } of draft.ticket.remedies) {
    if (ending !== null || steps.some(({ started }) => started)) continue;
    draft.add({ type: "RemedyEnded", escalationId, ending: "withdrawn" });
  }
}

/** No other approval may touch the account while this one is under way, or until a person has cleared up an unknown result. */
export function holdsAccount(ticket: Ticket, escalationId: string): boolean {
  const remedy = remedyOf(ticket, escalationId);
  return (
    remedy?.ending === null ||
    ticket.escalations.some(({ cause, status }) => cause === "action_unknown" && status === "open")
  );
}
