import { counted, oneLine } from "../../../common/words.ts";
import { threadOf } from "../../../ticket/intake/index.ts";
import { refOf } from "../../../ticket/views/index.ts";
import type { Identity } from "../../identity.ts";
import type { SearchResult } from "../../inbox.ts";
import { escaped } from "../../mrkdwn.ts";
import { context, section, slackDate } from "../blocks.ts";
import { headline } from "../card.ts";
import type { Content } from "../messages.ts";
import { customerSuffix, threadLink } from "../render-context.ts";

const EXCERPT_LENGTH = 160;

export const SEARCH_HELP =
  'Search by words, a customer or a number, as in `/backline search acme "order export"` or `/backline search BL-12`. Narrow it with `customer:acme`, `status:open`, `since:2026-12-01` or `until:yesterday`.';

export function searchResults(result: SearchResult, identity: Identity): Content {
  if ("fault" in result) return { text: "That search could not be read.", blocks: [section(escaped(result.fault))] };
  const { found, hasMore } = result;
  if (found.length === 0) {
    const text = "No ticket that you can see matches.";
    return { text, blocks: [section(text), context(SEARCH_HELP)] };
  }

  const text = hasMore ? `The newest ${found.length} tickets that match` : `${counted(found.length, "ticket")} found`;
  const rows = found.map(({ id, ticket }) => {
    const { icon, words } = headline({ ticket });
    const link = threadLink(threadOf(ticket), identity, refOf(id));
    const heading = `${icon} *${link}* ${words}${customerSuffix(ticket)} · ${slackDate(ticket.openedAt)}`;
    return section(`${heading}\n${escaped(oneLine(ticket.cancellation ?? ticket.text, EXCERPT_LENGTH))}`);
  });
  return { text, blocks: [section(`*${text}*`), ...rows, ...(hasMore ? [context(SEARCH_HELP)] : [])] };
}
