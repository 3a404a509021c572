import type { ThreadLimit } from "../budget/index.ts";
import type { Folds } from "../event-shape.ts";
import type { Recorded } from "../events.ts";
import { isPending } from "../lookups.ts";
import type { Ticket } from "../state.ts";
import type { CustomerMatch } from "./customer.ts";
import type { Feedback, FollowUp, IntakeEvent, ReplyKind } from "./events.ts";
import type { Attachment, Reading } from "./files.ts";
import type { NonRequest } from "./no-request.ts";

export interface ThreadReply extends FollowUp {
  /** Null until it has been read. */
  kind: ReplyKind | null;
  substantive: boolean;
  isHarmless: boolean;
  /** When it was last written or changed, by the clock and by the journal. */
  at: string;
  position: number;
  /** When the ticket's work could first read it, in any wording, and the runs that had ended by then. */
  counted?: { position: number; endedBefore: string[] };
}

export interface IntakeState {
  /** Raised by a reply or an edit that says something new. */
  revision: number;
  followUps: ThreadReply[];
  /** How often the post or a reply has been changed. */
  edits: number;
  /** When each message was last edited, by its ts, or "post". */
  editedAt: Record<string, number>;
  /** The limit at which Backline stopped reading the thread. */
  threadLimit: ThreadLimit | null;
  /** `replyTs` is null for a file on the post, and `HELPDESK_FILES` for one on its helpdesk ticket. Triage supplies the reading. */
  attachments: { replyTs: string | null; file: Attachment; reading: Reading | null }[];
  customer: CustomerMatch | null;
  /** Each person's latest. `feedbackOn` gives those that are about the current answer. */
  feedback: (Feedback & { on?: string | undefined; at: string })[];
  /** With no text, the person took the ticket over. */
  resolution: { by: string; text: string | null } | null;
  cancellation: string | null;
  /** What it was taken for, until it is revived. It survives deletion and erasure, so the weekly report still leaves it out. */
  noRequest: NonRequest | null;
  /** The person who said that it is a ticket. */
  confirmedBy: string | null;
}

export const NEW_THREAD: IntakeState = {
  revision: 1,
  followUps: [],
  edits: 0,
  editedAt: {},
  threadLimit: null,
  attachments: [],
  customer: null,
  feedback: [],
  resolution: null,
  cancellation: null,
  noRequest: null,
  confirmedBy: null,
};

export const intakeFolds: Folds<IntakeEvent> = {
  TicketEdited: ({ edits, postText }, { text }) => ({
    ...(postText === null ? { text } : { postText: text }),
    edits: edits + 1,
  }),
  FollowUpReceived: (ticket, event) => ({
    followUps: [...ticket.followUps, counting(replyOf(event, ticket.position), ticket)],
  }),
  FollowUpChanged: (ticket, event) => ({
    followUps: ticket.followUps.map((was) =>
      was.ts === event.ts ? counting({ ...was, ...replyOf(event, ticket.position), user: was.user }, ticket) : was,
    ),
    edits: ticket.edits + 1,
  }),
  FollowUpRead: (ticket, { ts, kind, substantive, isHarmless }) => ({
    followUps: ticket.followUps.map((was) =>
      was.ts === ts ? counting({ ...was, kind, substantive, isHarmless }, ticket) : was,
    ),
  }),
  EditDated: (ticket, { replyTs, editedAt }) => ({ editedAt: { ...ticket.editedAt, [replyTs ?? "post"]: editedAt } }),
  ThreadLimitReached: (_, { limit }) => ({ threadLimit: limit }),
  FilesAttached({ attachments }, { replyTs, files }) {
    const attached = files.map((file) => {
      const known = attachments.find((one) => one.file.id === file.id && one.file.source.kind === file.source.kind);
      return { replyTs, file, reading: known?.reading ?? null };
    });
    return { attachments: [...attachments.filter((one) => one.replyTs !== replyTs), ...attached] };
  },
  AttachmentsRead: ({ attachments }, { readings }) => ({
    attachments: attachments.map((one) => {
      return { ...one, reading: readings.find(({ file }) => file.id === one.file.id) ?? one.reading };
    }),
  }),
  RevisionRaised: ({ revision, feedback }) => ({ revision: revision + 1, feedback: feedback.filter(({ on }) => on) }),
  CustomerIdentified: (_, { customer }) => ({ customer }),
  FeedbackGiven: ({ feedback }, { type: _, ...given }) => ({
    feedback: [...feedback.filter(({ by }) => by.id !== given.by.id), given],
  }),
  TicketResolved: (_, { by, resolution }) => ({ resolution: { by, text: resolution } }),
  TicketTakenOver: (_, { by }) => ({ resolution: { by, text: null } }),
  TicketCancelled: (_, { reason }) => ({ cancellation: reason }),
  TakenForNoRequest: (_, { what }) => ({ noRequest: what }),
  TicketRevived: () => ({ noRequest: null }),
  TicketConfirmed: (_, { by }) => ({ confirmedBy: by }),
};

function replyOf(
  { type: _, unread, ...said }: Recorded & { type: "FollowUpReceived" | "FollowUpChanged" },
  position: number,
): ThreadReply {
  const kind = said.substantive ? "detail" : "remark";
  return { ...said, position, kind: unread ? null : kind, isHarmless: !unread && !said.substantive };
}

function counting(reply: ThreadReply, { runs, position }: Ticket): ThreadReply {
  if (reply.counted || !(reply.substantive || reply.kind === "answer" || reply.kind === "rewrite")) return reply;
  return {
    ...reply,
    counted: {
      position,
      endedBefore: runs.filter((run) => !isPending(run) || run.status === "withdrawn").map(({ id }) => id),
    },
  };
}
