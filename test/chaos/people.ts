import { setTimeout } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { CHANNEL } from "../support/bot.ts";
import type { Rig } from "./rig.ts";
import { emailOf, isDeleted, isEdited, isInHelpdesk, isRepliedTo, textOf } from "./tickets.ts";

export interface Posted {
  n: number;
  ts: string;
  helpdeskId?: string;
}

export const REPLY = "They use Safari 17 on macOS.";

/** Nobody waits for Backline before editing, replying or deleting. It resolves when Slack has sent all that it will. */
export async function postTicket({ slack, zendesk }: Rig, n: number): Promise<Posted> {
  const text = textOf(n);
  if (isInHelpdesk(n)) {
    const { id, url } = zendesk.createTicket({
      subject: "",
      message: text,
      requester: { name: "Pat", email: emailOf(n) },
    });
    const attachments = [{ title: "A question", title_link: url, text: `${text.slice(0, 30)}…` }];
    const card = { text: "New ticket", attachments, subtype: "bot_message", bot_id: "B0DESK", user: undefined };
    return { n, ts: (await slack.post(card)).ts, helpdeskId: id };
  }

  const sent: Promise<unknown>[] = [slack.post({ text: isEdited(n) ? `${text} First try.` : text })];
  const ts = slack.messages(CHANNEL).at(-1)?.ts ?? "";
  if (isEdited(n)) sent.push(slack.edit(CHANNEL, ts, `${text} Second try.`), slack.edit(CHANNEL, ts, text));
  if (isRepliedTo(n)) sent.push(slack.post({ text: REPLY, threadTs: ts }));
  if (isDeleted(n)) sent.push(slack.remove(CHANNEL, ts));
  await Promise.all(sent);
  return { n, ts };
}

/** An approver presses whatever is waiting, and simply tries again when the bot does not answer. Gives a function that stops them. */
export function keepApproving({ slack }: Rig) {
  let approving = true;
  async function approve(ts: string) {
    const { view } = await slack
      .click({ channel: CHANNEL, ts, actionId: "approve", user: "U0LEAD" })
      .catch(() => ({ view: undefined }));
    if (view && "submit" in view) await slack.submit({ view, values: {} });
  }
  const approver = (async () => {
    for (; approving; await setTimeout(500))
      for (const { ts, blocks } of slack.messages(CHANNEL))
        if (JSON.stringify(blocks ?? []).includes('"action_id":"approve"')) await approve(ts);
  })();

  function stop() {
    approving = false;
    return approver;
  }
  onTestFinished(stop);
  return stop;
}
