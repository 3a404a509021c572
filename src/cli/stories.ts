import type { LocalZendesk } from "../local/helpdesk/local-zendesk.ts";
import type { Story } from "../local/playground/screens.ts";
import type { LocalSlack } from "../local/slack/local-slack.ts";
import { openHelpdeskTicket, sampleTickets } from "./sample.ts";
import { CAST, CHANNELS } from "./trial.ts";

/** What the playground can play for the sample company. */
export function sampleStories(slack: LocalSlack, zendesk: LocalZendesk): Story[] {
  const [channel, user] = [CHANNELS.support, CAST.agent];
  return [
    {
      label: "Play an outage",
      async play() {
        for (const text of await sampleTickets("outage")) await slack.post({ channel, text, user });
        return { channel: CHANNELS.escalations };
      },
    },
    {
      label: "Link a Zendesk ticket",
      async play() {
        const { ts } = await slack.post({ channel, text: openHelpdeskTicket(zendesk).post, user });
        return { channel, ts };
      },
    },
  ];
}
