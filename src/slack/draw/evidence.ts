import type { KnownBlock, ModalView } from "@slack/types";
import { counted, listed } from "../../common/words.ts";
import type { Board, BoardEntry } from "../../ticket/facts/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import { escaped } from "../mrkdwn.ts";
import { context, notice, section, slackDate } from "./blocks.ts";
import { objectionsTo } from "./card.ts";
import { linkedSource } from "./sources.ts";

/** Two blocks each, in a modal of at most 100. */
const MAX_ENTRIES_SHOWN = 45;
const VALUE_LENGTH = 2_000;
const TEXT_LENGTH = 3_000;

/** The blackboard: each fact, where it came from, who found it and when. */
export function evidenceView(
  ticketId: number,
  ticket: Ticket,
  board: Board,
  resolutions: KnownBlock[] = [],
): ModalView {
  const entries = [...board.values()]
    .flatMap((sides) => sides.map((entry) => ({ entry, disputed: sides.length > 1 })))
    // A Redis hash keeps no order.
    .toSorted((a, b) => sortKey(a.entry).localeCompare(sortKey(b.entry)));
  const hidden = entries.length - MAX_ENTRIES_SHOWN;
  return notice(`Evidence · ${refOf(ticketId)}`, [
    ...objectionsTo(ticket, TEXT_LENGTH),
    context(
      entries.length > 0 ? "Code read each of these from its source, or worked it out." : "Nothing has been found yet.",
    ),
    ...entries.slice(0, MAX_ENTRIES_SHOWN).flatMap(({ entry, disputed }) => entryBlocks(entry, disputed)),
    ...(hidden > 0 ? [context(`\`backline show ${refOf(ticketId)}\` has ${counted(hidden, "more fact")}.`)] : []),
    ...resolutions,
  ]);
}

function sortKey({ support, article, key }: BoardEntry): string {
  return `${support[0]?.specialist} ${article ? 1 : 0} ${key}`;
}

function entryBlocks(entry: BoardEntry, disputed: boolean): KnownBlock[] {
  const finders = listed([...new Set(entry.support.map(({ specialist }) => specialist))]);
  const when = slackDate(entry.support[0]?.at ?? "");
  const how = entry.source.startsWith("person:") ? `Told to ${finders}` : `Found by ${finders}`;
  return [
    section(`*${linkedSource(entry)}*\n${escaped(entry.value)}`, VALUE_LENGTH),
    context([disputed && ":warning: Disputed", how, when].filter(Boolean).join(" · ")),
  ];
}
