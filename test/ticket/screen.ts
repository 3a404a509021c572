import type { WebClient } from "@slack/web-api";
import { createLog } from "../../src/common/log.ts";
import { contentOf } from "../../src/local/slack/block-kit/content.ts";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { type ApproverSettings, approversFrom } from "../../src/slack/approvers.ts";
import { messageFor } from "../../src/slack/draw/messages.ts";
import type { RenderContext } from "../../src/slack/draw/render-context.ts";
import type { PastAction } from "../../src/ticket/actions/index.ts";
import { usageOf } from "../../src/ticket/budget/index.ts";
import { deliveriesOwed } from "../../src/ticket/delivery/index.ts";
import type { story } from "./story.ts";

export const IDENTITY = {
  teamId: "T0DESK",
  enterpriseId: undefined,
  botId: "B0BOT",
  userId: "U0BOT",
  url: "https://desk.example/",
};

const log = createLog("silent", { write() {} });

/** What Slack shows of a story. A message is drawn only when the core says that it is owed, so a stale one stays stale. */
export function screenOf(
  { ticket, when }: ReturnType<typeof story>,
  settings: ApproverSettings,
  history: PastAction[],
) {
  // The client is used only to look a group up, which drawing never does.
  const slack = { identity: IDENTITY, approvers: approversFrom(settings, {} as WebClient, log) };
  const rendering = (): RenderContext => ({ ticketId: 1, ticket: ticket(), usage: usageOf([]), history, slack });
  const [thread, copies] = [new Map<string, string>(), new Map<string, string>()];
  const pinged = new Set<string>();

  return {
    rendering,
    refresh() {
      for (const delivery of deliveriesOwed(ticket())) {
        const { key, edition, threadTs } = delivery;
        const { text, blocks } = messageFor(delivery, rendering()).full;
        const content = contentOf({ text, blocks });
        (threadTs ? thread : copies).set(key, renderMessage(content));
        for (const target of content.pingTargets) pinged.add(target);
        when({ type: "RecordDelivery", event: { type: "PostShown", post: key, ts: key, edition } });
      }
    },
    card: () => thread.get("card") ?? "",
    /** Backline's messages in the thread, starting with the card. */
    thread: () => [...thread.values()],
    /** Its messages in the escalations channel. */
    copies: () => [...copies.values()],
    /** Everyone who has been notified. */
    pinged: () => [...pinged],
  };
}
