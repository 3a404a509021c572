import type { ThreadLimit } from "../budget/index.ts";
import type { Folds } from "../event-shape.ts";
import type { CustomerMatch } from "./customer.ts";
import type { Feedback, FollowUp, IntakeEvent } from "./events.ts";
import type { Attachment, Reading } from "./files.ts";
import type { NonRequest } from "./no-request.ts";

export interface IntakeState {
  /** Raised by a reply or an edit that says something new. */
  revision: number;
  followUps: (FollowUp & { substantive: boolean })[];
  /** How often the post or a reply has been changed. */
  edits: number;
  /** When each message was last edited, by its ts, or "post". */
  editedAt: Record<string, number>;
  /** The limit at which Backline stopped reading the thread. */
  threadLimit: ThreadLimit | null;
  /** `replyTs` is null for a file on the post. Triage supplies the reading. */
  attachments: { replyTs: string | null; file: Attachment; reading: Reading | null }[];
  customer: CustomerMatch | null;
  /** Each person's latest feedback on this revision's answer. */
  feedback: Feedback[];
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
  TicketEdited: ({ edits }, { text }) => ({ text, edits: edits + 1 }),
  FollowUpReceived: ({ followUps }, { ts, user, text, substantive }) => ({
    followUps: [...followUps, { ts, user, text, substantive }],
  }),
  FollowUpChanged: ({ followUps, edits }, { ts, text, substantive }) => ({
    followUps: followUps.map((was) => (was.ts === ts ? { ...was, text, substantive } : was)),
    edits: edits + 1,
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
  RevisionRaised: ({ revision }) => ({ revision: revision + 1, feedback: [] }),
  CustomerIdentified: (_, { customer }) => ({ customer }),
  FeedbackGiven: ({ feedback }, { by, helped, reason }) => ({
    feedback: [...feedback.filter((given) => given.by.id !== by.id), { by, helped, reason }],
  }),
  TicketResolved: (_, { by, resolution }) => ({ resolution: { by, text: resolution } }),
  TicketTakenOver: (_, { by }) => ({ resolution: { by, text: null } }),
  TicketCancelled: (_, { reason }) => ({ cancellation: reason }),
  TakenForNoRequest: (_, { what }) => ({ noRequest: what }),
  TicketRevived: () => ({ noRequest: null }),
  TicketConfirmed: (_, { by }) => ({ confirmedBy: by }),
};
