import type { App } from "@slack/bolt";
import { LRUCache } from "lru-cache";
import { cardThreadOf } from "../../ticket/delivery/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import type { Slack } from "../delivery.ts";
import { homeView } from "../draw/overview.ts";
import type { Inbox, Overview } from "../inbox.ts";

/** Slack says when the tab is opened, and never when it is left. So it is kept current for a working day after. */
const VIEWERS = { max: 200, ttl: 8 * 3_600_000, noUpdateTTL: true };

/** Draws the Home tab when it is opened. Gives a periodic task that draws it again for those to whom it would now differ. */
export function listenForHome(app: App, slack: Slack, inbox: Inbox): () => Promise<void> {
  const shown = new LRUCache<string, string>(VIEWERS);
  let lastSeen = "";

  async function publish(userIds: readonly string[], overview: Overview): Promise<void> {
    const [all, controls] = await Promise.all([inbox.openTickets(), slack.approvers.controls([])]);
    const channelOf = (ticket: Ticket): string => cardThreadOf(ticket)?.channel ?? "";
    for (const userId of userIds) {
      const standing = await slack.members.standingOf(userId);
      const visible = await slack.members.visibleTo(
        userId,
        all.map(({ ticket }) => channelOf(ticket)),
      );
      const open = all.filter(({ ticket }) => visible.has(channelOf(ticket)));
      const view = homeView({ open, overview, viewer: { userId, standing, controls }, slack });
      const drawn = JSON.stringify(view);
      if (shown.get(userId) === drawn) continue;
      await slack.client.views.publish({ user_id: userId, view });
      shown.set(userId, drawn);
    }
  }

  app.event("app_home_opened", async ({ event: { tab, user } }) => {
    if (tab !== "home") return;
    shown.delete(user);
    await publish([user], await inbox.overview());
  });

  return async () => {
    const viewers = [...shown.keys()];
    if (viewers.length === 0) return;
    const overview = await inbox.overview();
    const seen = JSON.stringify(overview);
    if (seen !== lastSeen) await publish(viewers, overview);
    lastSeen = seen;
  };
}
