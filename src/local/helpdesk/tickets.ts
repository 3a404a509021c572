import { randomUUID } from "node:crypto";
import { decodeHTML, escapeUTF8 } from "entities";

export interface Person {
  id: number;
  name: string;
  email: string | undefined;
  role: "customer" | "agent";
  organisation?: string | undefined;
}

interface Upload {
  name: string;
  mediaType: string;
  content: Uint8Array | string;
  /** Where the helpdesk says that it is. Absent: on the helpdesk itself. */
  url?: string;
}

interface StoredFile extends Upload {
  id: number;
  token: string;
}

export interface StoredComment {
  id: number;
  at: Date;
  author: Person;
  isPublic: boolean;
  html: string;
  files: StoredFile[];
}

export interface StoredTicket {
  id: string;
  subject: string;
  requester: Person;
  status: "open" | "solved" | "closed";
  updatedAt: Date;
  comments: StoredComment[];
}

/** Plain text, or either of `text` and `html` with files. */
type Writing = string | { text?: string; html?: string; attachments?: Upload[] };

interface NewTicket {
  subject: string;
  message: Writing;
  requester: { name: string; email?: string };
  organisation?: string;
}

interface ShownComment {
  id: string;
  at: string;
  author: string;
  from: "customer" | "agent" | "backline";
  isPublic: boolean;
  html: string;
  text: string;
}

export const BACKLINE: Person = { id: 1, name: "Backline", email: "backline@support.example", role: "agent" };
const AGENT: Person = { id: 2, name: "Sam Agent", email: "sam@support.example", role: "agent" };

/** What people do and see in a helpdesk, whichever vendor's it is. */
export interface HelpdeskPeople {
  createTicket(ticket: NewTicket): { id: string; url: string };
  /** It opens a solved ticket again. */
  customerWrites(id: string, message: Writing): void;
  agentReplies(id: string, message: Writing): void;
  agentNotes(id: string, message: Writing): void;
  /** With `closed`, for good: the ticket then takes no comment. */
  solve(id: string, options?: { closed?: boolean }): void;
  /** All that was written through the API, whether or not it is private. */
  notesOn(id: string): ShownComment[];
  ticket(id: string): { subject: string; status: StoredTicket["status"]; comments: ShownComment[] };
  /** Gives a function that stops listening. */
  onChange(listener: (ticketId: string) => void): () => void;
}

export interface TicketStore {
  tickets: Map<string, StoredTicket>;
  users: Person[];
  files: Map<string, StoredFile>;
  comment(ticket: StoredTicket, author: Person, isPublic: boolean, writing: Writing): StoredComment;
  people: HelpdeskPeople;
}

export function createTicketStore(urlOf: (id: string) => string): TicketStore {
  const tickets = new Map<string, StoredTicket>();
  const users = [BACKLINE, AGENT];
  const files = new Map<string, StoredFile>();
  const listeners = new Set<(ticketId: string) => void>();
  let lastId = 9_000;

  function stored(id: string): StoredTicket {
    const ticket = tickets.get(id);
    if (!ticket) throw new Error(`The local helpdesk has no ticket ${id}.`);
    return ticket;
  }

  /** Times are in whole seconds, and each change takes a new one, so that a stale stamp always shows. */
  function touch(ticket: StoredTicket): void {
    ticket.updatedAt = new Date(Math.max(Math.floor(Date.now() / 1_000) * 1_000, ticket.updatedAt.getTime() + 1_000));
    for (const listener of listeners) listener(ticket.id);
  }

  function comment(ticket: StoredTicket, author: Person, isPublic: boolean, writing: Writing): StoredComment {
    const {
      text = "",
      html = htmlOf(text),
      attachments = [],
    } = typeof writing === "string" ? { text: writing } : writing;
    const attached = attachments.map((upload) => ({ ...upload, id: ++lastId, token: randomUUID() }));
    for (const file of attached) files.set(file.token, file);
    const added = { id: ++lastId, at: new Date(), author, isPublic, html, files: attached };
    ticket.comments.push(added);
    touch(ticket);
    return added;
  }

  const people: HelpdeskPeople = {
    createTicket({ subject, message, requester: { name, email }, organisation }) {
      const id = String(1_001 + tickets.size);
      const requester: Person = { id: ++lastId, name, email, role: "customer", organisation };
      const ticket: StoredTicket = { id, subject, requester, status: "open", updatedAt: new Date(0), comments: [] };
      users.push(requester);
      tickets.set(id, ticket);
      comment(ticket, requester, true, message);
      return { id, url: urlOf(id) };
    },
    customerWrites(id, message) {
      const ticket = stored(id);
      if (ticket.status === "solved") ticket.status = "open";
      comment(ticket, ticket.requester, true, message);
    },
    agentReplies: (id, message) => void comment(stored(id), AGENT, true, message),
    agentNotes: (id, message) => void comment(stored(id), AGENT, false, message),
    solve: (id, { closed = false } = {}) => touch(Object.assign(stored(id), { status: closed ? "closed" : "solved" })),
    notesOn: (id) => people.ticket(id).comments.filter(({ from }) => from === "backline"),
    ticket(id) {
      const { subject, status, comments } = stored(id);
      return { subject, status, comments: comments.map(shown) };
    },
    onChange(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
  return { tickets, users, files, comment, people };
}

function htmlOf(text: string): string {
  return `<p>${escapeUTF8(text).replaceAll("\n", "<br>")}</p>`;
}

/** As Zendesk's plain body is: it keeps the words that the HTML hides. */
export function plainBody(html: string): string {
  return decodeHTML(html.replace(/<br>|<\/(?:p|li|div)>/g, "\n").replace(/<[^<>]*>/g, "")).trim();
}

function shown({ id, at, author, isPublic, html }: StoredComment): ShownComment {
  const from = author === BACKLINE ? "backline" : author.role;
  return { id: String(id), at: at.toISOString(), author: author.name, from, isPublic, html, text: plainBody(html) };
}
