import { describe, expect, test } from "vitest";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { sampleLedger } from "../../src/store/schema.ts";
import { ACME, APPROVERS, CHANNEL, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";

const db = useDatabase();
const ledger = async () =>
  (await db().select().from(sampleLedger).orderBy(sampleLedger.id)).map(({ action }) => action);
const COBALT = "finance@cobalt.example was charged twice after upgrading";
const ESCALATIONS = "slack: { escalations: C0ESCALATE }";

async function awaitingApproval({ text = ACME, settings = APPROVERS, http = false } = {}) {
  const bot = await startBot(db(), { settings, http });
  const ticket = await bot.ticket(text);
  const copies = () =>
    [...bot.slack.thread(CHANNEL, ticket.ts).slice(2), ...bot.slack.messages("C0ESCALATE")].map(renderMessage);
  return { bot, ticket, ts: ticket.ts, copies };
}

test("one request, in the thread and the escalations channel, holds the whole remedy and calls its approver", async () => {
  const { bot, ticket, copies } = await awaitingApproval({ settings: `${APPROVERS}\n${ESCALATIONS}` });

  expect(ticket).toMatchObject({ status: "escalated", escalation: { kind: "approval" } });
  expect(copies()).toHaveLength(2);
  for (const copy of copies()) {
    expect(copy).toMatch(
      /Refund \$49\.00[\s\S]+Cancel the Starter[\s\S]+\[ Approve[\s\S]+Duplicate charge[\s\S]+\(kb-201\)/,
    );
  }
  expect(copies()[1]).toContain(`archives/C0SUPPORT/p${ticket.ts.replace(".", "")}`);
  expect(new Set(bot.slack.pings.map(({ target }) => target))).toEqual(new Set(["U0LEAD"]));
  expect(await ledger()).toEqual([]);
});

describe.for([{ http: false }, { http: true }])("with http: $http", ({ http }) => {
  test("approving the form as it is filled in refunds and cancels, and the next lookup shows it", async () => {
    const { bot, ts } = await awaitingApproval({ http });

    const ticket = await bot.decide("approve", { ts, user: "U0LEAD" });

    expect(await ledger()).toMatchObject([{ type: "refund", amount: { minor: 4_900 } }, { target: "sub_acme_1" }]);
    expect(ticket).toMatchObject({ status: "answered", actions: [{ status: "succeeded" }, { status: "succeeded" }] });
    expect(ticket.draft).toContain(
      "We have refunded $49.00 on invoice INV-10426 and cancelled your Starter subscription.",
    );

    await bot.stop();
    const again = await (await startBot(db(), { slack: bot.slack, http })).ticket(ACME);
    expect(again.actions).toEqual([]);
    expect(again.answer).toContain("$49.00 refunded");
  });
});

test("the amount can be lowered, and never raised", async () => {
  const { bot, ts } = await awaitingApproval();
  const form = await bot.form("approve", { ts, user: "U0LEAD" });

  for (const amount_1 of ["49.01", "0", "-5", "10.001"]) {
    expect((await form.submit({ amount_1 })).errors, amount_1).toHaveProperty("amount_1");
  }
  await form.submit({ amount_1: "19.99" });

  const { draft } = await bot.settled(ts);
  expect(await ledger()).toMatchObject([{ amount: { minor: 1_999 } }, { type: "cancel_subscription" }]);
  expect(draft).toContain("We have refunded $19.99");
  expect(draft).not.toContain("we refund the smaller charge");
});

test("a rejection needs a reason, does nothing, and takes the refund out of the draft", async () => {
  const { bot, ts, copies } = await awaitingApproval();
  const form = await bot.form("reject", { ts, user: "U0LEAD" });

  expect((await form.submit({ reason: " " })).errors).toHaveProperty("reason");
  await form.submit({ reason: "They owe us for March" });

  const ticket = await bot.settled(ts);
  expect(ticket.actions).toMatchObject([{ status: "rejected" }, { status: "rejected" }]);
  expect(copies()[0]).toContain("Rejected by @U0LEAD: “They owe us for March”");
  expect(ticket.draft).toContain("status filter");
  expect(ticket.draft).not.toContain("refund");
  expect(await ledger()).toEqual([]);
});

test.for(["approve", "reject"])(
  "someone who is no approver and presses %s is refused privately, on the record",
  async (button) => {
    const { bot, ts } = await awaitingApproval();

    expect(await bot.press(button, { ts, user: "U0AGENT" })).toEqual({ acked: true });

    const ticket = await bot.settled(ts);
    expect(bot.slack.ephemerals).toMatchObject([
      { user: "U0AGENT", text: expect.stringContaining("Only an approver") },
    ]);
    expect(ticket.events.at(-1)).toMatchObject({ type: "DecisionRefused", by: { id: "U0AGENT" }, tried: button });
    expect(ticket.escalation?.status).toBe("open");
  },
);

test("a form is checked again when it is sent, whoever opened it", async () => {
  const { bot, ts } = await awaitingApproval();
  const { view = expect.unreachable() } = await bot.press("approve", { ts, user: "U0LEAD" });

  const byAgent = await bot.slack.submit({ view, values: {}, user: "U0AGENT" });
  const byOutsider = await bot.slack.submit({ view, values: {}, user: "U0LEAD", teamId: "T0OTHER" });

  expect([byAgent.errors?.amount_1, byOutsider.errors?.amount_1]).toEqual([
    expect.stringContaining("Only an approver"),
    expect.stringContaining("this organisation"),
  ]);
  expect((await bot.settled(ts)).events.filter(({ type }) => type === "DecisionRefused")).toHaveLength(2);
  expect(await ledger()).toEqual([]);
});

test("an amount above the lead's tier is for finance", async () => {
  const { bot, ts, copies } = await awaitingApproval({ text: COBALT });
  expect(copies()[0]).toContain("@U0FINANCE");

  await bot.press("approve", { ts, user: "U0LEAD" });
  await expect
    .poll(() => bot.slack.ephemerals[0]?.text)
    .toBe("You can approve up to $500.00, and this comes to $1,490.00.");
  // Lowering it is no way round, or the whole could be paid in slices.
  const { view = expect.unreachable() } = await bot.press("approve", { ts, user: "U0FINANCE" });
  const lowered = await bot.slack.submit({ view, values: { amount_1: "500" }, user: "U0LEAD" });
  expect(lowered.errors?.amount_1).toContain("up to $500.00");
  expect(await ledger()).toEqual([]);

  await bot.decide("approve", { ts, user: "U0FINANCE" });
  expect(await ledger()).toMatchObject([{ amount: { minor: 149_000 } }, {}]);
});

test("with no approvers listed nobody can approve, and the request says so", async () => {
  const { bot, ts, copies } = await awaitingApproval({ settings: "" });

  expect((await bot.press("approve", { ts, user: "U0FINANCE" })).view).toBeUndefined();
  expect(copies()[0]).toContain("Nobody can approve this yet");
});

test("a user group's members can approve, but not while the group cannot be read", async () => {
  const { bot, ts } = await awaitingApproval({ settings: "approvers: [{ group: S0LEADS }]" });
  bot.slack.setGroup("S0LEADS", ["U0LEAD"]);
  bot.slack.failNext("usergroups.users.list", { status: 500 });

  expect((await bot.press("approve", { ts, user: "U0LEAD" })).view).toBeUndefined();
  expect((await bot.press("approve", { ts, user: "U0AGENT" })).view).toBeUndefined();
  expect((await bot.decide("approve", { ts, user: "U0LEAD" })).status).toBe("answered");
});

test("the first answer wins, and every copy then shows who decided", async () => {
  const { bot, ts, copies } = await awaitingApproval({ settings: `${APPROVERS}\n${ESCALATIONS}` });
  const inChannel = await bot.form("approve", { channel: "C0ESCALATE", user: "U0FINANCE" });
  const inThread = await bot.form("reject", { ts, user: "U0LEAD" });

  await inChannel.submit();
  const { view: tooLate = expect.unreachable() } = await inThread.submit({ reason: "No" });

  await bot.settled(ts);
  expect(renderMessage(tooLate)).toContain("Approved by @U0FINANCE");
  expect(copies()).toEqual(Array(2).fill(expect.stringMatching(/^Approved by @U0FINANCE[^[]+: done[^[]+$/)));
});

test("a double click pays once", async () => {
  const { bot, ts } = await awaitingApproval();
  const forms = await Promise.all(["U0LEAD", "U0LEAD", "U0FINANCE"].map((user) => bot.form("approve", { ts, user })));

  await Promise.all(forms.map(({ submit }) => submit()));

  const { events } = await bot.settled(ts);
  expect(events.filter(({ type }) => type === "EscalationDecided")).toHaveLength(1);
  expect(await ledger()).toHaveLength(2);
});

test("a form opened before the ticket changed approves nothing", async () => {
  const { bot, ts } = await awaitingApproval();
  const stale = await bot.form("approve", { ts, user: "U0LEAD" });
  await bot.reply(ts, "Hold on, they may want to keep both plans");

  const { view = expect.unreachable() } = await stale.submit();

  expect(renderMessage(view)).toContain("Withdrawn. The ticket changed.");
  expect(await ledger()).toEqual([]);
  expect((await bot.form("approve", { ts, user: "U0LEAD" })).text).toContain("may want to keep both plans");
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
