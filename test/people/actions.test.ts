import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { ActionRefused } from "../../src/connectors/handlers.ts";
import { sampleLedgerIn } from "../../src/store/sample-ledger.ts";
import { sampleLedger } from "../../src/store/schema.ts";
import { remedyJob } from "../../src/work/jobs/remedy.ts";
import { spyOnWrites } from "../support/billing.ts";
import { ACME, APPROVERS, type BotOptions, CHANNEL, startBot } from "../support/bot.ts";
import { hoursPass } from "../support/clock.ts";
import { useDatabase } from "../support/database.ts";
import { gate } from "../support/model.ts";

const db = useDatabase();
const ledger = async () =>
  (await db().select().from(sampleLedger).orderBy(sampleLedger.id)).map(({ action }) => action.type);
const ONCE = ["refund", "cancel_subscription"];

async function awaitingApproval(options: BotOptions = {}) {
  const bot = await startBot(db(), { settings: APPROVERS, ...options });
  const { ts } = await bot.ticket(ACME);
  const { perform, real } = spyOnWrites((await bot.services.team()).connectors.billing);
  return {
    bot,
    ts,
    real,
    /** The billing system's end of each write, for a test to break. */
    billing: () => perform,
    approve: (thread = ts) => bot.decide("approve", { ts: thread, user: "U0LEAD" }),
  };
}

test("the account is read again before anything is done, and the approval lapses if it changed or the charge is now too old", async () => {
  const settings = `${APPROVERS}\nlimits: { refundDays: 4 }\ndeadlines: { remindMinutes: 9000, backupMinutes: 9001, expireMinutes: 9002 }`;
  const { bot, approve, ts: first } = await awaitingApproval({ settings });
  const changes = [
    { type: "refund", target: "INV-10426" },
    // The other charge of the pair.
    { type: "refund", target: "INV-10417" },
    { type: "cancel_subscription", target: "sub_acme_1" },
  ] as const;

  for (const change of changes) {
    const { ts } = await bot.ticket(ACME);
    const elsewhere = { ...change, amount: { minor: 100, currency: "usd" }, chargedAt: "", plan: "", basis: "" };
    await sampleLedgerIn(db()).append("elsewhere", "cus_acme", elsewhere);

    expect((await approve(ts)).escalation, change.target).toMatchObject({
      cause: "lapsed",
      reason: expect.stringContaining("account changed"),
    });
    expect(await db().delete(sampleLedger).returning()).toHaveLength(1);
  }

  await bot.slack.command({ command: "/backline", text: "pause", user: "U0LEAD" });
  await (await bot.form("approve", { ts: first, user: "U0LEAD" })).submit();
  hoursPass(48);
  await bot.slack.command({ command: "/backline", text: "resume", user: "U0LEAD" });
  expect((await bot.settled(first)).escalation?.reason).toContain("now older than 4 days");
  expect(await ledger()).toEqual([]);
});

test("a request that never arrived is sent again under the same key, and one whose response was lost is looked up", async () => {
  const { billing, real, approve } = await awaitingApproval();
  const perform = billing()
    .mockRejectedValueOnce(new Error("timeout"))
    .mockImplementationOnce((...call) => real(...call).then(() => Promise.reject(new Error("reset"))));

  const ticket = await approve();

  expect(perform.mock.calls.map(([{ action }]) => action.type)).toEqual(["refund", ...ONCE]);
  expect(perform.mock.calls[1]).toEqual(perform.mock.calls[0]);
  expect(await ledger()).toEqual(ONCE);
  expect(ticket.actions).toMatchObject([{ status: "succeeded" }, { status: "succeeded" }]);
});

test("a job that runs twice at once pays once", async () => {
  const { bot, ts, billing, real } = await awaitingApproval();
  const [reached, released] = [gate(), gate()];
  billing().mockImplementationOnce((...call) => {
    reached.open();
    return released.passed.then(() => real(...call));
  });
  await (await bot.form("approve", { ts, user: "U0LEAD" })).submit();
  await reached.passed;

  await remedyJob({ ticketId: 1, escalationId: "esc-1" }, bot.services);
  released.open();

  expect((await bot.settled(ts)).status).toBe("answered");
  await bot.stop();
  expect(await ledger()).toEqual(ONCE);
});

test("two tickets about one charge, approved at the same moment, pay once", async () => {
  const { bot, ts, billing, real, approve } = await awaitingApproval();
  const other = await bot.ticket(ACME);
  const bothTried = gate();
  const perform = billing().mockImplementation((...call) => bothTried.passed.then(() => real(...call)));

  const approving = Promise.all([approve(ts), approve(other.ts)]);
  // The second waits for as long as the first takes, which is more tries than a failing remedy gets.
  const tries = vi.spyOn(bot.services, "team");
  await expect.poll(() => tries.mock.calls.length).toBeGreaterThan(8);
  bothTried.open();

  expect((await approving).map(({ escalation }) => escalation?.cause).sort()).toEqual(["lapsed", undefined]);
  expect(perform).toHaveBeenCalledTimes(2);
  expect(await ledger()).toEqual(ONCE);
});

test("a refund that succeeds beside a cancellation that fails is escalated, even if the post is deleted meanwhile", async () => {
  const { bot, ts, billing, real, approve } = await awaitingApproval();
  billing().mockImplementation(async (order) => {
    if (order.action.type === "refund") return real(order);
    await bot.slack.remove(CHANNEL, ts);
    throw new ActionRefused("the subscription is locked");
  });

  const ticket = await approve();

  expect(ticket).toMatchObject({
    status: "escalated",
    actions: [{ status: "succeeded" }, { status: "failed" }],
    draft: null,
  });
  expect(ticket.card).toMatch(/Done: Refund \$49\.00.+Failed: Cancel .+ \(the subscription is locked\)/);
});

test("a desk's own export is never pretended to be refunded: a person is told what to do, once for two tickets", async () => {
  const files = {
    "backline.yaml": `connectors: { billing: { file: accounts.json } }\n${APPROVERS}`,
    "accounts.json": await readFile(join(PACKAGE_DIR, "sample/accounts.json"), "utf8"),
  };
  const { bot, ts, approve } = await awaitingApproval({ files });
  const other = await bot.ticket(ACME);
  expect((await bot.form("approve", { ts, user: "U0LEAD" })).text).toContain("a person must then do this");

  const [first, second] = [await approve(), await approve(other.ts)];

  expect(first.actions).toMatchObject([{ status: "approved" }, { status: "approved" }]);
  expect(first.card).toContain("Please do it there: Refund $49.00 on invoice INV-10426; Cancel");
  expect(second.card).toContain("already approved on BL-1");
  expect(second.card).not.toContain("Please do it there");
  expect(await ledger()).toEqual([]);
});
