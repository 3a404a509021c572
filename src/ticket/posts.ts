import { type Escalation, followsAnApproval } from "./escalation.ts";
import type { PostEvent, Recorded } from "./events.ts";
import { isRevivable } from "./no-request.ts";
import { type Delivery, isClosed, statusOf, type Ticket } from "./state.ts";

/** A Slack message that a ticket keeps current. Without `threadTs` it is at the top level of its channel. */
export type Post = { key: string; edition: number; channel: string; threadTs?: string } & (
  | { shows: "card" }
  | { shows: "escalation" | "alert" | "reminder" | "backup"; escalation: Escalation }
);

const UNSENT: Delivery = { shown: 0, ts: null, started: false, attempts: 0, heldUntil: null };

/** Longer than a request to Slack can last. */
export const POST_LEASE_MS = 12_000;
/** A request whose connection broke may still land, so it is given time to before anyone looks for it. */
const SETTLE_MS = 3_000;

/** False when another sender has moved the message on since this one read it. */
export function isCurrent(ticket: Ticket, event: PostEvent): boolean {
  const { attempts, ts } = deliveryOf(ticket, event.post);
  return event.type !== "PostStarted" || (event.attempt === attempts + 1 && event.replaces === ts);
}

export function deliveryAfter(was: Delivery, event: Recorded<PostEvent>): Delivery {
  const at = Date.parse(event.at);
  switch (event.type) {
    case "PostStarted":
      return { ...was, started: was.started || !event.update, attempts: event.attempt, heldUntil: at + POST_LEASE_MS };
    case "PostFailed":
      // Its turn has passed to another sender, whose newer drawing it may have covered.
      if (event.attempt !== was.attempts) return event.mayHaveLanded ? { ...was, shown: 0 } : was;
      return { ...was, heldUntil: event.mayHaveLanded ? at + SETTLE_MS : null };
    case "PostShown":
      return { ...was, shown: event.edition, ts: event.ts, started: false, heldUntil: null };
    case "PostWithheld":
      return { ...was, shown: event.edition, heldUntil: null };
  }
}

export function deliveryOf({ deliveries }: Ticket, key: string): Delivery {
  return deliveries[key] ?? UNSENT;
}

/**
 * Questions and approvals call on someone, and only a new message notifies. The other kinds are how the ticket
 * ended up, which is the card's to show.
 */
export function hasOwnMessage({ kind }: Escalation): boolean {
  return kind === "question" || kind === "approval";
}

/** The card of what was taken for no request holds the button that undoes that, so it must be posted. */
function isOver(ticket: Ticket): boolean {
  return isClosed(ticket) && statusOf(ticket) !== "escalated" && !isRevivable(ticket);
}

/** The messages that are behind the ticket, in the order to send them. */
export function postsOwed(ticket: Ticket): Post[] {
  const { slack, escalationsChannel, edition } = ticket;
  if (!slack) return [];

  const inThread = { channel: slack.channel, threadTs: slack.ts };
  const posts: Post[] = [{ key: "card", shows: "card", edition, ...inThread }];
  for (const escalation of ticket.escalations) {
    const { id } = escalation;
    const copy = { shows: "escalation", escalation, edition: escalation.edition } as const;
    if (hasOwnMessage(escalation)) posts.push({ key: id, ...copy, ...inThread });
    if (escalationsChannel) posts.push({ key: `${id}-copy`, ...copy, channel: escalationsChannel });
    // An edit to the card notifies nobody, and whoever approved believes that the matter is closed.
    const alert = followsAnApproval(escalation) ? (["alert"] as const) : [];
    // A call is made once, and drawn again only to be blanked.
    const callEdition = ticket.erased ? escalation.edition : 1;
    for (const step of [...alert, ...escalation.nudges])
      posts.push({ key: `${id}-${step}`, shows: step, escalation, edition: callEdition, ...inThread });
  }

  return posts.filter((post) => {
    const { shown, ts, started } = deliveryOf(ticket, post.key);
    // What nobody has seen yet is not worth posting once it is over.
    const over = post.shows === "card" ? isOver(ticket) : post.escalation.status !== "open";
    return shown < post.edition && !(over && ts === null && !started);
  });
}
