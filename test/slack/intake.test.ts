import { readdirSync, readFileSync } from "node:fs";
import { sql } from "drizzle-orm";
import { describe, expect, onTestFinished, test } from "vitest";
import { BOT, TEAM, WORKSPACE_URL } from "../../src/local/slack/ids.ts";
import { arrivalOf } from "../../src/slack/intake.ts";
import { loadTicket } from "../../src/store/journal.ts";
import { ticketInThread } from "../../src/store/ticket-index.ts";
import { ACME, CHANNEL, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { story } from "../ticket/story.ts";

const db = useDatabase();

const folder = new URL("events/", import.meta.url);
const fixtures = readdirSync(folder).map((name) => ({
  name,
  ...JSON.parse(readFileSync(new URL(name, folder), "utf8")),
}));
const event = (number: string) => fixtures.find(({ name }) => name.startsWith(number)).event;

const identity = { teamId: TEAM.id, enterpriseId: undefined, botId: BOT.botId, userId: BOT.userId, url: WORKSPACE_URL };

test.for(fixtures)("$name gives its expected outcome", ({ event, expect: expected }) => {
  const arrival = arrivalOf({ event, is_ext_shared_channel: false }, { identity, channels: undefined });

  const ticket = arrival?.kind === "ticket" ? story({ text: arrival.text, files: arrival.files }).ticket() : undefined;
  expect(ticket !== undefined).toBe(expected.ticket);
  for (const words of expected.text_contains) expect(ticket?.text.split(words), words).toHaveLength(2);
});

test("every kind of event is acknowledged, and those that are tickets are stored", async () => {
  const bot = await startBot(db());
  // With no ticket yet for them to join, the others must open none themselves.
  const others = fixtures.filter((fixture) => !fixture.expect.ticket);
  // A deletion that came first would keep its post from becoming a ticket, so they go to another channel.
  for (const { name, event } of others)
    expect(await bot.slack.deliver({ ...event, channel: "C0ESCALATE" }), name).toEqual({ acked: true });
  expect(await bot.tickets()).toEqual([]);

  for (const { name, event, expect: expected } of fixtures.filter((fixture) => fixture.expect.ticket)) {
    expect(await bot.slack.deliver(event), name).toEqual({ acked: true });
    const id = (await ticketInThread(db(), event)) ?? expect.unreachable(name);
    const ticket = await loadTicket(db(), id);
    for (const words of expected.text_contains) expect(ticket?.text, name).toContain(words);
  }
});

describe.for([{ http: false }, { http: true }])("with http: $http", ({ http }) => {
  test("one event delivered three times, and its mention twin, make one ticket and one card", async () => {
    const bot = await startBot(db(), { http });
    const again = () => bot.slack.deliver(event("02"), { event_id: "Ev1" });

    await Promise.all([again(), bot.slack.deliver(event("03")), again()]);
    await again();

    expect((await bot.settled(event("02").ts)).replies).toHaveLength(1);
    expect(await bot.tickets()).toMatchObject([{ status: "answered", specialists: ["tech"] }]);
    expect(bot.slack.pings).toEqual([]);
  });

  test("a ticket that cannot be stored is not acknowledged, and stays out of the logs", async () => {
    const bot = await startBot(db(), { http });
    const mend = async () => void (await db().execute(sql`alter table events drop constraint if exists broken`));
    await db().execute(sql`alter table events add constraint broken check (false)`);
    onTestFinished(mend);

    expect(await bot.slack.deliver(event("01"))).toEqual({ acked: false });
    expect(await bot.tickets()).toEqual([]);
    expect(bot.logs.join("")).toContain("Could not store");
    expect(bot.logs.join("")).not.toContain("Fenwick");

    await mend();
    expect(await bot.slack.deliver(event("01"))).toEqual({ acked: true });
    expect(await bot.tickets()).toHaveLength(1);
  });
});

test("a request that Slack did not sign opens nothing", async () => {
  const bot = await startBot(db(), { http: true });

  const response = await fetch(bot.requestUrl, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ type: "event_callback", event: event("01") }),
  });

  expect(response.status).toBe(401);
  expect(await bot.tickets()).toEqual([]);
});

test("replies and edits join their ticket, and a link preview changes nothing", async () => {
  const bot = await startBot(db());

  for (const number of ["01", "12", "12", "13", "14", "15"]) await bot.slack.deliver(event(number));

  const { events, text } = await bot.settled(event("01").ts);
  const told = events.map(({ type }) => type).filter((type) => /FollowUpReceived|Edited/.test(type));
  expect(told).toEqual(["FollowUpReceived", "FollowUpReceived", "TicketEdited"]);
  expect(text).toContain("$194.00");
  expect(await bot.tickets()).toHaveLength(1);
});

test("deleting a post that has replies cancels its ticket, and clears the card of its findings", async () => {
  const bot = await startBot(db());
  const { ts } = await bot.ticket(ACME);

  await bot.slack.remove(CHANNEL, ts);

  const ticket = await bot.settled(ts);
  expect(ticket.status).toBe("cancelled");
  expect(ticket.card).not.toContain("INV-");
});

test("only the channels in the settings are heard", async () => {
  const bot = await startBot(db(), { settings: "slack: { channels: [C0SUPPORT] }" });

  await bot.slack.post({ channel: "C0REPORTS", text: ACME });
  await bot.slack.post({ channel: CHANNEL, text: ACME });

  expect(await bot.tickets()).toMatchObject([{ slack: { channel: CHANNEL } }]);
});

test("NUL and half an emoji in a ticket are stored", async () => {
  const bot = await startBot(db());

  expect((await bot.ticket("Their export is empty \u0000 \ud83d")).status).toBe("answered");
});
