/** A ticket as a report names it. Slack links it to its thread. */
export interface TicketLink {
  ticket: string;
  thread: { channel: string; ts: string } | null;
}

/** Plain text, or text and links in a row. `articleFrom` is the id of a ticket to write an article from. */
export type Line = string | { parts: (string | TicketLink)[]; articleFrom?: number };

export interface Section {
  title: string;
  lines: Line[];
}

/** A report in words, ready for Slack or a terminal. */
export interface Digest {
  title: string;
  /** The team against one agent, in one sentence. The last section has it too. */
  verdict: string;
  sections: Section[];
  footnote: string;
  /** For the report's thread. */
  details: { sections: Section[]; chart: Chart | null; footnote: string };
}

/** Each series has one value for each category. */
export interface Chart {
  title: string;
  categories: string[];
  series: { name: string; values: number[] }[];
}

export function chartSection({ title, categories, series }: Chart): Section {
  const lines = categories.map((category, index) => {
    return `${category}: ${series.map(({ name, values }) => `${name.toLowerCase()} ${values[index]?.toLocaleString("en-US")}`).join(", ")}`;
  });
  return { title, lines };
}
