import type { AddressInfo } from "node:net";
import { App, LogLevel, type ReceiverEvent } from "@slack/bolt";
import type { ModalView } from "@slack/types";
import { describe, expect, type TestContext, test } from "vitest";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { type LocalSlack, startLocalSlack, type View } from "../../src/local/slack/local-slack.ts";

const channel = "C0SUPPORT";
const plain = (text: string) => ({ type: "plain_text" as const, text });

class RecordingApp extends App {
  readonly heard: ReceiverEvent[] = [];

  override async processEvent(event: ReceiverEvent): Promise<void> {
    this.heard.push(event);
    return super.processEvent(event);
  }
}

const ignore = () => {};
const silent = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setName: ignore,
  setLevel: ignore,
  getLevel: () => LogLevel.ERROR,
};

const refundForm: ModalView = {
  type: "modal",
  callback_id: "refund",
  private_metadata: "ticket-1",
  title: plain("Refund"),
  submit: plain("Send"),
  blocks: [
    {
      type: "input",
      block_id: "note",
      label: plain("Note"),
      element: { type: "plain_text_input", action_id: "text", max_length: 20 },
    },
    {
      type: "input",
      block_id: "amount",
      label: plain("Amount"),
      element: {
        type: "number_input",
        action_id: "usd",
        is_decimal_allowed: true,
        initial_value: "149",
        min_value: "1",
      },
    },
    {
      type: "input",
      block_id: "reason",
      label: plain("Reason"),
      optional: true,
      element: {
        type: "static_select",
        action_id: "pick",
        options: [{ text: plain("Duplicate"), value: "duplicate" }],
      },
    },
    {
      type: "input",
      block_id: "notify",
      label: plain("Tell the customer"),
      optional: true,
      element: { type: "radio_buttons", action_id: "pick", options: [{ text: plain("Yes"), value: "yes" }] },
    },
  ],
};

async function postCard(app: App) {
  const { ts = "" } = await app.client.chat.postMessage({
    channel,
    text: "A refund needs approval",
    blocks: [
      { type: "actions", elements: [{ type: "button", action_id: "review", text: plain("Review"), value: "r1" }] },
    ],
  });
  return { channel, ts, actionId: "review" };
}

async function openForm(slack: LocalSlack, app: App): Promise<View> {
  app.action({ type: "block_actions", action_id: "review" }, async ({ ack, body, client }) => {
    await ack();
    await client.views.open({ trigger_id: body.trigger_id, view: refundForm });
  });
  const { view } = await slack.click({ ...(await postCard(app)), user: "U0LEAD" });
  if (!view) throw new Error("No modal opened.");
  return view;
}

describe.concurrent.each(["Socket Mode", "HTTP"])("over %s", (mode) => {
  async function start({ onTestFinished }: TestContext) {
    const slack = await startLocalSlack();
    const slackApiUrl = slack.apiUrl;
    const app = new RecordingApp({
      token: slack.botToken,
      deferInitialization: true,
      logger: silent,
      clientOptions: { slackApiUrl, retryConfig: { retries: 0 } },
      installerOptions: { clientOptions: { slackApiUrl } },
      ...(mode === "HTTP" ? { signingSecret: slack.signingSecret } : { socketMode: true, appToken: slack.appToken }),
    });
    onTestFinished(async () => {
      await app.stop();
      await slack.close();
    });
    await app.init();

    if (mode === "HTTP") {
      const server = await app.start({ port: 0, host: "127.0.0.1" });
      slack.deliverOverHttp(`http://127.0.0.1:${(server.address() as AddressInfo).port}/slack/events`);
    } else {
      await Promise.all([app.start(), slack.connected()]);
    }
    return { slack, app };
  }

  test("a trigger is no good after three seconds", async (context) => {
    const { slack, app } = await start(context);
    app.action("review", ({ ack }) => ack());

    expect(await slack.click(await postCard(app))).toEqual({ acked: true });

    const trigger_id = app.heard.find(({ body }) => body.trigger_id)?.body.trigger_id;
    await expect(app.client.views.open({ trigger_id, view: refundForm })).rejects.toThrow("expired_trigger_id");
  });

  test("only a button that is there can be clicked, and its trigger works once", async (context) => {
    const { slack, app } = await start(context);
    await openForm(slack, app);

    const body = app.heard.find(({ body }) => body.trigger_id)?.body;
    expect(body).toMatchObject({ user: { id: "U0LEAD", team_id: "T0TEAM" }, actions: [{ value: "r1" }] });
    const again = app.client.views.open({ trigger_id: body?.trigger_id, view: refundForm });
    await expect(again).rejects.toThrow("exchanged_trigger_id");
    await expect(slack.click({ ...(await postCard(app)), actionId: "approve" })).rejects.toThrow("buttons are: review");
  });

  test("a response_url works five times, and overwrites the card unless told not to", async (context) => {
    const { slack, app } = await start(context);
    const card = await postCard(app);
    const sixthUse = new Promise((resolve) =>
      app.action("review", async ({ ack, respond }) => {
        await ack();
        for (const text of ["1", "2", "3", "4"]) await respond({ text, replace_original: false });
        await respond("Approved");
        await respond("Once more").then(resolve, resolve);
      }),
    );

    expect(await slack.click({ ...card, user: "U0FINANCE" })).toEqual({ acked: true });

    expect(slack.ephemerals[0]).toMatchObject({ channel, user: "U0FINANCE", text: "1" });
    expect(String(await sixthUse)).toContain("404");
    expect(slack.messages(channel).map(renderMessage)).toEqual(["Approved"]);
  });

  test("a submission carries the form's state, and a bare ack closes the form", async (context) => {
    const { slack, app } = await start(context);
    const view = await openForm(slack, app);
    app.view("refund", ({ ack }) => ack());

    expect(await slack.submit({ view, values: { note: "Duplicate", reason: "duplicate" } })).toEqual({ acked: true });

    const body = app.heard.find(({ body }) => body.type === "view_submission")?.body;
    expect(body).toMatchObject({ user: { id: "U0LEAD" }, view: { private_metadata: "ticket-1" } });
    expect(body?.view.state.values).toMatchObject({
      note: { text: { value: "Duplicate" } },
      amount: { usd: { value: "149" } },
      reason: { pick: { selected_option: { value: "duplicate" } } },
      notify: { pick: { selected_option: null } },
    });
    await expect(slack.submit({ view, values: { note: "Again" } })).rejects.toThrow("closed");
  });

  test("a form that the client would not send is not sent", async (context) => {
    const { slack, app } = await start(context);
    const view = await openForm(slack, app);

    expect(await slack.submit({ view, values: { amount: "0" } })).toEqual({
      acked: false,
      errors: { note: "Please complete this required field.", amount: "Enter 1 or more." },
    });
    expect(await slack.submit({ view, values: { note: "x".repeat(21), amount: "lots" } })).toEqual({
      acked: false,
      errors: { note: "Enter at most 20 characters.", amount: "Enter a number." },
    });
    await expect(slack.submit({ view, values: { memo: "x" } })).rejects.toThrow('no input "memo"');
    await expect(slack.submit({ view, values: { notify: "no" } })).rejects.toThrow("not an option");
    expect(app.heard.filter(({ body }) => body.type === "view_submission")).toEqual([]);
  });

  test("the app can answer a submission with errors, a new view or a clear", async (context) => {
    const { slack, app } = await start(context);
    const view = await openForm(slack, app);
    const answers = [
      { response_action: "errors", errors: { amount: "More than was paid." } },
      { response_action: "errors", errors: { total: "Nobody would see this." } },
      { response_action: "update", view: { ...refundForm, title: plain("x".repeat(25)) } },
      { response_action: "update", view: { ...refundForm, title: plain("Are you sure?") } },
      { response_action: "clear" },
    ] as const;
    let turn = 0;
    app.view("refund", ({ ack }) => ack(answers[turn++]));
    const submit = () => slack.submit({ view, values: { note: "Duplicate" } });

    expect(await submit()).toEqual({ acked: true, errors: { amount: "More than was paid." } });
    await expect(submit()).rejects.toThrow("not an input");
    await expect(submit()).rejects.toThrow("/view/title/text");
    expect(await submit()).toMatchObject({ view: { id: view.id, title: { text: "Are you sure?" } } });
    expect(await submit()).toEqual({ acked: true });
  });

  test("a modal is held to Slack's limits, and to its hash", async (context) => {
    const { slack, app } = await start(context);
    const { id: view_id, hash } = await openForm(slack, app);
    const update = (changes: Partial<ModalView>) =>
      app.client.views.update({ view_id, hash, view: { ...refundForm, ...changes } });

    const faults: Partial<ModalView>[] = [
      { submit: undefined },
      { close: plain("x".repeat(25)) },
      { private_metadata: "x".repeat(3_001) },
      { blocks: Array(101).fill({ type: "divider" }) },
      { blocks: [{ type: "markdown", text: "Hello" }] },
    ];
    for (const fault of faults) await expect(update(fault)).rejects.toThrow("invalid_arguments");

    await update({ blocks: Array(100).fill({ type: "divider" }) });
    await expect(update({})).rejects.toThrow("hash_conflict");
  });
});
