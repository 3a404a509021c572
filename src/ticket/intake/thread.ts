import { withdrawUnstartedRemedies } from "../actions/index.ts";
import { THREAD_LIMITS, type ThreadLimit } from "../budget/index.ts";
import type { Changes } from "../changes.ts";
import type { Command, ThreadMessage } from "../commands.ts";
import { longThread, rulesOf } from "../escalations/index.ts";
import { isUnfinished } from "../lookups.ts";
import { storable } from "../privacy/index.ts";
import { isClosed, type Ticket } from "../state.ts";
import { setFiles } from "./attachments.ts";
import { cancelTicket, closeTicket } from "./closing.ts";
import { isRevivable, restartTriage, revive } from "./no-request.ts";
import { isNews, isSmallTalk, saysTakingOver } from "./reply-meaning.ts";
import { slackSourceOf } from "./source.ts";

const CHANGED = "The ticket changed.";
export const DELETED = "The post was deleted.";

/** A message that was taken for no request may yet turn out to be one. */
function actsOnNews(ticket: Ticket): boolean {
  return !isClosed(ticket) || isRevivable(ticket);
}

export function addFollowUp(changes: Changes, { ts, user, text: written, files, editedAt }: ThreadMessage): void {
  const { followUps } = changes.ticket;
  const { replyTs, repliesFrom = 0 } = slackSourceOf(changes.ticket) ?? {};
  if (ts === replyTs || Number(ts) < repliesFrom || followUps.some((known) => known.ts === ts)) return;
  const text = storable(written);
  const takesOver = user !== null && saysTakingOver(text);
  const substantive = !takesOver && !isSmallTalk(text);
  const limit = limitPassed(changes.ticket, "replies", written.length);
  if (!limit) {
    changes.add({ type: "FollowUpReceived", ts, user, text, substantive });
    isLatestEdit(changes, ts, editedAt);
    setFiles(changes, ts, files);
  }

  if (takesOver && actsOnNews(changes.ticket)) {
    revive(changes);
    closeTicket(changes, { type: "TicketTakenOver", by: user }, "A person took the ticket over.");
  } else if (substantive) {
    reconsider(changes, limit);
  }
}

/** Editing or deleting a reply changes the ticket, just as adding one does. */
export function changeFollowUp(changes: Changes, reply: ThreadMessage): void {
  const { ts, user, text } = reply;
  const was = changes.ticket.followUps.find((known) => known.ts === ts);
  if (ts === slackSourceOf(changes.ticket)?.replyTs) {
    if (text === "") cancelTicket(changes, DELETED);
    else editPost(changes, { ...reply, byApp: user === null });
  } else if (was) {
    // A deleted reply cannot come back.
    if (was.text !== "" && isLatestEdit(changes, ts, reply.editedAt)) editFollowUp(changes, was, reply);
  } else if (user !== null || text === "") {
    // This has overtaken the reply itself, which will then be ignored as a repeat.
    addFollowUp(changes, reply);
  }
}

function editFollowUp(changes: Changes, was: Ticket["followUps"][number], reply: ThreadMessage): void {
  const { ts, user, text: written } = reply;
  const text = storable(written);
  if (text === was.text) return;
  const substantive = !isSmallTalk(text);
  // A deletion is always taken, since someone wants those words gone.
  const limit = text === "" ? undefined : limitPassed(changes.ticket, "edits", written.length - was.text.length);
  if (!limit) {
    changes.add({ type: "FollowUpChanged", ts, user, text, substantive });
    setFiles(changes, ts, reply.files);
  }
  const news = text === "" || isNews(changes.ticket, was.text, text, was.user === null);
  if ((was.substantive || substantive) && news) reconsider(changes, limit);
}

export function editPost(changes: Changes, edit: Omit<Command & { type: "EditTicket" }, "type">): void {
  const { text: was, cancellation } = changes.ticket;
  const text = storable(edit.text);
  if (cancellation !== null || !isLatestEdit(changes, null, edit.editedAt) || text === was) return;
  const limit = limitPassed(changes.ticket, "edits", edit.text.length - was.length);
  if (!limit) {
    changes.add({ type: "TicketEdited", text });
    setFiles(changes, null, edit.files);
  }
  if (isNews(changes.ticket, was, text, edit.byApp)) reconsider(changes, limit);
}

/** Slack retries an event for minutes, so edits can arrive in any order. This also records the edit's time. */
function isLatestEdit(changes: Changes, replyTs: string | null, editedAt: number | undefined): boolean {
  const { editedAt: times, edits } = changes.ticket;
  const latest = times[replyTs ?? "post"] ?? 0;
  if (editedAt && editedAt > latest && edits < THREAD_LIMITS.edits)
    changes.add({ type: "EditDated", replyTs, editedAt });
  return editedAt === undefined || editedAt >= latest;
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
  if (!actsOnNews(changes.ticket)) {
    // A person can propose an action on a ticket that they have taken over.
    withdrawApprovals(changes, CHANGED);
    return;
  }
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
  changes.add({ type: "RevisionRaised" });
  changes.add({ type: "RoundStarted" });
  withdrawApprovals(changes, CHANGED);
  restartTriage(changes, CHANGED);
}

function withdrawApprovals(changes: Changes, reason: string): void {
  changes.withdrawEscalations(({ kind }) => kind === "approval", reason);
  withdrawUnstartedRemedies(changes);
}
