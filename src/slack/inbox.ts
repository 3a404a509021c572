import type { Digest } from "../common/digest.ts";
import type { IncidentCommand } from "../incident/decide.ts";
import type { Incident } from "../incident/incident.ts";
import type { AccountOnOffer, PastAction } from "../ticket/actions/index.ts";
import type { Usage } from "../ticket/budget/index.ts";
import type { Command } from "../ticket/commands.ts";
import type { Person } from "../ticket/escalations/index.ts";
import type { Event } from "../ticket/events.ts";
import type { Board } from "../ticket/facts/index.ts";
import type { Attachment, SlackThread } from "../ticket/intake/index.ts";
import type { Ticket } from "../ticket/state.ts";
import type { RelatedTickets } from "../ticket/views/index.ts";

export interface NewTicket {
  thread: SlackThread;
  replyTs?: string | undefined;
  repliesFrom?: number;
  /** It was posted in a channel that is shared with another organisation. */
  isShared?: true;
  text: string;
  /** Every address in the message, including those behind its titles and buttons. */
  links?: string[];
  files?: Attachment[] | undefined;
  author: string | null;
}

export interface Overview {
  open: number;
  /** How many of those wait on a person. */
  waiting: number;
  /** Changes when any open ticket does. */
  stamp: number;
  today: Usage;
  pausedBy: Person | undefined;
}

/** Gives those of the channels whose tickets the reader may see. */
export type ChannelFilter = (channels: readonly string[]) => Promise<Set<string>>;

export type SearchResult = { found: { id: number; ticket: Ticket }[]; hasMore: boolean } | { fault: string };

/** What Slack needs from the rest of Backline. Each change has been committed when its call resolves. */
export interface Inbox {
  /** False when that thread is already a ticket. */
  open(ticket: NewTicket): Promise<boolean>;
  /** Gives nothing when that thread is not a ticket's. */
  update(thread: SlackThread, command: Command): Promise<Ticket | undefined>;
  /** A person says that the thread is a ticket. True when that revived one that was taken for no request. */
  treatAsTicket(thread: SlackThread, userId: string): Promise<boolean>;
  submit(ticketId: number, command: Command): Promise<{ ticket: Ticket; events: Event[] } | undefined>;
  load(ticketId: number): Promise<Ticket | undefined>;
  usage(ticketId: number): Promise<Usage>;
  board(ticketId: number, ticket: Ticket): Promise<Board>;
  /** What has been decided for that account on tickets other than this one. */
  history(customerId: string | undefined, ticketId: number): Promise<PastAction[]>;
  /** Reads the billing system. */
  account(customerId: string): Promise<AccountOnOffer>;
  /** Oldest first. */
  openTickets(): Promise<{ id: number; ticket: Ticket }[]>;
  overview(): Promise<Overview>;
  report(period: "this_week" | "last_week", visible: ChannelFilter): Promise<Digest>;
  search(text: string, visible: ChannelFilter): Promise<SearchResult>;
  related(ticketId: number, ticket: Ticket, visible: ChannelFilter): Promise<RelatedTickets>;
  incidents: {
    open(): Promise<{ id: number; incident: Incident }[]>;
    load(id: number): Promise<Incident | undefined>;
    /** With no id, the first command opens a new one. */
    submit(id: number | undefined, ...commands: IncidentCommand[]): Promise<{ id: number; isChanged: boolean }>;
    /** Absent: an incident's message goes where it was raised. */
    channel: string | undefined;
  };
  /** After they were stopped because one was public. */
  resumeNotes(): Promise<void>;
  setPaused(paused: boolean, by: Person): Promise<void>;
}
