/** What the page shows beside a ticket's thread. */
export type Inspection = {
  ref: string;
  status: string;
  plan: { id: string; note: string; status: string }[];
  facts: { value: string; source: string; foundBy: string[]; disputed: boolean }[];
  budget: { label: string; used: number; limit: number; text: string }[];
  helpdesk?: HelpdeskTicket;
};

export type HelpdeskTicket = {
  id: string;
  subject: string;
  comments: { id: string; author: string; isPublic: boolean; text: string }[];
  /** Backline's, for the agent to start from. */
  draft: string | null;
};

/** Null when the thread is not a ticket. */
export type Inspect = (channel: string, ts: string) => Promise<Inspection | null>;
