import type { BlockButtonAction, MessageShortcut } from "@slack/bolt";
import type { KnownBlock, ModalView } from "@slack/types";
import { describe, expect, test } from "vitest";
import { plain, startSmallApp } from "./small-app.ts";

const channel = "C0SUPPORT";
const lee = { id: "U0LEAD", name: "lee", username: "lee", team_id: "T0TEAM" };
const modal: ModalView = { type: "modal", title: plain("Ticket"), blocks: [{ type: "divider" }] };
const choice = (value: string): KnownBlock => ({
  type: "section",
  text: plain(value),
  accessory: { type: "button", action_id: "choose", text: plain("Choose"), value },
});

describe.each(["Socket Mode", "HTTP"] as const)("over %s", (transport) => {
  test("a command's ack and later response are shown to its person, even where the app is not a member", async () => {
    const { slack, app } = await startSmallApp(transport);
    slack.addChannel({ id: "C0ELSE", member: false });
    app.command("/backline", async ({ ack, command, respond }) => {
      await ack(`${command.user_name} asked for ${command.text}`);
      await respond("And more");
    });

    const result = await slack.command({ command: "/backline", text: "a & b", user: lee.id, channel: "C0ELSE" });

    expect(result).toEqual({ acked: true, text: "lee asked for a & b" });
    await slack.until(() => slack.ephemerals.length === 2);
    expect(slack.ephemerals).toMatchObject(Array(2).fill({ user: lee.id, channel: "C0ELSE" }));
  });

  test("a command can open a modal and say nothing", async () => {
    const { slack, app } = await startSmallApp(transport);
    app.command("/backline", async ({ ack, command, client }) => {
      await client.views.open({ trigger_id: command.trigger_id, view: modal });
      await ack();
    });

    const result = await slack.command({ command: "/backline", text: "" });

    expect(result).toEqual({ acked: true, view: expect.objectContaining({ title: plain("Ticket") }) });
    expect(slack.ephemerals).toEqual([]);
  });

  test("a shortcut carries its message, and a response leaves that message alone", async () => {
    const { slack, app } = await startSmallApp(transport);
    const { ts } = await slack.post({ text: "Acme was charged twice" });
    let heard: unknown;
    app.shortcut<MessageShortcut>("make_ticket", async ({ ack, shortcut, client, respond }) => {
      heard = shortcut;
      await client.views.open({ trigger_id: shortcut.trigger_id, view: modal });
      await respond("On it");
      await ack();
    });

    const { view } = await slack.shortcut({ callbackId: "make_ticket", channel, ts, user: lee.id });

    expect(view?.title.text).toBe("Ticket");
    expect(heard).toMatchObject({ user: lee, channel: { id: channel }, message: { ts } });
    expect(slack.messages(channel)).toMatchObject([{ text: "Acme was charged twice" }]);
    expect(slack.ephemerals).toMatchObject([{ text: "On it", user: lee.id }]);
  });

  test("Home is published anew on each visit, and its buttons work", async () => {
    const { slack, app } = await startSmallApp(transport);
    let visits = 0;
    app.event("app_home_opened", async ({ event, client }) => {
      await client.views.publish({ user_id: event.user, view: { type: "home", blocks: [choice(`${++visits}`)] } });
    });
    app.action<BlockButtonAction>("choose", async ({ ack, body, client }) => {
      await ack();
      await client.views.open({ trigger_id: body.trigger_id, view: { ...modal, title: plain(body.user.id) } });
    });

    await slack.openHome(lee.id);
    const home = await slack.openHome(lee.id);

    expect(home.blocks).toMatchObject([{ text: { text: "2" } }]);
    expect(slack.home("U0AGENT")).toBeUndefined();
    expect((await slack.clickInView({ viewId: home.id, actionId: "choose" })).view?.title.text).toBe(lee.id);
  });

  test("a click chooses among buttons by value, and need not wait for an answer", async () => {
    const { slack, app } = await startSmallApp(transport);
    const { ts = "" } = await app.client.chat.postMessage({ channel, text: "?", blocks: [choice("a"), choice("b")] });
    let heard: unknown;
    app.action("choose", async ({ ack, body }) => {
      heard = body;
      await ack();
    });
    const click = { channel, ts, actionId: "choose", user: lee.id, wait: false };

    expect(await slack.click({ ...click, value: "b" })).toEqual({ acked: true });
    expect(heard).toMatchObject({ user: lee, actions: [{ value: "b" }] });
    await expect(slack.click({ ...click, value: "c" })).rejects.toThrow("Their values are: a, b");
  });
});

test("Home refuses too many blocks, markdown blocks and modals", async () => {
  const { app } = await startSmallApp();
  const publish = (blocks: KnownBlock[]) =>
    app.client.views.publish({ user_id: lee.id, view: { type: "home", blocks } });

  await publish(Array(100).fill({ type: "divider" }));
  await expect(publish(Array(101).fill({ type: "divider" }))).rejects.toThrow("invalid_arguments");
  await expect(publish([{ type: "markdown", text: "Hello" }])).rejects.toThrow("invalid_arguments");
  await expect(app.client.views.publish({ user_id: lee.id, view: modal })).rejects.toThrow("invalid_arguments");
});

test("a user group lists its members, given the scope", async () => {
  const { slack, app } = await startSmallApp();
  const unscoped = await startSmallApp("Socket Mode", { scopes: ["chat:write"] });
  slack.setGroup("S0LEADS", [lee.id]);

  expect(await app.client.usergroups.users.list({ usergroup: "S0LEADS" })).toMatchObject({ users: [lee.id] });
  await expect(app.client.usergroups.users.list({ usergroup: "S0NONE" })).rejects.toThrow("no_such_subteam");
  await expect(unscoped.app.client.usergroups.users.list({ usergroup: "S0LEADS" })).rejects.toThrow("missing_scope");
});

test("the app can learn the workspace's address and its membership, and whisper in a thread", async () => {
  const { slack, app } = await startSmallApp();
  const { ts } = await slack.post({ text: "Hello" });
  await app.client.chat.postEphemeral({ channel, user: lee.id, thread_ts: ts, text: "Psst" });

  expect(await app.client.auth.test()).toMatchObject({ url: "https://team.slack.example/" });
  expect(await app.client.conversations.info({ channel })).toMatchObject({ channel: { is_member: true } });
  expect(slack.ephemerals).toMatchObject([{ thread_ts: ts, user: lee.id }]);
});
