import { counted, listed, oneLine } from "../../common/words.ts";
import type { Recorded } from "../../ticket/events.ts";
import { evolve } from "../../ticket/evolve.ts";
import { incidentRef } from "../../ticket/incidents/index.ts";
import { NON_REQUEST_WORDS } from "../../ticket/intake/index.ts";
import { findRun } from "../../ticket/lookups.ts";
import type { Run, RunOutcome } from "../../ticket/runs/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import type { TicketView } from "../../ticket/views/index.ts";

const WORDS = 160;

/** What happened to a ticket, a line for each step. Slack's bookkeeping is left out. */
export function timeline(
  { usageByPurpose: { coordination, work }, usage }: TicketView,
  events: readonly Recorded[],
): string {
  let ticket: Ticket | undefined;
  const lines = events.flatMap((event) => {
    ticket = evolve(ticket, event);
    const words = describe(event, ticket);
    return words ? [`${event.at.slice(0, 19).replace("T", " ")}  ${words}`] : [];
  });
  const spent = `${coordination.tokens.toLocaleString("en-US")} on coordination (triage, reviews, relays and composing), ${work.tokens.toLocaleString("en-US")} on the work`;
  return `Timeline (UTC):\n${lines.join("\n")}\n\nTokens${usage.estimated ? ", estimated" : ""}: ${spent}.`;
}

function nameOf(run: Run | undefined): string {
  if (!run) return "an unknown run";
  return run.task.id === run.agent ? run.agent : `${run.task.id} (${run.agent})`;
}

function quote(text: string): string {
  return `“${oneLine(text, WORDS)}”`;
}

function describe(event: Recorded, ticket: Ticket): string | undefined {
  const name = (runId: string): string => nameOf(findRun(ticket, runId));
  switch (event.type) {
    case "TicketOpened":
      return "Opened";
    case "TicketEdited":
    case "FollowUpChanged":
      return "A message was edited or deleted";
    case "FollowUpReceived":
      return `Reply: ${quote(event.text)}`;
    case "ConversationRead":
      return `Read helpdesk ticket ${event.conversation.number}`;
    case "ReplySent":
      return `An agent replied in the helpdesk${event.draft ? `. The draft: ${event.draft.use.replace("_", " ")}` : ""}`;
    case "IncidentFollowed":
      return `Heard from ${incidentRef(event.id)}`;
    case "IncidentLeft":
      return `Taken out of ${incidentRef(event.id)}`;
    case "FollowUpRead":
      return `Read that reply as: ${event.kind.replace("_", " ")}`;
    case "Responded":
      return `Responded in the thread: ${quote(event.words || event.note || "I could not find that.")}`;
    case "AttachmentsRead":
      return event.readings
        .map((one) => `${one.kind === "skipped" ? "Skipped" : "Read"} ${quote(one.file.name)}`)
        .join(". ");
    case "CustomerIdentified":
      return event.customer.status === "found" ? `The customer is ${event.customer.customer.name}` : undefined;
    case "PlanAdopted": {
      const { mode, onFailure, maxRework } = event.policy;
      return `Plan${event.goal ? ` ${quote(event.goal)}` : ""}: ${mode}, ${onFailure}, up to ${counted(maxRework, "rework")}`;
    }
    case "RunQueued":
      return describeQueued(findRun(ticket, event.runId), ticket);
    case "RunClaimed": {
      const attempt = ticket.runs.filter(({ task }) => task.id === findRun(ticket, event.runId)?.task.id).length;
      return event.attempt > 1
        ? `${name(event.runId)} went on`
        : `${name(event.runId)} started${attempt > 1 ? `, attempt ${attempt}` : ""}`;
    }
    case "RunReleased":
      return `${name(event.runId)} will be tried again: ${event.reason}`;
    case "RunRestarted":
      return `${name(event.runId)} starts again on the rules engine: ${event.reason}`;
    case "RunParked":
      return `${name(event.runId)} is waiting`;
    case "RunFinished":
      return `${name(event.runId)} ${describeOutcome(event.outcome)}`;
    case "RunWithdrawn":
      return `${name(event.runId)} was invalidated. ${event.reason}`;
    case "ReworkOrdered":
      return `Rework ${ticket.reworks.length} was ordered`;
    case "DelegationRefused":
      return `${name(event.runId)} was refused a delegation. ${event.reason}`;
    case "DelegationDenied":
      return `${counted(event.tasks.length, "task")} not admitted (${event.reason.replace("_", " ")})`;
    case "AgentAsked":
      return `${name(event.from)} asked ${event.to} (${event.requestId}): ${quote(event.payload)}`;
    case "QuestionReceived":
      return `${name(event.by)} received ${event.requestId}`;
    case "AgentReplied":
      return `${name(event.by)} replied to ${event.requestId} with ${counted(event.facts.length, "fact")}`;
    case "AnswerReceived":
      return `${name(event.by)} received the answer to ${event.requestId}`;
    case "RequestTimedOut":
      return `The wait for ${event.requestId} timed out`;
    case "RequestUndeliverable":
      return `${event.requestId} was undeliverable. ${event.reason}`;
    default:
      return describePeople(event);
  }
}

function describeQueued(run: Run | undefined, ticket: Ticket): string | undefined {
  if (!run || run.kind === "triage" || run.kind === "relay" || run.kind === "compose" || run.kind === "read")
    return undefined;
  const { prompt, dependsOn } = run.task;
  const how = run.redo
    ? "To do again"
    : run.parent
      ? `Delegated by ${nameOf(findRun(ticket, run.parent.runId))}`
      : "Planned";
  const after = dependsOn.length > 0 ? `, after ${listed(dependsOn)}` : "";
  return `${how}: ${nameOf(run)}${after}${prompt && !run.redo ? `: ${quote(prompt)}` : ""}`;
}

function describeOutcome(outcome: RunOutcome): string {
  switch (outcome.kind) {
    case "planned":
      return `planned ${counted(outcome.plan.tasks.length, "task")}`;
    case "no_request":
      return "found no request";
    case "reported": {
      const { verdict, facts, actions } = outcome.report;
      return `reported ${verdict.replaceAll("_", " ")}, with ${counted(facts.length, "fact")} and ${counted(actions.length, "action")}`;
    }
    case "reviewed":
      return (
        outcome.objections.map(({ taskId, feedback }) => `rejected ${taskId}: ${quote(feedback)}`).join("; ") ||
        "accepted the work"
      );
    case "composed":
      return "wrote the reply";
    case "relayed":
    case "read":
      return "finished";
    case "skipped":
      return `was skipped, because ${outcome.reason}`;
    case "failed":
      return `failed: ${outcome.reason}`;
    case "over_budget":
      return `stopped at the limit on ${outcome.limit}`;
  }
}

function describePeople(event: Recorded): string | undefined {
  switch (event.type) {
    case "EscalationOpened":
      return `Asked a person, as ${event.escalationId} (${event.kind}): ${oneLine(event.reason, WORDS)}`;
    case "EscalationDecided":
      return `${event.by.name} decided ${event.escalationId}: ${event.decision.type.replace("_", " ")}`;
    case "DecisionRefused":
      return `${event.by.name} was refused on ${event.escalationId}. ${event.reason}`;
    case "EscalationNudged":
      return `A ${event.step} went out for ${event.escalationId}`;
    case "EscalationExpired":
      return `${event.escalationId} expired`;
    case "EscalationWithdrawn":
      return `${event.escalationId} was withdrawn. ${event.reason}`;
    case "ActionEnded":
      return `Action ${event.step + 1} of ${event.escalationId}: ${event.result.status}`;
    case "FeedbackGiven":
      return `${event.by.name} marked the answer ${event.helped ? "helpful" : "wrong"}`;
    case "PostWithheld":
      return `A Slack message was withheld. ${event.reason}`;
    case "ReplyErased":
      return "A reply was deleted, and its words were removed";
    case "TicketErased":
      return "Erased";
    case "TicketAnswered":
      return "Answered";
    case "TicketResolved":
      return `Resolved by ${event.by}`;
    case "TicketTakenOver":
      return `Taken over by ${event.by}`;
    case "TakenForNoRequest":
      return `Taken for ${NON_REQUEST_WORDS[event.what]}`;
    case "TicketConfirmed":
      return `${event.by} said that this is a ticket`;
    case "TicketRevived":
      return "Reopened";
    case "TicketCancelled":
      return `Cancelled. ${event.reason}`;
    default:
      return undefined;
  }
}
