import { type ChatPostMessageArguments, LogLevel, WebClient } from "@slack/web-api";
import { beforeEach, describe, expect, test } from "vitest";
import { startSlack, type TestSlack } from "../support/slack.ts";

const channel = "C0SUPPORT";
const x = (length: number) => "x".repeat(length);
const plain = (text: string) => ({ type: "plain_text", text });
const section = (text: string, more = {}) => ({ type: "section", text: { type: "mrkdwn", text, ...more } });
const button = (more = {}) => ({ type: "button", text: plain("Go"), ...more });
const actions = (...elements: object[]) => ({ type: "actions", elements });
const richText = (...elements: object[]) => ({
  type: "rich_text",
  elements: [{ type: "rich_text_section", elements }],
});
const option = { text: plain("One"), value: "1" };

const ignore = () => {};
const logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setName: ignore,
  setLevel: ignore,
  getLevel: () => LogLevel.ERROR,
};

let slack: TestSlack;
let client: WebClient;

function clientWith(token: string | undefined, { apiUrl } = slack): WebClient {
  return new WebClient(token, {
    slackApiUrl: apiUrl,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    logger,
  });
}

async function say(message: object): Promise<string> {
  const { ts = "" } = await client.chat.postMessage({ channel, text: "Hello", ...message } as ChatPostMessageArguments);
  return ts;
}

beforeEach(async () => {
  slack = await startSlack({ retryDelaysMs: [0] });
  client = clientWith(slack.botToken);
});

test("a call needs a known method and the right kind of token", async () => {
  expect(await client.auth.test()).toMatchObject({ team_id: "T0TEAM", user_id: "U0BOT", bot_id: "B0BOT" });
  await expect(client.apiCall("chat.shout")).rejects.toThrow("unknown_method");
  await expect(clientWith(undefined).auth.test()).rejects.toThrow("not_authed");
  await expect(clientWith("xoxb-wrong").auth.test()).rejects.toThrow("invalid_auth");
  await expect(client.apps.connections.open()).rejects.toThrow("not_allowed_token_type");
  await expect(clientWith(slack.appToken).conversations.info({ channel })).rejects.toThrow("not_allowed_token_type");
});

test("a method needs its scope", async ({ onTestFinished }) => {
  const narrow = await startSlack({ scopes: ["chat:write"] });
  onTestFinished(() => narrow.close());
  const bot = clientWith(narrow.botToken, narrow);

  expect((await bot.auth.test()).response_metadata?.scopes).toEqual(["chat:write"]);
  await expect(bot.conversations.info({ channel })).rejects.toMatchObject({
    data: { error: "missing_scope", needed: "channels:read" },
  });
});

test("a post needs somewhere to go and something to say", async () => {
  slack.addChannel({ id: "C0SALES", member: false, pendingExtShared: true });
  slack.addChannel({ id: "C0OLD", archived: true });

  await expect(say({ channel: "C0NOWHERE" })).rejects.toThrow("channel_not_found");
  await expect(say({ channel: "C0SALES" })).rejects.toThrow("not_in_channel");
  await expect(say({ channel: "C0OLD" })).rejects.toThrow("is_archived");
  await expect(say({ thread_ts: "1.000001" })).rejects.toThrow("thread_not_found");
  await expect(say({ text: "" })).rejects.toThrow("no_text");
  await expect(say({ blocks: "[oops" })).rejects.toThrow("invalid_blocks_format");
  await expect(say({ blocks: Array(5).fill(section(x(2_700))) })).rejects.toThrow("msg_blocks_too_long");
  expect(slack.messages(channel)).toEqual([]);
  expect(await client.conversations.info({ channel: "C0SALES" })).toMatchObject({
    channel: { is_member: false, is_ext_shared: false, is_pending_ext_shared: true },
  });
});

test("a guest is told from a member", async () => {
  const about = async (user: string) => (await client.users.info({ user })).user;

  expect(await about("U0LEAD")).toMatchObject({ name: "lee", is_restricted: false, is_ultra_restricted: false });
  expect(await about("U0GUEST")).toMatchObject({ is_restricted: true, is_ultra_restricted: false });
  expect(await about("U0ONECHANNEL")).toMatchObject({ is_restricted: true, is_ultra_restricted: true });
  await expect(about("nobody")).rejects.toThrow("user_not_found");
});

test("a private channel says so, and does not exist for a bot that is not in it", async () => {
  slack.addChannel({ id: "C0ESCALATE", private: true });
  slack.addChannel({ id: "C0BOARD", private: true, member: false });

  expect(await client.conversations.info({ channel: "C0ESCALATE" })).toMatchObject({
    channel: { name: "escalations", is_private: true },
  });
  await expect(client.conversations.info({ channel: "C0BOARD" })).rejects.toThrow("channel_not_found");
  await expect(say({ channel: "C0BOARD" })).rejects.toThrow("channel_not_found");
});

test("a person's channels are listed by type and page, without private ones that the bot is not in", async () => {
  slack.addChannel({ id: "C0VIP", private: true, members: ["U0LEAD", "U0GUEST"] });
  slack.addChannel({ id: "C0BOARD", private: true, members: ["U0GUEST"], member: false });
  slack.addChannel({ id: "C0LUNCH", members: ["U0GUEST"], member: false });
  const types = "public_channel,private_channel";
  const ids = async (query: object) => (await client.users.conversations(query)).channels?.map(({ id }) => id);

  expect(await ids({ user: "U0GUEST", types })).toEqual(["C0VIP", "C0LUNCH"]);
  expect(await ids({ user: "U0GUEST" })).toEqual(["C0LUNCH"]);
  expect(await ids({ user: "U0AGENT", types: "private_channel" })).toEqual([]);
  const { response_metadata } = await client.users.conversations({ types, limit: 3 });
  expect(await ids({ types, cursor: response_metadata?.next_cursor })).toEqual(["C0VIP"]);
});

test("people and private channels need scopes of their own", async () => {
  const narrow = await startSlack({ scopes: ["channels:read", "channels:history"] });
  narrow.addChannel({ id: "C0VIP", private: true });
  const bot = clientWith(narrow.botToken, narrow);
  const needs = (call: Promise<unknown>, needed: string) =>
    expect(call).rejects.toMatchObject({ data: { error: "missing_scope", needed } });

  await needs(bot.users.info({ user: "U0LEAD" }), "users:read");
  await needs(bot.users.conversations({ user: "U0LEAD", types: "public_channel,private_channel" }), "groups:read");
  await needs(bot.conversations.info({ channel: "C0VIP" }), "groups:read");
  await needs(bot.conversations.history({ channel: "C0VIP" }), "groups:history");
});

test("a permalink names its message, and a reply's names its thread too", async () => {
  const ts = await say({});
  const reply = await say({ thread_ts: ts });
  const linkTo = async (message_ts: string) => (await client.chat.getPermalink({ channel, message_ts })).permalink;
  const archive = `https://team.slack.example/archives/${channel}`;

  expect(await linkTo(ts)).toBe(`${archive}/p${ts.replace(".", "")}`);
  expect(await linkTo(reply)).toBe(`${archive}/p${reply.replace(".", "")}?thread_ts=${ts}&cid=${channel}`);
  await expect(linkTo("1.000001")).rejects.toThrow("message_not_found");
});

test("the bot can update only its own messages, and only to 4,000 characters", async () => {
  const theirs = await slack.post({ text: "Mine" });
  const ts = await say({ text: x(4_001) });

  await expect(client.chat.update({ channel, ts: "1.000001", text: "x" })).rejects.toThrow("message_not_found");
  await expect(client.chat.update({ channel, ts: theirs.ts, text: "x" })).rejects.toThrow("cant_update_message");
  await expect(client.chat.update({ channel, ts, text: x(4_001) })).rejects.toThrow("msg_too_long");
  await client.chat.update({ channel, ts, text: x(4_000) });
});

test("an ephemeral message stays out of the channel", async () => {
  await client.chat.postEphemeral({ channel, user: "U0LEAD", text: "Only you" });

  expect(slack.ephemerals).toMatchObject([{ channel, user: "U0LEAD", text: "Only you" }]);
  expect(slack.messages(channel)).toEqual([]);
});

test("metadata survives an update, and is read back only on request", async () => {
  const metadata = { event_type: "support_post", event_payload: { key: "k1" } };
  const ts = await say({ metadata });
  await client.chat.update({ channel, ts, text: "Changed" });

  const read = async (include_all_metadata: boolean) =>
    (await client.conversations.replies({ channel, ts, include_all_metadata })).messages?.[0]?.metadata;
  expect(await read(true)).toEqual(metadata);
  expect(await read(false)).toBeUndefined();
});

test("metadata with a dot in its type is dropped with a warning", async () => {
  const metadata = { event_type: "support.post", event_payload: {} };

  const answer = await client.chat.postMessage({ channel, text: "Hello", metadata });

  expect(answer.response_metadata?.warnings).toEqual(["invalid_metadata_schema"]);
  expect(slack.messages(channel)[0]).not.toHaveProperty("metadata");
});

test("history pages newest first without replies, and a thread pages oldest first", async () => {
  const first = await say({ text: "a" });
  for (const text of ["b", "c", "d"]) await say({ text });
  for (const text of ["1", "2", "3"]) await say({ text, thread_ts: first });
  const pages = async (method: string, args: object) => {
    const found: string[] = [];
    for await (const page of client.paginate(method, { channel, limit: 2, ...args })) {
      found.push((page as unknown as { messages: { text: string }[] }).messages.map(({ text }) => text).join(""));
    }
    return found;
  };

  expect(await pages("conversations.history", {})).toEqual(["dc", "ba"]);
  expect(await pages("conversations.history", { oldest: first })).toEqual(["dc", "b"]);
  expect(await pages("conversations.history", { latest: first, inclusive: true })).toEqual(["a"]);
  expect(await pages("conversations.replies", { ts: first })).toEqual(["a12", "a3"]);
  await expect(pages("conversations.replies", { ts: "1.000001" })).rejects.toThrow("thread_not_found");
  await expect(pages("conversations.history", { oldest: "yesterday" })).rejects.toThrow("invalid_ts_oldest");
});

test("planned failures happen in order, and a dropped call has still done its work", async () => {
  slack.failNext("chat.postMessage", { error: "internal_error" });
  slack.failNext("chat.postMessage", { status: 429, retryAfter: 7 });
  slack.failNext("chat.postMessage", { status: 503 });
  slack.failNext("chat.postMessage", { dropAfterAccepting: true });

  await expect(say({})).rejects.toMatchObject({ data: { error: "internal_error" } });
  await expect(say({})).rejects.toMatchObject({ retryAfter: 7 });
  await expect(say({})).rejects.toMatchObject({ statusCode: 503 });
  await expect(say({ text: "Dropped" })).rejects.toMatchObject({ code: "slack_webapi_request_error" });
  await say({});

  expect(slack.messages(channel).map(({ text }) => text)).toEqual(["Dropped", "Hello"]);
  expect(slack.calls.map(({ error }) => error ?? "ok")).toEqual([
    "internal_error",
    "ratelimited",
    "http_503",
    "ok",
    "ok",
  ]);
  expect(slack.calls.at(-1)).toEqual({ method: "chat.postMessage", args: { channel, text: "Hello" }, ok: true });
});

describe("Block Kit", () => {
  test("every supported block is accepted at its limits", async () => {
    const blocks = [
      { type: "header", text: plain(x(150)) },
      { ...section(x(3_000)), block_id: x(255), accessory: button({ text: plain(x(75)), value: x(2_000) }) },
      { type: "section", fields: Array(10).fill(plain("Field")) },
      {
        type: "context",
        elements: [plain("Note"), { type: "image", image_url: "https://a.example/i", alt_text: "i" }],
      },
      { type: "image", image_url: "https://a.example/i", alt_text: "Chart" },
      actions(
        { type: "checkboxes", options: [option], initial_options: [option] },
        { type: "overflow", options: [option] },
      ),
      { type: "input", label: plain("Why"), element: { type: "plain_text_input" } },
      richText({ type: "text", text: "Hi", style: { bold: true } }, { type: "emoji", name: "wave" }),
      { type: "markdown", text: "**Hi**" },
      ...Array(41).fill({ type: "divider" }),
    ];

    await say({ blocks });

    expect(slack.messages(channel)[0]?.blocks).toMatchObject(blocks);
  });

  test.each<[string, object[], string]>([
    ["51 blocks", Array(51).fill({ type: "divider" }), "/blocks"],
    ["an unknown block", [{ type: "banner" }], "/blocks/0/type"],
    ["an unknown field", [{ type: "divider", colour: "red" }], "/blocks/0"],
    ["a repeated block_id", Array(2).fill({ type: "divider", block_id: "a" }), "/blocks"],
    ["a repeated action_id", [actions(button({ action_id: "a" }), button({ action_id: "a" }))], "/blocks/0/elements"],
    ["empty text", [section("")], "/blocks/0/text/text"],
    ["an empty section", [{ type: "section" }], "/blocks/0"],
    ["a long section", [section(x(3_001))], "/blocks/0/text/text"],
    ["11 fields", [{ type: "section", fields: Array(11).fill(plain("x")) }], "/blocks/0/fields"],
    ["a long header", [{ type: "header", text: plain(x(151)) }], "/blocks/0/text/text"],
    ["mrkdwn in a header", [{ ...section("x"), type: "header" }], "/blocks/0/text/type"],
    ["an empty context", [{ type: "context", elements: [] }], "/blocks/0/elements"],
    ["a long button", [actions(button({ text: plain(x(76)) }))], "/blocks/0/elements/0/text/text"],
    ["an empty rich_text leaf", [richText({ type: "text", text: "" })], "/blocks/0/elements/0/elements/0/text"],
    ["too much markdown", Array(2).fill({ type: "markdown", text: x(6_001) }), "/blocks"],
    [
      "an initial option that is not on offer",
      [actions({ type: "static_select", options: [option], initial_option: { ...option, value: "2" } })],
      "/blocks/0/elements/0",
    ],
  ])("%s is refused, with a pointer to the fault", async (_, blocks, pointer) => {
    await expect(say({ blocks })).rejects.toMatchObject({
      data: {
        error: "invalid_blocks",
        response_metadata: { messages: [expect.stringContaining(`[json-pointer:${pointer}]`)] },
      },
    });
  });
});

test.each<[string, object, string[]]>([
  ["tokens in the text", { text: "<!channel> <!subteam^S0OPS|@ops> <@U0LEAD>" }, ["channel", "S0OPS", "U0LEAD"]],
  ["escaped tokens and bare names in the text", { text: "&lt;!channel&gt; @here" }, []],
  ["bare names with link_names", { text: "@here", link_names: true }, ["here"]],
  ["bare names in mrkdwn", { blocks: [section("*@everyone* me@here.example")] }, ["everyone"]],
  ["verbatim mrkdwn", { blocks: [section("@here <!channel>", { verbatim: true })] }, ["channel"]],
  ["markdown", { blocks: [{ type: "markdown", text: "<!here>" }] }, ["here"]],
  [
    "literal text",
    { blocks: [{ type: "header", text: plain("<!here>") }, richText({ type: "text", text: "<!here>" })] },
    [],
  ],
  [
    "rich_text mentions",
    { blocks: [richText({ type: "broadcast", range: "here" }, { type: "usergroup", usergroup_id: "S0OPS" })] },
    ["here", "S0OPS"],
  ],
  [
    "one person named twice",
    { text: "<@U0LEAD>", blocks: [richText({ type: "user", user_id: "U0LEAD" })] },
    ["U0LEAD"],
  ],
])("pings from %s", async (_, message, targets) => {
  const ts = await say(message);

  expect(slack.pings).toEqual(targets.map((target) => ({ channel, ts, target })));
});

test("an update can ping too", async () => {
  const ts = await say({});

  await client.chat.update({ channel, ts, text: "<!here>" });

  expect(slack.pings).toEqual([{ channel, ts, target: "here" }]);
});

test("a listener hears changes until it leaves", async () => {
  const counts: number[] = [];
  const leave = slack.onChange(() => counts.push(slack.messages(channel).length));

  await say({});
  leave();
  await say({});

  expect(new Set(counts)).toEqual(new Set([1]));
});

test("a wait that cannot succeed says what it was waiting for", async () => {
  await expect(slack.until(() => slack.ephemerals[0], 1)).rejects.toThrow(/1 ms passed.*ephemerals/);

  const waiting = expect(slack.until(() => slack.ephemerals[0])).rejects.toThrow("closed");
  await slack.close();
  await waiting;
});
