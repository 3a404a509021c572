import { withdrawUnstartedRemedies } from "../actions/index.ts";
import { THREAD_LIMITS, type ThreadLimit } from "../budget/index.ts";
import type { Changes } from "../changes.ts";
import { longThread, rulesOf } from "../escalations/index.ts";
import { isUnfinished } from "../lookups.ts";
import { storable } from "../privacy/index.ts";
import { isClosed, type Ticket } from "../state.ts";
import { cancelTicket, closeTicket } from "./closing.ts";
import type { FollowUp } from "./events.ts";
import { isRevivable, restartTriage, revive } from "./no-request.ts";
import { isNews, isSmallTalk, saysTakingOver } from "./reply-meaning.ts";
import { slackSourceOf } from "./source.ts";

export const DELETED = "The post was deleted.";

/** A message that was taken for no request may yet turn out to be one. */
function actsOnNews(ticket: Ticket): boolean {
  return !isClosed(ticket) || isRevivable(ticket);
}

export function addFollowUp(changes: Changes, { ts, user, text: written }: FollowUp): void {
  const { followUps } = changes.ticket;
  const { replyTs, repliesFrom = 0 } = slackSourceOf(changes.ticket) ?? {};
  if (ts === replyTs || Number(ts) < repliesFrom || followUps.some((known) => known.ts === ts)) return;

  const text = storable(written);
  const takesOver = user !== null && saysTakingOver(text);
  const substantive = !takesOver && !isSmallTalk(text);
  const limit = limitPassed(changes.ticket, "replies", written.length);
  if (!limit) changes.add({ type: "FollowUpReceived", ts, user, text, substantive });
  if (!actsOnNews(changes.ticket)) return;

  if (takesOver) {
    revive(changes);
    closeTicket(changes, { type: "TicketTakenOver", by: user }, "A person took the ticket over.");
  } else if (substantive) {
    reconsider(changes, limit);
  }
}

/** Editing or deleting a reply changes the ticket, just as adding one does. */
export function changeFollowUp(changes: Changes, reply: FollowUp): void {
  const { ts, user, text } = reply;
  const was = changes.ticket.followUps.find((known) => known.ts === ts);
  if (ts === slackSourceOf(changes.ticket)?.replyTs) {
    if (text === "") cancelTicket(changes, DELETED);
    else editPost(changes, text, user === null);
  } else if (!was) {
    if (text !== "" && user !== null) addFollowUp(changes, reply);
  } else {
    editFollowUp(changes, was, reply);
  }
}

function editFollowUp(changes: Changes, was: Ticket["followUps"][number], { ts, user, text: written }: FollowUp): void {
  const text = storable(written);
  if (text === was.text) return;

  const substantive = !isSmallTalk(text);
  // A deletion is always taken, since someone wants those words gone.
  const limit = text === "" ? undefined : limitPassed(changes.ticket, "edits", written.length - was.text.length);
  if (!limit) changes.add({ type: "FollowUpChanged", ts, user, text, substantive });
  const news = text === "" || isNews(changes.ticket, was.text, text, was.user === null);
  if ((was.substantive || substantive) && news && actsOnNews(changes.ticket)) reconsider(changes, limit);
}

export function editPost(changes: Changes, newText: string, byApp: boolean): void {
  const { text: was, cancellation } = changes.ticket;
  const text = storable(newText);
  if (text === was || cancellation !== null) return;

  const limit = limitPassed(changes.ticket, "edits", newText.length - was.length);
  if (!limit) changes.add({ type: "TicketEdited", text });
  if (actsOnNews(changes.ticket) && isNews(changes.ticket, was, text, byApp)) reconsider(changes, limit);
}

function limitPassed(ticket: Ticket, adding: "replies" | "edits", growth: number): ThreadLimit | undefined {
  const { followUps, edits, text, threadLimit } = ticket;
  if (threadLimit) return threadLimit;
  if ((adding === "replies" ? followUps.length : edits) >= THREAD_LIMITS[adding]) return adding;
  const characters = followUps.reduce((total, reply) => total + reply.text.length, text.length + growth);
  return characters > THREAD_LIMITS.characters ? "characters" : undefined;
}

/** Sends a changed ticket back to triage. Past a limit the change cannot be read, so work stops and a person is told once. */
function reconsider(changes: Changes, limit: ThreadLimit | undefined): void {
  if (changes.ticket.threadLimit) return;
  revive(changes);
  if (!limit) {
    revise(changes);
    return;
  }

  const reason = "The thread has outgrown what Backline reads.";
  changes.add({ type: "ThreadLimitReached", limit });
  changes.withdrawRuns(isUnfinished, reason);
  changes.withdrawEscalations((escalation) => !rulesOf(escalation).survivesThreadLimit, reason);
  withdrawUnstartedRemedies(changes);
  changes.escalate(longThread(limit));
}

/** Approvals are withdrawn at once. Triage then works out which findings the change affects. */
function revise(changes: Changes): void {
  const reason = "The ticket changed.";
  changes.add({ type: "RevisionRaised" });
  changes.add({ type: "RoundStarted" });
  changes.withdrawEscalations(({ kind }) => kind === "approval", reason);
  withdrawUnstartedRemedies(changes);
  restartTriage(changes, reason);
}
