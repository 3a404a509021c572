import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { remedyJob } from "../../src/work/jobs/remedy.ts";
import { backline, sampleDesk, socketMode } from "../cli/backline.ts";
import { ACME, APPROVERS, type BotOptions, CHANNEL, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { startLoopback } from "../support/loopback.ts";
import { startSlack } from "../support/slack.ts";
import { READ_KEY, startStripe, stripeError, WRITE_KEY } from "../support/stripe/server.ts";

const db = useDatabase();
const ONE_REFUND = [{ charge: "ch_INV10426", amount: 4900 }];
const settings = (more = "") => `connectors: { billing: stripe, ${more} }\n${APPROVERS}`;
const botOn = (stripe: object, more = "", options: BotOptions = {}) =>
  startBot(db(), { files: { "backline.yaml": settings(more) }, access: { stripe }, ...options });

async function awaitingApproval(keys: object = {}) {
  const stripe = await startStripe();
  const bot = await botOn({ ...stripe.access, ...keys });
  const { ts } = await bot.ticket(ACME);
  return { stripe, bot, ts, approve: () => bot.decide("approve", { ts, user: "U0LEAD" }) };
}

test("`backline start` takes Acme from Slack to one refund and one cancellation in Stripe", async () => {
  const [stripe, slack, desk] = await Promise.all([startStripe(), startSlack(), sampleDesk()]);
  // Loading the embedding model would take most of the test, which is about Stripe.
  await writeFile(join(desk, "backline.yaml"), `${settings()}\nsearch: { meaning: false }`);
  const keys = { STRIPE_API_KEY: READ_KEY, STRIPE_WRITE_KEY: WRITE_KEY, STRIPE_API_URL: stripe.url };
  const bot = backline(desk, ["start"], { ...socketMode(slack), ...keys });
  await bot.says("Backline is listening");

  const { ts } = await slack.post({ text: ACME });
  const approval = () => slack.thread(CHANNEL, ts).find((message) => renderMessage(message).includes("[ Approve"));
  await expect.poll(approval).toBeDefined();
  expect(JSON.stringify(approval())).toContain(
    "<https://dashboard.stripe.com/acct_1Sample/test/invoices/in_INV10426|Invoice INV-10426>",
  );
  expect(stripe.newRefunds()).toEqual([]);
  const { view } = await slack.click({
    channel: CHANNEL,
    ts: approval()?.ts ?? "",
    actionId: "approve",
    user: "U0LEAD",
  });
  await slack.submit({ view: view ?? expect.unreachable(), values: {} });

  await expect
    .poll(() => slack.thread(CHANNEL, ts).map(renderMessage).join("\n"))
    .toContain("We have refunded $49.00 on invoice INV-10426 and cancelled your Starter subscription");
  expect(stripe.newRefunds()).toMatchObject(ONE_REFUND);
  expect(stripe.callsTo("DELETE")).toMatchObject([{ path: "/v1/subscriptions/sub_acme_1" }]);
  expect(bot.output.stderr).not.toMatch(/rk_test|acme\.example/);
});

test.for([
  ["its response is lost", "lost", 1],
  ["its request never arrives", "dropped", 2],
] as const)("there is one refund when %s", async ([, fault, requests]) => {
  const { stripe, approve } = await awaitingApproval();
  stripe.fail("POST /v1/refunds", fault, 1);

  const ticket = await approve();

  expect(ticket).toMatchObject({ status: "answered", actions: [{ status: "succeeded" }, { status: "succeeded" }] });
  expect(stripe.newRefunds()).toMatchObject(ONE_REFUND);
  const keys = stripe.callsTo("POST").map(({ headers }) => headers["idempotency-key"]);
  expect([keys.length, new Set(keys).size]).toEqual([requests, 1]);
});

test("a refund that Stripe holds for its own approval goes to a person, and is not sent again", async () => {
  const { stripe, approve } = await awaitingApproval();
  stripe.fail("POST", stripeError(403, "approval_required"));

  const ticket = await approve();

  expect(ticket).toMatchObject({ status: "escalated", draft: null, actions: [{ status: "unknown" }, {}] });
  expect(ticket.card).toContain("Stripe is holding it for an approval of its own");
  expect([stripe.callsTo("POST").length, stripe.callsTo("DELETE").length]).toEqual([1, 0]);
});

test("with no write key a person is told what to do, even if one is added while the approval waits", async () => {
  const { stripe, bot, ts } = await awaitingApproval({ writeKey: undefined });
  await bot.stop();
  const restarted = await botOn(stripe.access, "", { slack: bot.slack });

  const ticket = await restarted.decide("approve", { ts, user: "U0LEAD" });

  expect(ticket.card).toContain("Please do it there: Refund $49.00 on invoice INV-10426; Cancel");
  expect(stripe.calls.filter(({ method }) => method !== "GET")).toEqual([]);
});

test("a refund that may have been paid is not ordered by hand once the write key is gone", async () => {
  const { stripe, bot, ts } = await awaitingApproval();
  stripe.fail("POST", "dropped");
  await (await bot.form("approve", { ts, user: "U0LEAD" })).submit();
  await expect.poll(() => stripe.callsTo("POST")).not.toEqual([]);
  await bot.stop();

  const restarted = await botOn({ ...stripe.access, writeKey: undefined }, "", { slack: bot.slack });

  await remedyJob({ ticketId: 1, escalationId: "esc-1" }, restarted.services);

  expect((await restarted.settled(ts)).card).toMatch(/Unknown: Refund .+can no longer write/);
});

test("with services down the ticket goes on, and the card says what was not checked", async () => {
  const [stripe, down] = await Promise.all([startStripe(), startLoopback(() => ({ status: 404, body: ACME }))]);
  stripe.fail("GET /v1/invoices", stripeError(403, "more_permissions_required", ACME));
  const bot = await botOn(
    stripe.access,
    `status: { statuspage: "${down.url}" }, logs: { loki: "${down.url}", selector: '{a="b"}' }`,
  );

  const { status, card, actions } = await bot.ticket(ACME);

  expect([status, actions]).toEqual(["answered", []]);
  for (const subject of ["invoices", "system status", "logs"]) expect(card).toContain(`Could not check ${subject}`);
  expect(bot.logs.join("")).toContain("STRIPE_API_KEY may not read invoices");
  expect(bot.logs.join("")).not.toMatch(/rk_test|acme\.example/);
});

test("the card says when an account was too big to read whole", async () => {
  const bot = await botOn((await startStripe()).access, "maxRecords: 3");

  expect((await bot.ticket(ACME)).card).toContain("Only the account's latest 3 invoices could be checked.");
});

test.for(["ordered by hand", "held by Stripe"])(
  "a refund that was %s is not sent again for a second ticket",
  async (how) => {
    const { stripe, bot, ts, approve } = await awaitingApproval(
      how === "ordered by hand" ? { writeKey: undefined } : {},
    );
    stripe.fail("POST", stripeError(403, "approval_required"));
    await approve();
    await bot.decide("resolve", { ts }, { resolution: "It is in hand" });
    await bot.stop();
    const sent = stripe.callsTo("POST").length;
    const later = await botOn(stripe.access, "", { slack: bot.slack });

    const { card } = await later.decide("approve", { ts: (await later.ticket(ACME)).ts, user: "U0LEAD" });

    expect(card).toContain("already approved on BL-1");
    expect(stripe.callsTo("POST")).toHaveLength(sent);
  },
);
