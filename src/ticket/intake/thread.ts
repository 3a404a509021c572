import { isMoneyWaiting, isProposal, withdrawUnstartedRemedies } from "../actions/index.ts";
import { THREAD_LIMITS, type ThreadLimit } from "../budget/index.ts";
import type { Changes } from "../changes.ts";
import type { Command, ThreadMessage } from "../commands.ts";
import { longThread, rulesOf } from "../escalations/index.ts";
import { hasUnreadReply, isActive, isUnfinished } from "../lookups.ts";
import type { Task } from "../plans/index.ts";
import { storable } from "../privacy/index.ts";
import { isClosed, type Ticket } from "../state.ts";
import { setFiles } from "./attachments.ts";
import { cancelTicket } from "./closing.ts";
import { eraseReply } from "./deletion.ts";
import { isNews } from "./edits.ts";
import type { FollowUp } from "./events.ts";
import type { ThreadReply } from "./fold.ts";
import { isRevivable, restartTriage, revive } from "./no-request.ts";
import { slackSourceOf } from "./source.ts";

export const CHANGED = "The ticket changed.";
export const DELETED = "The post was deleted.";
const READING: Task = { id: "replies", agent: "triage", prompt: "", dependsOn: [], reviewOf: [] };

/** A message that was taken for no request may yet turn out to be one. */
export function actsOnNews(ticket: Ticket): boolean {
  return !isClosed(ticket) || isRevivable(ticket);
}

/** Once a person has the ticket, a reply is read only when it calls on Backline or money is waiting. */
function isWorthReading(ticket: Ticket, { text, mentionsBot }: FollowUp): boolean {
  if (ticket.cancellation !== null || (text === "" && !mentionsBot)) return false;
  return actsOnNews(ticket) || isMoneyWaiting(ticket) || mentionsBot === true;
}

/** One run reads all the replies that are unread. It starts again for a later one, which may take back an earlier. */
function readReplies(changes: Changes): void {
  changes.withdrawRuns((run) => run.kind === "read" && isActive(run), "There is a later reply.");
  if (hasUnreadReply(changes.ticket)) changes.queue({ kind: "read", task: READING });
}

export function addFollowUp(changes: Changes, { files, editedAt, ...reply }: ThreadMessage): void {
  const { ticket } = changes;
  const { ts, user, text, mentionsBot, under } = reply;
  const { replyTs, repliesFrom = 0 } = slackSourceOf(ticket) ?? {};
  if (ts === replyTs || Number(ts) < repliesFrom || ticket.followUps.some((known) => known.ts === ts)) return;

  const limit = limitPassed(ticket, "replies", text.length);
  if (limit) {
    reconsider(changes, limit);
    return;
  }
  const said = { ts, user, text: storable(text), ...(mentionsBot && { mentionsBot }), ...(under && { under }) };
  const unread = isWorthReading(ticket, reply);
  changes.add({ type: "FollowUpReceived", ...said, substantive: false, ...(unread && { unread }) });
  isLatestEdit(changes, ts, editedAt);
  setFiles(changes, ts, files);
  if (unread) readReplies(changes);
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
    if ((was.text !== "" || was.mentionsBot) && isLatestEdit(changes, ts, reply.editedAt))
      editFollowUp(changes, was, reply);
  } else if (user !== null || text === "") {
    // This has overtaken the reply itself, which will then be ignored as a repeat.
    addFollowUp(changes, reply);
  }
}

function editFollowUp(changes: Changes, was: ThreadReply, reply: ThreadMessage): void {
  const { ticket } = changes;
  const { ts, user, text: written, mentionsBot } = reply;
  const text = storable(written);
  if (text === was.text) return;

  // A deletion is always taken, since someone wants those words gone.
  const limit = text === "" ? undefined : limitPassed(ticket, "edits", written.length - was.text.length);
  const isNew = text === "" || isNews(ticket, was.text, text, was.user === null);
  let wasRestedOn = was.substantive;
  if (!limit) {
    const unread = isNew ? isWorthReading(ticket, reply) : was.kind === null;
    const standing = { substantive: was.substantive && !isNew, ...(unread && { unread }) };
    changes.add({ type: "FollowUpChanged", ts, user, text, ...(mentionsBot && { mentionsBot }), ...standing });
    setFiles(changes, ts, reply.files);
    const isDeleted = text === "";
    if (isDeleted && eraseReply(changes, was, actsOnNews(ticket) && !ticket.threadLimit)) wasRestedOn = true;
    // A run that is reading other replies has been shown this one too.
    if (unread || was.kind === null || isDeleted) readReplies(changes);
  }
  if (isNew && (wasRestedOn || limit)) reconsider(changes, limit);
}

export function editPost(changes: Changes, edit: Omit<Command & { type: "EditTicket" }, "type">): void {
  const { postText, cancellation } = changes.ticket;
  const was = postText ?? changes.ticket.text;
  const text = storable(edit.text);
  if (cancellation !== null || !isLatestEdit(changes, null, edit.editedAt) || text === was) return;
  const limit = limitPassed(changes.ticket, "edits", edit.text.length - was.length);
  if (!limit) {
    changes.add({ type: "TicketEdited", text });
    setFiles(changes, null, edit.files);
  }
  // Once the helpdesk ticket has been read, its card is only a preview of that.
  const isPreview = edit.byApp && postText !== null;
  if (!isPreview && isNews(changes.ticket, was, text, edit.byApp)) reconsider(changes, limit);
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
    withdrawApprovals(changes, CHANGED);
    revise(changes);
    restartTriage(changes, CHANGED);
    return;
  }

  const reason = "The thread has outgrown what Backline reads.";
  changes.add({ type: "ThreadLimitReached", limit });
  changes.withdrawRuns(isUnfinished, reason);
  changes.withdrawEscalations((escalation) => !rulesOf(escalation).survivesThreadLimit, reason);
  withdrawUnstartedRemedies(changes);
  changes.escalate(longThread(limit));
}

/** An approval that is still open is on hold from here, until the work shows whether it is still the one to ask for. */
export function revise(changes: Changes): void {
  changes.add({ type: "RevisionRaised" });
  changes.add({ type: "RoundStarted" });
  withdrawUnstartedRemedies(changes);
}

function withdrawApprovals(changes: Changes, reason: string): void {
  changes.withdrawEscalations(({ kind }) => kind === "approval", reason);
  withdrawUnstartedRemedies(changes);
}

/** Sends the ticket back to triage with what has been added to it. */
export function lookAgain(changes: Changes): void {
  revive(changes);
  // A run that waits for a call goes on from its checkpoint, and asks for it afresh.
  changes.withdrawEscalations((open) => open.kind === "approval" && !isProposal(open), CHANGED);
  revise(changes);
  restartTriage(changes, CHANGED);
}
