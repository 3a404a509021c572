import { headline } from "../../../src/slack/draw/card.ts";
import { openEscalations } from "../../../src/ticket/lookups.ts";
import { statusOf } from "../../../src/ticket/state.ts";
import { buttonsOn, linesOf, type Message } from "../stand-ins/slack.ts";
import type { Seen } from "./seen.ts";

/** Every ticket has one card that is up to date, every reply was heard, and no message was posted twice. */
export function checkMessages(seen: Seen) {
  const { shown, posts, store, violated } = seen;
  for (const [key, { length }] of shown) if (length > 1) violated("doubled", `${key} was posted ${length} times.`);
  for (const post of posts) if (post.subtype !== "tombstone") checkThread(post, seen);

  for (const [id, { status, tickets }] of store.incidents) {
    const [message] = shown.get(`INC-${id}`) ?? [];
    if (!message || buttonsOn(message).length > 0 !== (status === "open"))
      violated("lost", `INC-${id} is ${status}, and Slack does not show that.`);
    for (const ticketId of tickets) {
      const [card] = shown.get(`BL-${ticketId}-card`) ?? [];
      const isDeleted = card && seen.workspace.messages.get(card.thread_ts ?? "")?.subtype === "tombstone";
      const { leftIncident, followUps = [] } = store.rowIn(card?.thread_ts ?? "")?.ticket ?? {};
      const hadNewsAfterEnd =
        status === "over" && leftIncident?.id === id && followUps.some(({ substantive }) => substantive);
      const isMember = status !== "dismissed" && !hadNewsAfterEnd;
      if (card && !isDeleted && linesOf(card)[0].includes(`INC-${id}`) !== isMember)
        violated("lost", `The card of BL-${ticketId} does not show that INC-${id} is ${status}.`);
    }
  }
}

function checkThread(post: Message, { workspace, store, violated }: Seen) {
  const [, ...thread] = workspace.thread(post.ts);
  const row = store.rowIn(post.ts);
  if (!row) return violated("lost", `The post ${post.ts} never became a ticket.`);
  const { id, ticket } = row;

  const cards = thread.filter(({ metadata }) => metadata?.event_payload.key.endsWith("-card"));
  // A ticket that a person took before its card was posted needs none.
  if (cards.length === 0 && statusOf(ticket) !== "resolved") violated("lost", `BL-${id} has no card.`);
  if (statusOf(ticket) === "working") violated("lost", `BL-${id} was never finished.`);
  const { words } = headline({ ticket });
  for (const { text } of cards)
    if (!text.endsWith(words)) violated("lost", `The card says "${text}", and should say "${words}".`);

  const offered = new Set(thread.flatMap(buttonsOn).flatMap(({ value }) => /^\d+:(esc-\d+)$/.exec(value)?.[1] ?? []));
  const open = openEscalations(ticket).map((escalation) => escalation.id);
  if (open.length > 0 && offered.size === 0) violated("lost", `BL-${id} waits for a person, and shows no button.`);
  for (const escalationId of offered)
    if (!open.includes(escalationId)) violated("lost", `BL-${id} still shows the buttons of ${escalationId}.`);

  for (const { ts } of thread.filter(({ bot_id }) => !bot_id)) {
    const times = ticket.followUps.filter((reply) => reply.ts === ts).length;
    if (times > 1) violated("doubled", `BL-${id} took the reply ${ts} twice.`);
    if (times === 0) violated("lost", `BL-${id} never heard the reply ${ts}.`);
  }
}
