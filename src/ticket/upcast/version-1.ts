import { z } from "zod";
import { boardOf, reportsOf } from "../facts/index.ts";
import { escalationsOfKind } from "../lookups.ts";
import type { Ticket } from "../state.ts";
import type { OlderEvent } from "./upcast.ts";

// Version 1 is release 0.1.0. Its rules are copied here and must never change, or its journals would replay differently.

/** Events that leave the card, and every other message, as it was. */
const NOT_SHOWN: ReadonlySet<string> = new Set([
  "TicketEdited",
  "FollowUpReceived",
  "FollowUpChanged",
  "RunClaimed",
  "RunReleased",
  "DelegationRefused",
  "AgentAsked",
  "QuestionReceived",
  "AnswerReceived",
  "RequestTimedOut",
  "DecisionRefused",
  "EscalationNudged",
  "RemedyClaimed",
  "ActionStarted",
  "PostStarted",
  "PostFailed",
  "PostShown",
  "PostWithheld",
]);

const Opened = z.looseObject({
  type: z.string(),
  slack: z.object({ channel: z.string(), ts: z.string() }).nullable(),
  replyTs: z.string().optional(),
  repliesFrom: z.number().optional(),
  shadowOf: z.number().nullable(),
  escalationsChannel: z.string().nullable(),
  canAct: z.boolean(),
});
const Erased = z.looseObject({ usage: z.looseObject({ usd: z.number().nullable() }) }).nullable();
const Call = z.object({ tool: z.string(), arguments: z.string() }).optional();
const QueuedTask = z.object({ replaces: z.string().optional() });
const Outcome = z.object({
  kind: z.string(),
  report: z.object({ facts: z.array(z.object({ key: z.string(), value: z.string() })) }).optional(),
});

export function fromVersion1(event: OlderEvent, ticket: Ticket | undefined): OlderEvent[] {
  if (event.type === "TicketOpened") return [withSourceAndDestinations(event)];
  if (!ticket) return [event];

  const drawn = { ...event, redraws: redrawsOf(event, ticket) };
  switch (event.type) {
    case "RunQueued":
      return [{ ...drawn, ...inheritedByRun(event, ticket) }];
    case "TicketErased": {
      const firstPass = Erased.parse(event.firstPass);
      const usage = firstPass && { ...firstPass.usage, estimatedUsd: firstPass.usage.usd || null };
      return [{ ...drawn, firstPass: firstPass && { ...firstPass, usage } }];
    }
    case "RunFinished":
      return [{ ...drawn, madeProgress: foundNewFact(event, ticket) }];
    case "EscalationOpened": {
      const call = Call.parse(event.call);
      const action = call && { type: "tool_call", target: call.tool, arguments: call.arguments };
      return [action ? { ...drawn, actions: [action] } : drawn];
    }
    // An approved call had no remedy. The run that asked for it sent it.
    case "ToolCallStarted": {
      const { escalationId, attempt } = event;
      const approval = escalationsOfKind(ticket, "approval").find(({ id }) => id === escalationId);
      return [
        { ...drawn, type: "RemedyApproved", customerId: approval?.customerId, actions: approval?.actions },
        { type: "RemedyClaimed", escalationId, attempt },
        { type: "ActionStarted", escalationId, step: 0 },
      ];
    }
    case "ToolCallEnded":
      return [
        { ...drawn, type: "ActionEnded", step: 0 },
        { type: "RemedyEnded", escalationId: event.escalationId, ending: "finished" },
      ];
    default:
      return [drawn];
  }
}

/** A ticket could act exactly when it came from Slack, and `canAct` said whether the billing could be written to. */
function withSourceAndDestinations(event: OlderEvent): OlderEvent {
  const { slack, replyTs, repliesFrom, shadowOf, escalationsChannel, canAct, ...rest } = Opened.parse(event);
  const performs = canAct ? ["refund", "cancel_subscription"] : [];
  if (!slack) {
    const source = shadowOf === null ? { kind: "command" } : { kind: "shadow", of: shadowOf };
    return { ...rest, source, destinations: [], mayAct: false, performs };
  }

  const copies = escalationsChannel ? [{ kind: "escalations", channel: escalationsChannel }] : [];
  const destinations = [{ kind: "thread", ...slack }, ...copies];
  return { ...rest, source: { kind: "slack", ...slack, replyTs, repliesFrom }, destinations, mayAct: true, performs };
}

function redrawsOf({ type, escalationId }: OlderEvent, { escalations }: Ticket): unknown[] | undefined {
  if (NOT_SHOWN.has(type) || type === "TicketErased") return undefined;
  if (type === "TicketCancelled") return ["card", ...escalations.map(({ id }) => id)];
  return escalationId === undefined ? ["card"] : ["card", escalationId];
}

function inheritedByRun(event: OlderEvent, ticket: Ticket): object {
  const reports = QueuedTask.parse(event.task).replaces ? reportsOf(ticket) : [];
  const uses = reports.flatMap(({ run, report }) => (report.facts.length > 0 ? [run.id] : []));
  const fallback = ticket.runs.find((run) => run.round === ticket.round && run.fallback)?.fallback;
  return { ...(uses.length > 0 && { uses }), ...(fallback && { fallback }) };
}

function foundNewFact(event: OlderEvent, ticket: Ticket): boolean | undefined {
  const { kind, report } = Outcome.parse(event.outcome);
  const isTask = ticket.runs.some((run) => run.id === event.runId && run.kind === "task");
  if (!isTask || kind === "over_budget" || kind === "skipped") return undefined;

  const board = boardOf(ticket);
  return report?.facts.some(({ key, value }) => !board.get(key)?.some((entry) => entry.value === value)) ?? false;
}
