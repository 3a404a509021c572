import type { KnownBlock, ModalView } from "@slack/types";
import { counted, listed } from "../../common/words.ts";
import type { Board, BoardEntry } from "../../ticket/facts/index.ts";
import { refOf } from "../../ticket/views/index.ts";
import { escaped } from "../mrkdwn.ts";
import { context, notice, section } from "./blocks.ts";
import { linkedSource } from "./sources.ts";

/** Two blocks each, in a modal of at most 100. */
const MAX_CLAIMS_SHOWN = 45;
const VALUE_LENGTH = 2_000;

/** The blackboard: each fact, where it came from, who found it and when. */
export function evidenceView(ticketId: number, board: Board): ModalView {
  const entries = [...board.values()]
    .flatMap((sides) => sides.map((claim) => ({ claim, disputed: sides.length > 1 })))
    // A Redis hash keeps no order.
    .toSorted((a, b) => sortKey(a.claim).localeCompare(sortKey(b.claim)));
  const hidden = entries.length - MAX_CLAIMS_SHOWN;
  return notice(`Evidence · ${refOf(ticketId)}`, [
    context(
      entries.length > 0
        ? "Each of these was read from its source by code, not written by a model."
        : "Nothing has been found yet.",
    ),
    ...entries.slice(0, MAX_CLAIMS_SHOWN).flatMap(({ claim, disputed }) => claimBlocks(claim, disputed)),
    ...(hidden > 0 ? [context(`\`backline show ${refOf(ticketId)}\` has ${counted(hidden, "more fact")}.`)] : []),
  ]);
}

function sortKey({ support, article, key }: BoardEntry): string {
  return `${support[0]?.specialist} ${article ? 1 : 0} ${key}`;
}

function claimBlocks(claim: BoardEntry, disputed: boolean): KnownBlock[] {
  const finders = listed([...new Set(claim.support.map(({ specialist }) => specialist))]);
  const at = claim.support[0]?.at ?? "";
  const when = `<!date^${Math.floor(Date.parse(at) / 1_000)}^{date_short_pretty} at {time}|${at.slice(0, 16).replace("T", " ")} UTC>`;
  const how = claim.source.startsWith("person:") ? `Told to ${finders}` : `Found by ${finders}`;
  return [
    section(`*${linkedSource(claim)}*\n${escaped(claim.value)}`, VALUE_LENGTH),
    context([disputed && ":warning: Disputed", how, when].filter(Boolean).join(" · ")),
  ];
}
