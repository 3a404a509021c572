export type HelpdeskSystem = "zendesk" | "intercom";

export const INTERCOM_REGIONS = ["us", "eu", "au"] as const;
export type IntercomRegion = (typeof INTERCOM_REGIONS)[number];

export interface HelpdeskAttachment {
  id: string;
  name: string;
  url: string;
  mediaType: string;
  /** 0 when the helpdesk does not say. */
  bytes: number;
}

export interface HelpdeskMessage {
  id: string;
  at: string;
  from: "customer" | "agent" | "bot";
  isPrivate: boolean;
  /** A note of Backline's. */
  isOurs: boolean;
  author: string;
  text: string;
  attachments: HelpdeskAttachment[];
}

export interface HelpdeskTicket {
  id: string;
  url: string;
  /** What agents call it, without a "#". */
  number: string;
  subject: string;
  /** False when it is solved or closed. */
  isOpen: boolean;
  requester: { name: string; email?: string };
  organisation?: string;
  /** Oldest first. */
  messages: HelpdeskMessage[];
  /** Some messages, or the end of one, are missing. */
  isCutShort: boolean;
}

export type NotePart =
  { heading: string } | { text: string } | { quote: string } | { list: string[] } | { link: string; label: string };

export interface Note {
  /** A ticket gets one note for each key. */
  key: string;
  parts: NotePart[];
}

/** One published language of a help centre's article. */
export interface HelpArticle {
  id: string;
  title: string;
  summary?: string | undefined;
  html: string;
  url?: string | undefined;
  updatedAt?: string | undefined;
  labels: string[];
  /** Not everyone may read it. */
  isRestricted: boolean;
  translationOf?: string | undefined;
}

/** The reason is for the card. */
export type Download = Buffer | { reason: string } | "too large";

/** A rate limit or a passing fault throws `RetryLater`, and what the operator must mend throws `SetupError`. */
export interface Helpdesk {
  system: HelpdeskSystem;
  /** Cheap, and changes nothing. */
  check(): Promise<void>;
  /** Reads one page of the help centre, which needs a permission of its own. */
  checkArticles(): Promise<void>;
  /** The name of the user whose credentials these are, who is the author of every note. */
  actsAs(): Promise<string>;
  /** The first link to a ticket of this helpdesk. Intercom is asked once for its workspace's code. */
  linkIn(text: string): Promise<{ id: string; url: string } | undefined>;
  /** Undefined when there is no such ticket. */
  read(id: string, signal?: AbortSignal): Promise<HelpdeskTicket | undefined>;
  /** Ids of the tickets that changed since then. It may add some that changed in the few minutes before. */
  changedSince(since: Date): Promise<string[]>;
  /** Only a URL that `read` gave in this process, unless `ticketId` is given: that ticket is then read again. */
  download(url: string, maxBytes: number, signal: AbortSignal, ticketId?: string): Promise<Download>;
  /** The latest first. It waits out rate limits. */
  solved(most: number, signal?: AbortSignal): Promise<HelpdeskTicket[]>;
  /** All of them or an error, never a part. It waits out rate limits. */
  articles(signal?: AbortSignal): Promise<HelpArticle[]>;
  /** Absent unless this process may write. Safe to call again with the same key. */
  addNote?(id: string, note: Note): Promise<{ id: string } | { skipped: string }>;
}

/** The customer may have seen a note, so no more may be written until a person has looked. */
export class NoteWasPublic extends Error {
  override readonly name = "NoteWasPublic";
  readonly ticketId: string;

  constructor(service: string, ticketId: string) {
    super(
      `A note of Backline's is public on ${service} ticket ${ticketId}, so the customer may have seen it. ` +
        "Backline has stopped writing notes. Find out what made it public. Then have an approver type /backline notes, and restart.",
    );
    this.ticketId = ticketId;
  }
}
