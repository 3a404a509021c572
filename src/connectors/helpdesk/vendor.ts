import type { HelpArticle, HelpdeskMessage, HelpdeskSystem, HelpdeskTicket } from "./helpdesk.ts";

/** A message as the helpdesk holds it. */
export interface Comment extends Omit<HelpdeskMessage, "text" | "isOurs"> {
  html: string;
  /** Written by the user whose credentials Backline has. */
  isByOurUser: boolean;
  /** Addresses of its attachments in which the helpdesk found malware. */
  infected?: string[];
}

export interface VendorTicket extends Omit<HelpdeskTicket, "messages"> {
  comments: Comment[];
}

export type WrittenComment = Pick<Comment, "id" | "html" | "isPrivate">;

/** A ticket at one moment, as far as writing a note needs it. */
export interface NoteTarget {
  /** Those by our user. */
  comments: WrittenComment[];
  /** Why it takes no note, if it takes none. */
  refusal: string | undefined;
  /** Gives the comments by our user that the response shows. "changed": the ticket has moved on since that moment. */
  write(html: string): Promise<WrittenComment[] | "changed" | { skipped: string }>;
}

/** What differs between helpdesks. Every id that it is given is made of digits. */
export interface Vendor {
  system: HelpdeskSystem;
  name: string;
  /** Where its API is: the one origin that may be sent a token. */
  origin: string;
  /** Absent when its files need no token. Given one that was refused, it gets another. */
  fileToken?(refused?: string): Promise<string>;
  /** Whether it stores the pictures that are pasted into a message at that address, and lists them nowhere else. */
  holdsPicture?(url: URL): boolean;
  actsAs(): Promise<string>;
  check(): Promise<void>;
  checkArticles(): Promise<void>;
  ticketAt(link: URL): Promise<{ id: string; url: string } | undefined>;
  read(id: string, signal?: AbortSignal): Promise<VendorTicket | undefined>;
  changedSince(since: Date): Promise<{ id: string; updatedAt: number }[]>;
  solvedIds(most: number, signal?: AbortSignal): Promise<string[]>;
  articles(signal?: AbortSignal): Promise<HelpArticle[]>;
  noteTarget(id: string): Promise<NoteTarget | undefined>;
}
