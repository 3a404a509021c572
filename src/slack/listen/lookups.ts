import type { KnownBlock } from "@slack/types";
import { threadOf } from "../../ticket/intake/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import type { Slack } from "../delivery.ts";
import { section } from "../draw/blocks.ts";
import { resolutionBlocks } from "../draw/memory/related.ts";
import { SEARCH_HELP, searchResults } from "../draw/memory/search-results.ts";
import type { Content, Message } from "../draw/messages.ts";
import { weeklyReportMessages } from "../draw/weekly-report.ts";
import type { ChannelFilter, Inbox } from "../inbox.ts";
import type { Standing } from "../members.ts";
import { decode } from "../mrkdwn.ts";

// What shows a person tickets away from their threads, and so only those that they may see.

const REFUSALS: Record<Exclude<Standing, "member">, string> = {
  guest: "Search and the report are for full members of the workspace.",
  outsider: "Search and the report are for members of this organisation.",
  unknown: "Backline cannot check who you are. The app needs the `users:read` scope.",
};

/** The reply to `/backline search` or `/backline report`. */
export async function lookUp(
  { text, user_id: userId }: { text: string; user_id: string },
  { members, identity }: Slack,
  inbox: Inbox,
): Promise<Pick<Message, "full" | "plain">> {
  const only = (content: Content): Pick<Message, "full" | "plain"> => ({ full: content, plain: content });
  const saying = (words: string): Content => ({ text: words, blocks: [section(words)] });
  const standing = await members.standingOf(userId);
  if (standing !== "member") return only(saying(REFUSALS[standing]));

  const visible: ChannelFilter = (channels) => members.visibleTo(userId, channels);
  const [word = "", ...rest] = text.trim().split(/\s+/);
  if (word.toLowerCase() === "search") {
    if (rest.length === 0) return only(saying(SEARCH_HELP));
    return only(searchResults(await inbox.search(decode(rest.join(" ")), visible), identity));
  }

  const has = (option: string): boolean => rest.some((given) => given.toLowerCase() === option);
  const digest = await inbox.report(has("last") ? "last_week" : "this_week", visible);
  const hint = `\`/backline report ${has("last") ? "last " : ""}details\` has the breakdown.`;
  const { report, details } = weeklyReportMessages(digest, { name: "on-request", identity, hint });
  return has("details") ? details : report;
}

/** How people resolved the tickets that are like this one, for its Evidence form. */
export async function similarResolutions(
  { ticketId, ticket, userId }: { ticketId: number; ticket: Ticket; userId: string },
  { members, identity }: Slack,
  inbox: Inbox,
): Promise<KnownBlock[]> {
  const { similar } = await inbox.related(ticketId, ticket, async (channels) =>
    channels.length === 0
      ? new Set()
      : members.visibleTo(userId, [...(await members.visibleIn(threadOf(ticket)?.channel ?? "", channels))]),
  );
  const blocks = await Promise.all(
    similar.map(async (one) => resolutionBlocks(one, await inbox.load(one.id), identity)),
  );
  return blocks.flat();
}
