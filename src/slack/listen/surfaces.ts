import type { App, MessageShortcut } from "@slack/bolt";
import { NOT_AN_APPROVER } from "../../ticket/actions/index.ts";
import type { Person } from "../../ticket/escalations/index.ts";
import type { Slack } from "../delivery.ts";
import { notice, section } from "../draw/blocks.ts";
import { statusText } from "../draw/overview.ts";
import type { Inbox } from "../inbox.ts";
import { declareIncident } from "../incidents/declare.ts";
import { messageFiles } from "../message-files.ts";
import { messageLinks, messageText } from "../message-text.ts";
import { decode } from "../mrkdwn.ts";
import { lookUp } from "./lookups.ts";

const HELP = `Post a ticket in a channel that Backline is in, and it replies in the thread. Reply there to ask a follow-up, correct a detail, say what should be done, or take it over.
• \`/backline status\`: open tickets and today's spend
• \`/backline report\`: this week so far. Add \`last\` for last week, or \`details\` for the breakdown.
• \`/backline search\`: find tickets by customer, number, words, status or date
• \`/backline incident WHAT\`: declare an incident
• \`/backline pause\`: keep new tickets, but start no work and move no money
• \`/backline resume\`: carry on, with everything that waited
• \`/backline notes\`: allow helpdesk notes again, after one was found to be public
• \`/backline help\`: this`;

/** The /backline command and the "Make a ticket" shortcut. */
export function listenToSurfaces(app: App, slack: Slack, inbox: Inbox): void {
  const { client, identity, sharing } = slack;
  const isInternal = (channel: string): Promise<boolean> => sharing.isInternal(channel).catch(() => false);

  /** A modal is in no channel, so it can be shown where nothing may be posted. */
  async function showNotice(trigger: string, text: string): Promise<void> {
    await client.views.open({ trigger_id: trigger, view: notice("Backline", [section(text)]) });
  }

  async function run(word: string, by: Person): Promise<string> {
    if (word === "pause" || word === "resume") await inbox.setPaused(word === "pause", by);
    return ["", "status", "pause", "resume"].includes(word) ? statusText(await inbox.overview()) : HELP;
  }

  /** Gives the reason when it made no ticket. */
  async function makeTicket({ channel, message, user, action_ts }: MessageShortcut): Promise<string | undefined> {
    if (!(await isInternal(channel.id))) {
      return "Backline replies with account details, so it works only in channels that it can see are not shared outside.";
    }
    const { channel: info } = await client.conversations.info({ channel: channel.id });
    if (!info?.is_member) return "Invite Backline to this channel first, so that it can reply.";

    const text = message.bot_id === identity.botId ? "" : messageText(message, identity.userId);
    if (text === "") return "That message has nothing for Backline to look into.";
    const thread = { channel: channel.id, ts: message.thread_ts ?? message.ts };
    const replyTs = thread.ts === message.ts ? undefined : message.ts;
    const post = {
      thread,
      replyTs,
      repliesFrom: Number(action_ts),
      text,
      links: messageLinks(message),
      ...messageFiles(message),
      author: user.id,
    };
    const made = (await inbox.open(post)) || (await inbox.treatAsTicket(thread, user.id));
    return made ? undefined : "That thread is already a ticket.";
  }

  app.command("/backline", async ({ ack, command, respond }) => {
    const [word = ""] = command.text.trim().toLowerCase().split(/\s+/);
    const internal = await isInternal(command.channel_id);
    const isLookup = word === "report" || word === "search";
    if (isLookup && internal) {
      // A busy week can take longer to add up than Slack waits for an acknowledgement.
      await ack();
      const { full, plain } = await lookUp(command, slack, inbox);
      await respond(full).catch(() => respond(plain));
      return;
    }

    const by = { id: command.user_id, name: command.user_name };
    if (word === "incident" && internal) {
      const words = decode(command.text).trim().slice(word.length);
      return ack(await declareIncident(words, { by: by.id, channel: command.channel_id }, slack, inbox));
    }
    if (word === "notes" && internal) {
      if (!(await slack.approvers.controls([])).approvers.has(by.id)) return ack(NOT_AN_APPROVER);
      await inbox.resumeNotes();
      return ack("Notes in the helpdesk are allowed again. Restart Backline's workers to have them written.");
    }
    const text = isLookup ? "Ask for that in an internal channel that Backline can see." : await run(word, by);
    if (internal) return ack(text);
    await showNotice(command.trigger_id, text);
    return ack();
  });

  app.shortcut<MessageShortcut>("make_ticket", async ({ ack, shortcut }) => {
    const problem = await makeTicket(shortcut);
    if (problem) await showNotice(shortcut.trigger_id, problem);
    await ack();
  });
}
