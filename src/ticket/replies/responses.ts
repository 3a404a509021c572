import { oneLine } from "../../common/words.ts";
import type { Changes } from "../changes.ts";
import type { ThreadReply } from "../intake/index.ts";
import { currentComposition, rewritesAsked, TRIAGE } from "../plans/index.ts";
import type { Run, RunOutcome } from "../runs/index.ts";
import { isClosed, statusOf, type Ticket } from "../state.ts";
import type { BotResponse } from "./events.ts";

// What Backline says below a reply.

export function respond(
  changes: Changes,
  { ts: replyTs, under }: ThreadReply,
  said: Pick<BotResponse, "gives"> & Partial<BotResponse>,
): void {
  changes.add({
    type: "Responded",
    replyTs,
    ...(under && { under }),
    note: "",
    words: "",
    facts: [],
    closest: [],
    ...said,
  });
}

/** A reply that shows its effect elsewhere gets a response only when it mentions Backline. */
export function acknowledge(changes: Changes, reply: ThreadReply, note: string): void {
  if (reply.mentionsBot && reply.user !== null) respond(changes, reply, { gives: "note", note });
}

export function answerFollowUp(changes: Changes, { replyTs }: Run, outcome: RunOutcome): void {
  const { followUps, runs } = changes.ticket;
  const reply = followUps.find(({ ts, kind }) => ts === replyTs && kind === "question");
  if (!reply) return;

  const report = outcome.kind === "reported" ? outcome.report : undefined;
  if (report?.verdict === "answered" && report.confidence !== "low" && report.reply !== "") {
    const note = report.engine === "claude" ? report.recommendation : "";
    respond(changes, reply, { gives: "answer", note, words: report.reply, facts: report.facts });
    return;
  }
  const meanings = runs.flatMap((run) => (run.outcome?.kind === "read" ? run.outcome.replies : []));
  respond(changes, reply, {
    gives: "not_found",
    note: outcome.kind === "over_budget" ? "This ticket has used its budget." : (report?.reason ?? ""),
    facts: report?.facts.filter(({ article }) => !article) ?? [],
    closest: meanings.findLast(({ ts }) => ts === replyTs)?.closest ?? [],
  });
}

function hasResponse({ responses }: Ticket, { ts, position }: ThreadReply): boolean {
  return responses.some(({ replyTs, edition }) => replyTs === ts && edition > position);
}

/** An instruction that left the proposal as it was would otherwise seem to have been followed. */
export function respondToInstructions(changes: Changes): void {
  const latest = changes.ticket.followUps.findLast(({ substantive }) => substantive);
  if (latest?.kind !== "instruction" || !changes.events.some(({ type }) => type === "ApprovalRenewed")) return;

  const note =
    "That has not changed the proposal, and the approver is shown it. They can lower an amount or untick a step, and Propose… on the card replaces one.";
  respond(changes, latest, { gives: "note", note });
}

/** Answers each request for other wording, once the reply has been composed again or it is plain that it cannot be. */
export function respondToRewrites(changes: Changes): void {
  const { ticket } = changes;
  const waiting = rewritesAsked(ticket).filter((reply) => !hasResponse(ticket, reply));
  if (waiting.length === 0 || statusOf(ticket) === "working") return;

  const { outcome } = (!isClosed(ticket) && currentComposition(ticket)) || {};
  const why = outcome
    ? "No other wording passed the checks against its sources, so the draft is unchanged."
    : ticket.engine === "rules"
      ? "Only Claude can reword a draft, and this desk runs without it."
      : "There is no draft for me to reword.";
  for (const reply of waiting) {
    if (outcome?.kind === "composed") respond(changes, reply, { gives: "draft", words: outcome.reply });
    else respond(changes, reply, { gives: "note", note: why });
  }
}

/** Passes a follow-up question that Backline could not answer to the approvers, once. */
export function askPerson(changes: Changes, replyTs: string): void {
  const { followUps, escalations, cancellation } = changes.ticket;
  const reply = followUps.find(({ ts, text }) => ts === replyTs && text !== "");
  if (!reply || cancellation !== null || escalations.some(({ about }) => about === replyTs)) return;

  const asking = {
    reason: oneLine(reply.text, QUESTION_LENGTH),
    about: replyTs,
    choices: [],
    agent: TRIAGE,
    runId: "",
  };
  changes.escalate({ kind: "question", cause: "follow_up", ...asking });
}

const QUESTION_LENGTH = 1_000;
