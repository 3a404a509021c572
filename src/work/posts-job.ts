import type { PostsJob } from "../../queues/jobs.ts";
import { deliverPost, type Slack } from "../slack/delivery.ts";
import { messageFor } from "../slack/draw/messages.ts";
import { loadTicket } from "../store/journal.ts";
import { loadUsage } from "../store/ledger.ts";
import type { PostEvent } from "../ticket/events.ts";
import { deliveryOf, type Post, postsOwed } from "../ticket/posts.ts";
import { refOf } from "../ticket/view.ts";
import type { Services } from "./services.ts";

/** Draws the ticket as it is now, so any number of changes since the last delivery cost one update of each message. */
export async function postsJob({ ticketId }: PostsJob, services: Services, slack: Slack): Promise<void> {
  const { db, tickets, log } = services;
  const ticket = await loadTicket(db, ticketId);
  const posts = ticket ? postsOwed(ticket) : [];
  if (!ticket || posts.length === 0) return;

  const usage = await loadUsage(db, ticketId);
  const scene = { ticketId, ticket, usage, paused: await services.isPaused(), slack };
  const record = async (event: PostEvent): Promise<void> =>
    void (await tickets.submit(ticketId, { type: "RecordPost", event }));

  const send = async (post: Post): Promise<void> => {
    const { key, edition, channel } = post;
    const delivered = await deliverPost(slack, {
      post,
      message: messageFor(post, scene),
      state: deliveryOf(ticket, key),
      since: new Date(post.shows === "card" ? ticket.openedAt : post.escalation.openedAt),
      beforePost: () => record({ type: "PostStarted", post: key }),
    });
    if ("ts" in delivered) return record({ type: "PostShown", post: key, ts: delivered.ts, edition });

    log.warn({ ticket: refOf(ticketId), channel }, `A message was not posted. ${delivered.withheld}`);
    return record({ type: "PostWithheld", post: key, reason: delivered.withheld, edition });
  };

  // Trouble with one channel must not hold back the messages for another.
  const failures: unknown[] = [];
  for (const post of posts) await send(post).catch((error) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}
