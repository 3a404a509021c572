import { expect, test } from "vitest";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { sampleLedger } from "../../src/store/schema.ts";
import { ACME, APPROVERS, CHANNEL, startBot } from "../support/bot.ts";
import { hoursPass } from "../support/clock.ts";
import { useDatabase } from "../support/database.ts";

const db = useDatabase();
const ledger = async () =>
  (await db().select().from(sampleLedger).orderBy(sampleLedger.id)).map(({ action }) => action);
const COBALT = "finance@cobalt.example was charged twice after upgrading";
const ESCALATIONS = "slack: { escalations: C0ESCALATE }";

async function awaitingApproval({ text = ACME, settings = APPROVERS, http = false } = {}) {
  const bot = await startBot(db(), { settings, http });
  return { bot, ts: (await bot.ticket(text)).ts };
}

test("over HTTP, approving the form as it is filled in refunds and cancels, and the next lookup shows it", async () => {
  const { bot, ts } = await awaitingApproval({ http: true });
  expect(await ledger()).toEqual([]);

  const ticket = await bot.decide("approve", { ts, user: "U0LEAD" });

  expect(await ledger()).toMatchObject([{ type: "refund", amount: { minor: 4_900 } }, { target: "sub_acme_1" }]);
  expect(ticket).toMatchObject({ status: "answered", actions: [{ status: "succeeded" }, { status: "succeeded" }] });
  expect(ticket.draft).toContain(
    "We have refunded $49.00 on invoice INV-10426 and cancelled your Starter subscription.",
  );

  await bot.stop();
  const again = await (await startBot(db(), { slack: bot.slack, http: true })).ticket(ACME);
  expect(again.actions).toEqual([]);
  expect(again.answer).toContain("We refunded $49.00 on");
  expect(again.card).toMatch(/Earlier for this customer\n.+done \(BL-1/);
});

test("whoever presses a button or sends a form is checked afresh, and refused privately, on the record", async () => {
  const { bot, ts } = await awaitingApproval({ text: COBALT });

  for (const [button, user, why] of [
    ["approve", "U0AGENT", "Only an approver"],
    ["reject", "U0AGENT", "Only an approver"],
    ["approve", "U0LEAD", "You can approve up to $500.00, and this comes to $2,980.00."],
  ] as const) {
    expect(await bot.press(button, { ts, user })).toEqual({ acked: true });
    expect(bot.slack.ephemerals.at(-1)).toMatchObject({ user, text: expect.stringContaining(why) });
    expect((await bot.settled(ts)).events.at(-1)).toMatchObject({
      type: "DecisionRefused",
      by: { id: user },
      tried: button,
    });
  }
  expect(bot.slack.ephemerals).toHaveLength(3);

  await bot.press("approve", { ts, user: "U0FINANCE", teamId: "T0OTHER", wait: false });
  await expect.poll(async () => (await bot.settled(ts)).events.at(-1)).toMatchObject({ by: { id: "U0FINANCE" } });
  expect(bot.slack.calls.map(({ method }) => method)).not.toContain("views.open");

  const { view = expect.unreachable() } = await bot.press("approve", { ts, user: "U0FINANCE" });
  const errorFor = async (user: string, values = {}, more = {}) =>
    (await bot.slack.submit({ view, values, user, ...more })).errors?.amount_1;
  expect(await errorFor("U0AGENT")).toContain("Only an approver");
  expect(await errorFor("U0FINANCE", {}, { teamId: "T0OTHER" })).toContain("this organisation");
  expect(await errorFor("U0FINANCE", { amount_1: "1490.01" })).toContain("up to the $1,490.00 proposed");
  expect((await bot.settled(ts)).events.filter(({ type }) => type === "DecisionRefused")).toHaveLength(6);
  expect(await ledger()).toEqual([]);

  await errorFor("U0FINANCE", { amount_1: "19.99", reason: "Most of it was used." });
  await bot.settled(ts);
  expect(await ledger()).toMatchObject([{ amount: { minor: 1_999 } }, { type: "cancel_subscription" }]);
});

test("a user group's members can approve, but not while the group cannot be read", async () => {
  const { bot, ts } = await awaitingApproval({ settings: "approvers: [{ group: S0LEADS }]" });
  bot.slack.setGroup("S0LEADS", ["U0LEAD"]);
  bot.slack.failNext("usergroups.users.list", { status: 500 });

  expect((await bot.press("approve", { ts, user: "U0LEAD" })).view).toBeUndefined();
  expect((await bot.press("approve", { ts, user: "U0AGENT" })).view).toBeUndefined();
  expect((await bot.decide("approve", { ts, user: "U0LEAD" })).status).toBe("answered");
});

test("forms sent at once from the thread and the escalations channel pay once, and a later one is told who decided", async () => {
  const { bot, ts } = await awaitingApproval({ settings: `${APPROVERS}\n${ESCALATIONS}` });
  const places = [{ ts }, { ts }, { channel: "C0ESCALATE" }];
  const forms = await Promise.all(places.map((place) => bot.form("approve", { ...place, user: "U0FINANCE" })));
  const late = await bot.form("reject", { ts, user: "U0LEAD" });

  await Promise.all(forms.map(({ submit }) => submit()));
  const { view = expect.unreachable() } = await late.submit({ reason: "No" });

  const { events, thread } = await bot.settled(ts);
  expect(events.filter(({ type }) => type === "EscalationDecided")).toHaveLength(1);
  expect(await ledger()).toHaveLength(2);
  expect([renderMessage(view), thread[1], ...bot.slack.messages("C0ESCALATE").map(renderMessage)]).toEqual(
    Array(3).fill(expect.stringContaining("Approved by @U0FINANCE")),
  );
});

test("deadlines are met across a restart before each", async () => {
  let { bot, ts } = await awaitingApproval();

  for (const [hours, happened] of [
    [1.1, "still waiting"],
    [3, "Can you take it?"],
    [20, "Expired"],
  ] as const) {
    await bot.stop();
    hoursPass(hours);
    bot = await startBot(db(), { settings: APPROVERS, slack: bot.slack });
    await expect.poll(async () => (await bot.settled(ts)).thread.join("\n")).toContain(happened);
  }

  expect((await bot.settled(ts)).thread).toHaveLength(5);
  expect(await ledger()).toEqual([]);
});

test("a request whose post to the escalations channel got no answer is not posted twice", async () => {
  const bot = await startBot(db(), { settings: ESCALATIONS });
  const { ts } = await bot.ticket("What is the API rate limit?");
  bot.slack.failNext("chat.postMessage", { dropAfterAccepting: true });

  await bot.slack.edit(CHANNEL, ts, "Please sign our data processing addendum.");

  await bot.settled(ts);
  expect(bot.slack.calls.map(({ method }) => method)).toContain("conversations.history");
  expect(bot.slack.messages("C0ESCALATE")).toHaveLength(1);
});
