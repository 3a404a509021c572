import { expect, test } from "vitest";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { sampleLedger } from "../../src/store/schema.ts";
import { ACME, APPROVERS, CHANNEL, DPA, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";

const db = useDatabase();

test("while paused, tickets are kept and no money moves, and resuming does all that waited", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const command = async (text: string) =>
    (await bot.slack.command({ command: "/backline", text, user: "U0LEAD" })).text;
  const refund = await bot.ticket(ACME);

  expect(await command("Pause")).toContain("Paused by lee");
  await (await bot.form("approve", { ts: refund.ts, user: "U0LEAD" })).submit();
  const { ts } = await bot.slack.post({ text: "What is the API rate limit?" });

  const waiting = (thread: string) => bot.slack.thread(CHANNEL, thread)[1]?.text.includes("until Backline is resumed");
  await bot.slack.until(() => waiting(ts) && waiting(refund.ts));
  expect(await command("status")).toContain("2 open tickets");
  expect([await db().select().from(sampleLedger), (await bot.tickets())[0]?.usage.calls]).toEqual([[], 0]);

  expect(await command("resume")).toContain("Backline is running");
  expect([(await bot.settled(ts)).status, (await bot.settled(refund.ts)).status]).toEqual(["answered", "answered"]);
});

test("/backline explains itself and in a shared channel answers in a modal, and Home lists only open tickets", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  bot.slack.addChannel({ id: "C0PARTNER", extShared: true });

  expect((await bot.slack.command({ command: "/backline", text: "what?" })).text).toContain("/backline pause");
  const { view = expect.unreachable(), text } = await bot.slack.command({
    command: "/backline",
    text: "",
    channel: "C0PARTNER",
  });
  expect([renderMessage(view), text]).toEqual([expect.stringContaining("0 open tickets"), undefined]);

  for (const post of [ACME, DPA, "What is the API rate limit?"]) await bot.ticket(post);
  const home = renderMessage(await bot.slack.openHome("U0LEAD"));
  expect(home.match(/BL-\d|^Open tickets|Today's spend/gm)).toEqual(["BL-1", "BL-2", "Open tickets", "Today's spend"]);
});

test("the shortcut makes a ticket of a message elsewhere, once, and says why when it cannot", async () => {
  const bot = await startBot(db(), { settings: "slack: { channels: [C0SUPPORT] }" });
  bot.slack.addChannel({ id: "C0PARTNER", extShared: true });
  bot.slack.addChannel({ id: "C0RANDOM", member: false });
  const post = (channel: string) => bot.slack.post({ channel, text: "A customer's order export is empty" });
  const shortcut = async ({ channel, ts }: { channel: string; ts: string }) =>
    renderMessage((await bot.slack.shortcut({ callbackId: "make_ticket", channel, ts })).view ?? {});
  const message = await post("C0REPORTS");

  expect(await shortcut(message)).toBe("");
  expect((await bot.settled(message.ts, "C0REPORTS")).card).toContain("kb-101");
  expect(await shortcut(message)).toContain("already a ticket");
  expect(await shortcut(await post("C0PARTNER"))).toContain("not shared outside");
  expect(await shortcut(await post("C0RANDOM"))).toContain("Invite Backline");
  expect(await bot.tickets()).toHaveLength(1);

  await bot.slack.post({ channel: "C0REPORTS", threadTs: message.ts, text: "I'll take it" });
  expect((await bot.settled(message.ts, "C0REPORTS")).status).toBe("resolved");
});

test("a ticket made of a reply follows that reply, not the post above it", async () => {
  const bot = await startBot(db(), { settings: `${APPROVERS}\nslack: { channels: [C0ESCALATE] }` });
  const { ts } = await bot.slack.post({ text: "Morning all" });
  const reply = await bot.slack.post({ threadTs: ts, text: ACME });
  await bot.slack.shortcut({ callbackId: "make_ticket", channel: CHANNEL, ts: reply.ts });
  await bot.settled(ts);

  await bot.slack.edit(CHANNEL, ts, "Morning all, lunch is at noon");
  expect(await bot.settled(ts)).toMatchObject({ text: ACME, revision: 1 });

  await bot.slack.remove(CHANNEL, reply.ts);
  expect((await bot.settled(ts)).status).toBe("cancelled");
});
