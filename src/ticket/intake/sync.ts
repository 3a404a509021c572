import type { Changes } from "../changes.ts";
import type { SyncThread } from "../commands.ts";
import { cancelTicket } from "./closing.ts";
import { slackSourceOf } from "./source.ts";
import { addFollowUp, changeFollowUp, DELETED, editPost } from "./thread.ts";

/** Takes in whatever Slack's copy of the thread has that the ticket lacks: replies, edits and deletions. */
export function syncThread(changes: Changes, { messages, under, before }: SyncThread): void {
  const { followUps, edits, editedAt: editTimes } = changes.ticket;
  const source = slackSourceOf(changes.ticket);
  if (!source) return;
  const postTs = source.replyTs ?? source.ts;
  if (!under && !messages.some(({ ts }) => ts === postTs)) cancelTicket(changes, DELETED);

  for (const message of messages.filter(({ ts }) => ts === postTs || ts !== (under ?? source).ts)) {
    const { ts, user } = message;
    if (ts !== postTs && !followUps.some((known) => known.ts === ts)) {
      addFollowUp(changes, { ...message, under });
      continue;
    }
    // Slack gives an unedited message a little differently here, and marks every edit but an app's.
    const mayDiffer = message.editedAt !== undefined || user === null;
    // An edit that arrived during the reading may be newer than this copy. Otherwise the copy is the latest.
    if (!mayDiffer || edits !== before.edits) continue;
    const editedAt = Math.max(message.editedAt ?? 0, editTimes[ts === postTs ? "post" : ts] ?? 0);
    if (ts === postTs) editPost(changes, { ...message, editedAt, byApp: user === null });
    else changeFollowUp(changes, { ...message, editedAt });
  }

  for (const { ts, user } of followUps.slice(0, before.replies).filter((reply) => reply.under?.ts === under?.ts))
    if (!messages.some((message) => message.ts === ts)) changeFollowUp(changes, { ts, user, text: "" });
}
