import { setTimeout } from "node:timers/promises";
import { BOT } from "../../src/local/slack/ids.ts";
import type { Delivery, Receipt, Transport } from "../../src/local/slack/transport.ts";

type Send = () => Promise<Receipt>;
type Disorder = (send: Send) => Promise<Receipt>;
interface Said {
  subtype?: string;
  user?: string;
}

/** How many events a fault spoils. Any five tickets in a row have more, among them a post with its edits. */
const EVENTS = 8;
const LATE_MS = 8_000;
const RETRY_MS = 2_000;
const DELETION_RETRIES = 60;

function messageIn({ payload }: Delivery) {
  const event = payload.event as Said & { message?: Said };
  return event.message ?? event;
}

/** Stands between Slack and Backline, and spoils the delivery of what people write. */
export function unreliableEvents() {
  const disorders = new Set<Disorder>();

  /** Resolves when the next few events have been through it. */
  function spoil(disorder: Disorder) {
    return new Promise((resolve) => {
      const receipts: Promise<Receipt>[] = [];
      function counted(send: Send) {
        const receipt = disorder(send);
        if (receipts.push(receipt) === EVENTS) {
          disorders.delete(counted);
          resolve(Promise.all(receipts));
        }
        return receipt;
      }
      disorders.add(counted);
    });
  }

  const relay =
    (transport: Transport): Transport =>
    async (delivery) => {
      if (delivery.kind !== "events_api" || messageIn(delivery).user === BOT.userId) return transport(delivery);
      const send: Send = () => transport(delivery);
      let receipt = await [...disorders].reduce<Send>((inner, disorder) => () => disorder(inner), send)();
      // The local Slack gives up within a second, and Backline must then find the message in the channel's history. A
      // deletion leaves nothing there, so it is retried for minutes, as by the real Slack.
      const retries = messageIn(delivery).subtype === "message_deleted" ? DELETION_RETRIES : 0;
      for (let retry = 0; retry < retries && !receipt.acked; retry++) receipt = await setTimeout(RETRY_MS).then(send);
      return receipt;
    };

  return {
    relay,
    late: () => spoil((send) => setTimeout(LATE_MS).then(send)),
    /** Two copies race, and another follows when the work is done. */
    repeated: () =>
      spoil(async (send) => {
        const [receipt] = await Promise.all([send(), send(), setTimeout(LATE_MS).then(send)]);
        return receipt;
      }),
    reversed() {
      const held: (() => Promise<void>)[] = [];
      return spoil(
        (send) =>
          new Promise((resolve) => {
            if (held.unshift(() => send().then(resolve)) === EVENTS)
              void held.reduce((earlier, next) => earlier.then(next), Promise.resolve());
          }),
      );
    },
  };
}
