import { type DraftUse, useOfDraft } from "../common/draft-use.ts";
import { mean } from "./statistics.ts";

/** "no_draft": the mode wrote none. */
export interface Likeness {
  use: DraftUse["use"] | "no_draft";
  nearness: number;
}

export interface AgainstSent {
  asIs: number;
  edited: number;
  unused: number;
  noDraft: number;
  /** The mean over all tickets, with 0 for one that has no draft. */
  nearness: number | null;
  tickets: (Likeness & { id: string })[];
}

/** An agent may answer in several messages, or first say only that they are looking, so the nearest counts. */
export function likenessTo(sent: readonly string[], draft: string | null): Likeness {
  if (!draft) return { use: "no_draft", nearness: 0 };
  return [sent.join("\n\n"), ...(sent.length > 1 ? sent : [])]
    .map((reply) => useOfDraft(draft, reply))
    .reduce((best, next) => (next.nearness > best.nearness ? next : best));
}

export function againstSent(tickets: AgainstSent["tickets"]): AgainstSent {
  const count = (use: Likeness["use"]): number => tickets.filter((ticket) => ticket.use === use).length;
  return {
    asIs: count("as_is"),
    edited: count("edited"),
    unused: count("unused"),
    noDraft: count("no_draft"),
    nearness: mean(tickets.map(({ nearness }) => nearness)),
    tickets,
  };
}
