import { expect, test } from "vitest";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { eraseTicket } from "../../src/store/erasure.ts";
import { loadTicket } from "../../src/store/journal.ts";
import { ticketSearch } from "../../src/store/schema.ts";
import { saveSearchRows } from "../../src/store/ticket-search.ts";
import { refreshSearchRows, searchRowOf } from "../../src/work/memory/search-rows.ts";
import { ACME, APPROVERS, CHANNEL, DPA, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";

const db = useDatabase();
const rows = () => db().select().from(ticketSearch);

async function desk() {
  const bot = await startBot(db(), { settings: APPROVERS });
  bot.slack.addChannel({ id: "C0VIP", private: true, members: ["U0LEAD", "U0AGENT"] });
  async function command(text: string, user = "U0LEAD") {
    await bot.slack.command({ command: "/backline", text, user, wait: true });
    return renderMessage(bot.slack.ephemerals.at(-1) ?? {});
  }
  return {
    ...bot,
    command,
    inPrivate: async (text: string) => bot.settled((await bot.slack.post({ channel: "C0VIP", text })).ts, "C0VIP"),
    found: async (text: string, user?: string) =>
      (await command(`search ${text}`, user)).match(/\bBL-\d\b/g)?.join(" "),
  };
}

test("a card links to the customer's earlier tickets, but not to those in a private channel", async () => {
  const bot = await desk();
  await bot.ticket("billing@acme.example asks what the API rate limit is");
  await bot.inPrivate("billing@acme.example asks what the API rate limit is");

  const { card } = await bot.ticket(ACME);

  expect(card).toMatch(/recent tickets: BL-1/);
  expect(card).not.toContain("BL-2");
});

test("a card links to a similar ticket that a person resolved, whose words show only in Evidence until it is erased", async () => {
  const bot = await desk();
  const first = await bot.ticket(DPA);
  const decision = { type: "resolve", text: "Ask Quokka in legal." } as const;
  const escalationId = (await loadTicket(db(), 1))?.escalations[0]?.id ?? "";
  const controls = { approvers: new Map(), selfApproval: "alone", history: [] } as const;
  await bot.services.tickets.submit(1, {
    type: "Decide",
    escalationId,
    by: { id: "U0LEAD", name: "lee" },
    controls,
    decision,
    seen: first.events.length,
  });
  await bot.services.memory.refresh();

  const { ts, card } = await bot.ticket("Could you sign the data processing addendum for us?");

  expect(card).toContain("resolved by a person: BL-1");
  expect(card).not.toContain("Quokka");
  expect((await bot.form("evidence", { ts })).text).toContain("Ask Quokka in legal.");
  await eraseTicket(db(), 1);
  expect((await bot.form("evidence", { ts })).text).not.toContain("Quokka");
});

test("search finds tickets by customer, number, words, status and date, within what the asker may see", async () => {
  const bot = await desk();
  await bot.ticket(ACME);
  await bot.ticket("Café Zoë sees 100% of 請求書 fail on order_id");
  await bot.inPrivate(DPA);

  for (const [search, tickets] of [
    ["customer:ACME", "BL-1"],
    ["bl-2", "BL-2"],
    ["CAFE zoe 請求", "BL-2"],
    ["%", "BL-2"],
    ["r_i", "BL-2"],
    ["c_arged", undefined],
    ['"charged twice" status:open since:today', "BL-1"],
    ["acme, twice? today", "BL-1"],
    ["INV-10426", "BL-1"],
    ["until:2020-01-01", undefined],
    ["addendum", "BL-3"],
  ])
    expect(await bot.found(search ?? ""), search).toBe(tickets);
  expect(await bot.found("addendum", "U0FINANCE")).toBeUndefined();
  expect(await bot.command("report", "U0FINANCE")).not.toContain("addendum");
  expect(await bot.command("search since:soon")).toContain("is not a date");
  for (const text of ["search acme", "report"]) expect(await bot.command(text, "U0GUEST")).toContain("full members");
});

test("a deleted reply drops out, and a row is never written from an older state or after erasure", async () => {
  const bot = await desk();
  const { ts } = await bot.ticket(DPA);
  const reply = await bot.slack.post({ threadTs: ts, text: "Their lawyer is called Quokka" });
  await bot.settled(ts);
  const stale = searchRowOf(1, (await loadTicket(db(), 1)) ?? expect.unreachable());
  expect(await bot.found("quokka")).toBe("BL-1");

  await bot.slack.remove(CHANNEL, reply.ts);
  await bot.settled(ts);
  await refreshSearchRows(db());
  await saveSearchRows(db(), [stale]);
  expect(JSON.stringify(await rows())).not.toContain("quokka");

  await eraseTicket(db(), 1);
  await saveSearchRows(db(), [stale]);
  await refreshSearchRows(db());
  expect(await rows()).toEqual([]);
});
