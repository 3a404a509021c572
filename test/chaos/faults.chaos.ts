import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { loadJournals, loadTickets } from "../../src/store/journal.ts";
import { calls, daySpend, tickets } from "../../src/store/schema.ts";
import { threadOf } from "../../src/ticket/intake/index.ts";
import { owed } from "../../src/ticket/owed.ts";
import { statusOf } from "../../src/ticket/state.ts";
import { CHANNEL } from "../support/bot.ts";
import { toolCalls } from "../support/messages-api/replies.ts";
import type { MessagesRequest } from "../support/messages-api/server.ts";
import { BILLING_TASK, cast, plans, reports, TECH_TASK, textOf } from "../support/model.ts";
import { SAMPLE_ACCOUNTS } from "../support/stripe/objects.ts";
import { startRig, TICKET_USD } from "./rig.ts";

const [TICKETS, FAULTS, SEED] = [
  ["TICKETS", 1_000],
  ["FAULTS", 60],
  ["SEED", 1],
].map(([name, usual]) => Number(process.env[`CHAOS_${name}`] ?? usual)) as [number, number, number];
const FAULT_EVERY_MS = 3_000;
/** One ticket in ten is a refund, and one in fifty has a model that spends until it is stopped. */
const isRefund = (n: number) => n % 10 === 0;
const isGreedy = (n: number) => n % 50 === 7;

/** A copy of Acme for each refund. Every fifth is also the subject of the next refund ticket. */
const accountOf = (n: number) => (n % 50 === 10 ? n - 10 : n);
/** Two accounts in five get a credit and an ending at the period's end, in place of a refund and one now. */
const getsCredit = (account: number) => account % 50 >= 30;
const numbers = Array.from({ length: TICKETS }, (_, n) => n);
const accounts = [...new Set(numbers.filter(isRefund).map(accountOf))].map((n) =>
  JSON.parse(
    JSON.stringify(SAMPLE_ACCOUNTS[0])
      .replaceAll("acme", `acme${n}x`)
      .replaceAll("INV-", `INV-${n + 1}`),
  ),
);
const textFor = (n: number) =>
  isRefund(n) ? `#${n} billing@acme${accountOf(n)}x.example: ${BILLING_TASK}` : `#${n} ${TECH_TASK}`;

const openingOf = ({ messages }: MessagesRequest) => textOf(messages[0]);
const numberIn = (request: MessagesRequest) => Number(/#(\d+)/.exec(openingOf(request))?.[1]);
const model = cast({
  triage: (request) =>
    plans({ [isRefund(numberIn(request)) ? "billing" : "tech"]: textFor(numberIn(request)) })(request),
  billing(request) {
    const [, invoice, subscription] =
      /Duplicate charge: (\S+).+? subscription (\w+) is still active/.exec(openingOf(request)) ?? [];
    const [payment, ending] = getsCredit(accountOf(numberIn(request)))
      ? [{ type: "credit", amount: 49 }, "cancel_at_period_end"]
      : [{ type: "refund", amount: null }, "cancel_subscription"];
    const actions = [
      { ...payment, target: invoice },
      { type: ending, target: subscription, amount: null },
    ];
    return (
      invoice
        ? reports(["Duplicate charge:", "we refund the smaller charge"], { actions })
        : reports(["we refund the smaller charge"])
    )(request);
  },
  async tech(request) {
    // Long enough that faults land in the middle of calls.
    await setTimeout(100);
    const search = toolCalls({ name: "search_kb", input: { query: "export queue" } });
    if (isGreedy(numberIn(request))) return { ...search, usage: { output_tokens: 3_900 } };
    return request.messages.length === 1 ? search : reports(["the status filter is the usual cause"])(request);
  },
});

/** From a claim that was never finished or released to the next one, in seconds. Faults that overlap add up. */
function longestTakeover(journals: Awaited<ReturnType<typeof loadJournals>>) {
  const waits = [...journals.values()].flatMap((events) =>
    events.flatMap((event, index) => {
      if (event.type !== "RunClaimed") return [];
      const before = events.slice(0, index).findLast((other) => "runId" in other && other.runId === event.runId);
      return before?.type === "RunClaimed" ? [Date.parse(event.at) - Date.parse(before.at)] : [];
    }),
  );
  return Math.max(0, ...waits) / 1_000;
}

test(`${TICKETS} tickets through ${FAULTS} faults, seed ${SEED}`, async () => {
  const { db, slack, stripe, claude, faults, crashes, thawed, drain } = await startRig(model, accounts);
  const kinds = Object.keys(faults);
  const shuffles = fc.sample(fc.shuffledSubarray(kinds, { minLength: kinds.length }), { seed: SEED, numRuns: FAULTS });
  const workers = fc.sample(fc.integer({ min: 1, max: 3 }), { seed: SEED, numRuns: FAULTS });

  // An approver presses whatever is waiting, and simply tries again when the bot does not answer.
  let approving = true;
  const approver = (async () => {
    for (; approving; await setTimeout(500)) {
      for (const { ts, blocks } of slack.messages(CHANNEL)) {
        if (!JSON.stringify(blocks ?? []).includes('"action_id":"approve"')) continue;
        const { view } = await slack
          .click({ channel: CHANNEL, ts, actionId: "approve", user: "U0LEAD" })
          .catch(() => ({ view: undefined }));
        if (view && "submit" in view) await slack.submit({ view, values: {} });
      }
    }
  })();

  const posting = Promise.all(
    numbers.map((n) =>
      setTimeout((n * FAULTS * FAULT_EVERY_MS) / TICKETS).then(() => slack.post({ text: textFor(n) })),
    ),
  );
  for (const [index, kind] of shuffles.flat().slice(0, FAULTS).entries()) {
    await setTimeout(FAULT_EVERY_MS);
    console.log(`Fault ${index + 1}: ${kind}`);
    await faults[kind]?.(workers[index] ?? 1);
  }
  const posted = await posting;
  // A freeze does its harm when the worker wakes.
  await thawed();

  const stored = async () =>
    loadTickets(
      db,
      (await db.select().from(tickets)).map(({ id }) => id),
    );
  const isDone = ({ ticket }: Awaited<ReturnType<typeof stored>>[number]) =>
    owed(ticket).length === 0 &&
    !ticket.escalations.some(({ kind, status }) => kind === "approval" && status === "open");
  // Whatever is not done in time is counted as lost below.
  await vi
    .waitUntil(async () => (await stored()).filter(isDone).length === TICKETS, { timeout: 240_000, interval: 2_000 })
    .catch(() => {});
  approving = false;
  await approver;
  const exitCodes = await drain();

  const all = await stored();
  const finished = new Set(all.filter(isDone).map(({ ticket }) => threadOf(ticket)?.ts));
  const cardOf = (ts: string) => slack.thread(CHANNEL, ts)[1]?.text ?? "Looking";
  const keys = slack
    .messages(CHANNEL)
    .flatMap(({ blocks, bot_id }) => (bot_id ? [JSON.stringify(blocks).match(/"block_id":"(BL-[\w-]+):/)?.[1]] : []));
  const credited = stripe.objects.balance_transactions.map(({ customer }) => customer);
  const refunded = [...stripe.newRefunds().map(({ charge }) => charge), ...credited];
  const cancelled = [...stripe.callsTo("DELETE"), ...stripe.callsTo("POST /v1/subscriptions")].map(({ path }) => path);
  const repeats = (items: unknown[]) => items.length - new Set(items).size;

  const booked = await db.select().from(calls);
  const total = (rows: { microUsd: number }[]) => rows.reduce((sum, { microUsd }) => sum + microUsd, 0);
  const over = all.filter(({ id }) => total(booked.filter(({ ticketId }) => ticketId === id)) > TICKET_USD * 1e6);
  const lost = posted.filter(({ ts }) => !finished.has(ts) || /Looking|Checking|Carrying/.test(cardOf(ts)));
  const journals = await loadJournals(
    db,
    all.map(({ id }) => id),
  );
  for (const { ts } of lost) {
    const id = all.find(({ ticket }) => threadOf(ticket)?.ts === ts)?.id ?? 0;
    console.log(`Lost, with the card "${cardOf(ts)}":`, JSON.stringify(journals.get(id)));
  }
  const result = {
    lost: lost.length,
    doubledPosts: repeats(keys),
    doubledActions: repeats(refunded) + repeats(cancelled),
    overspent: over.length,
  };
  const endings = all.map(
    ({ ticket }) => ticket.escalations.find(({ status }) => status === "open")?.cause ?? statusOf(ticket),
  );
  const tally = [...new Set(endings)].map((ending) => `${endings.filter((one) => one === ending).length} ${ending}`);
  console.log(
    `${TICKETS} tickets, ${FAULTS} faults, ${refunded.length - credited.length} refunds, ${credited.length} credits, ${claude.requests.length} model calls. Ended: ${tally.join(", ")}.`,
  );
  console.log(
    `${result.lost} lost, ${result.doubledPosts} doubled posts, ${result.doubledActions} doubled actions, ${result.overspent} overspent`,
  );

  console.log(`The longest that a run waited to be taken over: ${longestTakeover(journals).toFixed(1)} s`);

  expect(result).toEqual({ lost: 0, doubledPosts: 0, doubledActions: 0, overspent: 0 });
  // A fault must not change how a ticket ends. The second ticket about an account may find the refund made, or lapse.
  const isExpected = (ending: string, n: number) =>
    isGreedy(n) ? ending === "ticketUsd" : ending === "answered" || (ending === "lapsed" && isRefund(n));
  expect(
    endings.filter((ending, index) => !isExpected(ending, Number(/#(\d+)/.exec(all[index]?.ticket.text ?? "")?.[1]))),
  ).toEqual([]);
  expect([refunded.length, cancelled.length]).toEqual([accounts.length, accounts.length]);
  expect(booked.length).toBeGreaterThanOrEqual(claude.requests.length);
  expect(total(await db.select().from(daySpend))).toBe(total(booked));
  expect({ crashes, exitCodes, refused: claude.rejected, scriptErrors: claude.scriptErrors }).toEqual({
    crashes: [],
    exitCodes: [0, 0, 0, 0],
    refused: [],
    scriptErrors: [],
  });
});
