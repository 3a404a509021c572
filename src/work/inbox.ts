import type { Inbox } from "../slack/listeners.ts";
import { loadTicket, ticketInThread } from "../store/journal.ts";
import type { Services } from "./services.ts";

export function slackInbox({ db, tickets }: Services): Inbox {
  return {
    async receive(arrival) {
      if (arrival.kind === "ticket") {
        await tickets.open({ text: arrival.text, name: null, slack: arrival.thread });
        return;
      }
      const ticketId = await ticketInThread(db, arrival.thread);
      if (ticketId !== undefined) await tickets.submit(ticketId, arrival.command);
    },
    load: (ticketId) => loadTicket(db, ticketId),
    submit: async (ticketId, command) => Boolean((await tickets.submit(ticketId, command))?.events.length),
  };
}
