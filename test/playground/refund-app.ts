import type { App, BlockButtonAction, MessageShortcut } from "@slack/bolt";
import type { KnownBlock, ModalView, MrkdwnElement } from "@slack/types";
import { plain } from "./small-app.ts";

const mrkdwn = (text: string): MrkdwnElement => ({ type: "mrkdwn", text, verbatim: true });
const option = (text: string) => ({ text: plain(text), value: text.toLowerCase() });

const CARD: KnownBlock[] = [
  { type: "header", text: plain(":raising_hand: Refund $149.00 to Acme?") },
  {
    type: "section",
    text: mrkdwn("<@U0LEAD>, Acme was *charged twice* for `in_1042`.\n> Both charges went through on 3 May."),
    fields: [mrkdwn("*Customer*\nAcme Ltd"), mrkdwn("*Plan*\nTeam, monthly")],
  },
  { type: "divider" },
  { type: "actions", elements: [{ type: "button", action_id: "approve", text: plain("Approve…"), style: "primary" }] },
  { type: "context", elements: [mrkdwn(":mag: Found by _Billing_ · <!date^1700000000^{date_short}|14 Nov>")] },
];

const FORM: ModalView = {
  type: "modal",
  callback_id: "refund",
  title: plain("Approve the refund"),
  submit: plain("Confirm"),
  blocks: [
    {
      type: "input",
      block_id: "decision",
      label: plain("Decision"),
      element: {
        type: "radio_buttons",
        action_id: "value",
        options: [{ ...option("Approve"), description: plain("Pays at once") }, option("Reject")],
        initial_option: { ...option("Approve"), description: plain("Pays at once") },
      },
    },
    {
      type: "input",
      block_id: "amount",
      label: plain("Amount"),
      hint: plain("At most $149."),
      element: { type: "number_input", action_id: "value", is_decimal_allowed: true, initial_value: "149" },
    },
    {
      type: "input",
      block_id: "reason",
      label: plain("Reason"),
      element: { type: "static_select", action_id: "value", options: [option("Duplicate"), option("Goodwill")] },
    },
    {
      type: "input",
      block_id: "tell",
      label: plain("Tell"),
      optional: true,
      element: {
        type: "checkboxes",
        action_id: "value",
        options: [option("Customer"), option("Finance"), option("Sales")],
        initial_options: [option("Customer")],
      },
    },
    {
      type: "input",
      block_id: "note",
      label: plain("Note"),
      optional: true,
      element: { type: "plain_text_input", action_id: "value", multiline: true },
    },
  ],
};

/** Offers a refund on each ticket, which only the lead may approve. Returns the refunds as they are approved. */
export function offerRefunds(app: App): string[] {
  const refunds: string[] = [];
  let ticketUrl = "";

  app.message(async ({ message, say }) => {
    if (message.subtype || message.thread_ts) return;
    ticketUrl = `https://team.slack.example/archives/${message.channel}/p${message.ts.replace(".", "")}`;
    await say({ thread_ts: message.ts, text: "Refund?", blocks: CARD });
  });
  app.action<BlockButtonAction>("approve", async ({ ack, body, client }) => {
    await ack();
    if (body.user.id === "U0LEAD") await client.views.open({ trigger_id: body.trigger_id, view: FORM });
    else {
      const place = { channel: body.container.channel_id, thread_ts: body.container.thread_ts };
      await client.chat.postEphemeral({ ...place, user: body.user.id, text: "Only a lead can approve this." });
    }
  });
  app.view("refund", async ({ ack, view }) => {
    const { amount, decision, reason, tell } = view.state.values;
    const dollars = Number(amount?.value?.value);
    if (dollars > 149) return ack({ response_action: "errors", errors: { amount: "That is more than was charged." } });
    const told = tell?.value?.selected_options?.map(({ value }) => value);
    refunds.push(
      `${decision?.value?.selected_option?.value} ${dollars} ${reason?.value?.selected_option?.value} ${told}`,
    );
    await ack();
  });
  app.command("/backline", ({ ack, command }) => ack(`You asked for ${command.text}.`));
  app.shortcut<MessageShortcut>("make_ticket", async ({ ack, respond, shortcut }) => {
    await ack();
    await respond(`Made a ticket of: ${shortcut.message.text}`);
  });
  app.event("app_home_opened", async ({ event, client }) => {
    const waiting: KnownBlock = {
      type: "section",
      text: mrkdwn(`<${ticketUrl}|BL-1> is waiting for <@${event.user}>`),
      accessory: { type: "button", action_id: "approve", text: plain("Approve…") },
    };
    await client.views.publish({ user_id: event.user, view: { type: "home", blocks: [waiting] } });
  });
  return refunds;
}
