import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { ActionRefused } from "../../src/connectors/handlers.ts";
import { remedyJob } from "../../src/work/jobs/remedy.ts";
import { spyOnWrites } from "../support/billing.ts";
import { ACME, APPROVERS, startBot } from "../support/bot.ts";
import { hoursPass } from "../support/clock.ts";
import { useDatabase } from "../support/database.ts";

const db = useDatabase();
const lead = (ts: string) => ({ ts, user: "U0LEAD" });
const ABOUT_THE_REFUND = "They are asking when the refund for the double charge arrives";

describe("on a desk that can only read its billing", () => {
  const readOnlyBot = async () =>
    startBot(db(), {
      files: {
        "backline.yaml": `connectors: { billing: { file: accounts.json } }\n${APPROVERS}`,
        "accounts.json": await readFile(join(PACKAGE_DIR, "sample/accounts.json"), "utf8"),
      },
    });

  test("the form says that a person must act, and the approver and the agent are then called", async () => {
    const bot = await readOnlyBot();
    const { ts } = await bot.ticket(ACME);
    const form = await bot.form("approve", lead(ts));
    await form.submit();

    expect(form.text).toContain("a person must then do this");
    expect((await bot.settled(ts)).thread.at(-1)).toMatch(/@U0LEAD @U0AGENT BL-1 needs a person[\s\S]+Refund \$49/);
    expect((await bot.decide("resolve", { ts }, { resolution: "Refunded" })).card).not.toContain("not done");
  });

  test("a reply does not put the same refund up for approval again", async () => {
    const bot = await readOnlyBot();
    const { ts } = await bot.ticket(ACME);
    await bot.decide("approve", lead(ts));

    const ticket = await bot.reply(ts, ABOUT_THE_REFUND);

    expect(ticket.escalations).toMatchObject([{ kind: "approval" }, { cause: "by_hand", status: "open" }]);
    expect(ticket.actions).toHaveLength(2);
  });

  test("two tickets about one charge order one refund", async () => {
    const bot = await readOnlyBot();
    const [first, second] = [await bot.ticket(ACME), await bot.ticket(ACME)];
    await bot.decide("approve", lead(first.ts));

    const { card } = await bot.decide("approve", lead(second.ts));

    expect(card).toContain("already approved on BL-1");
    expect(card).not.toContain("Please do it there");
  });
});

test.for([
  ["action_unknown", new Error("timeout")],
  ["action_failed", new ActionRefused("the card is closed")],
] as const)("after %s, only a resolution clears the ticket", async ([cause, error]) => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const { ts } = await bot.ticket(ACME);
  const { perform } = spyOnWrites((await bot.services.team()).connectors.billing);
  perform.mockRejectedValue(error);
  await (await bot.form("approve", lead(ts))).submit();
  await expect.poll(() => perform.mock.calls.length).toBeGreaterThan(0);
  for (let retry = 0; retry < 6; retry++)
    await remedyJob({ ticketId: 1, escalationId: "esc-1" }, bot.services).catch(() => {});

  await bot.services.tickets.submit(1, {
    type: "Decide",
    escalationId: "esc-2",
    by: { id: "U0AGENT", name: "Sam" },
    tiers: [],
    decision: { type: "redirect", specialist: "billing", hint: "Did it go through?" },
  });
  const ticket = await bot.reply(ts, ABOUT_THE_REFUND);

  expect(ticket.card).not.toContain("Send to a specialist");
  expect(ticket.escalations).toMatchObject([{ kind: "approval" }, { cause, status: "open" }]);
});

test("talk in the thread does not put off the backup approver", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const { ts } = await bot.ticket(ACME);

  hoursPass(3);
  await bot.reply(ts, "The customer has written again and is getting impatient");
  hoursPass(1.5);

  await expect.poll(() => bot.slack.pings.map(({ target }) => target)).toContain("U0FINANCE");
});

test("an approval that has expired is asked for again, with new deadlines, when someone replies", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const { ts } = await bot.ticket(ACME);
  hoursPass(25);
  await expect.poll(async () => (await bot.settled(ts)).card).toContain("Reply here to ask again");

  await bot.reply(ts, "Sorry, I was away. Ask me again", "U0LEAD");

  expect((await bot.decide("approve", lead(ts))).status).toBe("answered");
});

test("a rejected proposal is not headed as an answer", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const { ts } = await bot.ticket(ACME);

  expect((await bot.decide("reject", lead(ts), { reason: "Chargeback open" })).card).toMatch(/^\S+ Proposal rejected/);
});
