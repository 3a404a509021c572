import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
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

test.for([
  { name: "the charge was refunded in part elsewhere", type: "refund", target: "INV-10426" },
  { name: "the other charge of the pair was refunded", type: "refund", target: "INV-10417" },
  { name: "the subscription was cancelled elsewhere", type: "cancel_subscription", target: "sub_acme_1" },
] as const)("the approval lapses when $name", async ({ type, target }) => {
  const { approve } = await awaitingApproval();
  const elsewhere = { type, target, amount: { minor: 100, currency: "usd" }, chargedAt: "", plan: "", basis: "" };
  await sampleLedgerIn(db()).append("elsewhere", "cus_acme", elsewhere);

  const ticket = await approve();

  expect(await ledger()).toHaveLength(1);
  expect(ticket).toMatchObject({
    escalation: { cause: "lapsed" },
    actions: [{ status: "withdrawn" }, { status: "withdrawn" }],
  });
  expect(ticket.thread[1]).toContain("the approval lapsed");
});

test("a charge that passes the age limit while it waits goes to a person", async () => {
  const settings = `${APPROVERS}\nlimits: { refundDays: 4 }\ndeadlines: { remindMinutes: 9000, backupMinutes: 9001, expireMinutes: 9002 }`;
  const { approve } = await awaitingApproval({ settings });
  hoursPass(48);

  expect((await approve()).escalation?.reason).toContain("now older than 4 days");
  expect(await ledger()).toEqual([]);
});

test("a refund whose response was lost is looked up, not paid again", async () => {
  const { billing, real, approve } = await awaitingApproval();
  const perform = billing().mockImplementationOnce((...call) =>
    real(...call).then(() => Promise.reject(new Error("reset"))),
  );

  const ticket = await approve();

  expect(perform.mock.calls.map(([{ action }]) => action.type)).toEqual(ONCE);
  expect(await ledger()).toEqual(ONCE);
  expect(ticket.actions).toMatchObject([{ status: "succeeded" }, { status: "succeeded" }]);
});

test("a request that never arrived is sent again under the same key", async () => {
  const { billing, approve } = await awaitingApproval();
  const perform = billing().mockRejectedValueOnce(new Error("timeout"));

  await approve();

  expect(perform.mock.calls[1]).toEqual(perform.mock.calls[0]);
  expect(await ledger()).toEqual(ONCE);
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
  await expect.poll(() => bot.logs.join("")).toContain("Another approval is at work on this account");
  bothTried.open();

  expect((await approving).map(({ escalation }) => escalation?.cause).sort()).toEqual(["lapsed", undefined]);
  expect(perform).toHaveBeenCalledTimes(2);
  expect(await ledger()).toEqual(ONCE);
});

test("a result that stays unknown goes to a person, and nothing more is tried", async () => {
  const { bot, ts, billing } = await awaitingApproval();
  const perform = billing().mockRejectedValue(new Error("timeout"));
  await (await bot.form("approve", { ts, user: "U0LEAD" })).submit();
  await expect.poll(() => perform.mock.calls.length).toBeGreaterThan(0);

  // The queue would take half a minute over these retries.
  for (let retry = 0; retry < 6; retry++)
    await remedyJob({ ticketId: 1, escalationId: "esc-1" }, bot.services).catch(() => {});

  const ticket = await bot.settled(ts);
  expect(ticket.actions).toMatchObject([{ status: "unknown" }, { status: "withdrawn" }]);
  expect(ticket.card).toMatch(/Unknown: Refund \$49\.00.+Look there before trying again\. Not tried: Cancel/);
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

test("when the refund is refused, the subscription is left alone", async () => {
  const { billing, approve } = await awaitingApproval();
  billing().mockRejectedValueOnce(new ActionRefused("the card is closed"));

  expect((await approve()).actions).toMatchObject([{ status: "failed" }, { status: "withdrawn" }]);
  expect(await ledger()).toEqual([]);
});

test("a desk's own export is never pretended to be refunded: the approval is recorded, and a person told what to do", async () => {
  const files = {
    "backline.yaml": `connectors: { billing: { file: accounts.json } }\n${APPROVERS}`,
    "accounts.json": await readFile(join(PACKAGE_DIR, "sample/accounts.json"), "utf8"),
  };
  const { approve } = await awaitingApproval({ files });

  const ticket = await approve();

  expect(ticket.actions).toMatchObject([{ status: "approved" }, { status: "approved" }]);
  expect(ticket.card).toContain("Please do it there: Refund $49.00 on invoice INV-10426; Cancel");
  expect(await ledger()).toEqual([]);
});
