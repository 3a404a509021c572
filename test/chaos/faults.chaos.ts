import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { owedIncidents } from "../../src/store/incidents.ts";
import { endingOf, wasWornOut } from "./endings.ts";
import { faultsOf } from "./faults.ts";
import * as harm from "./harm.ts";
import { keepApproving, type Posted, postTicket } from "./people.ts";
import { players } from "./players.ts";
import { type Rig, startRig } from "./rig.ts";
import { TAKEOVER_MS, takeovers } from "./takeovers.ts";
import { accountsFor, isGreedy } from "./tickets.ts";

const [TICKETS, FAULTS, SEED] = [
  ["TICKETS", 1_000],
  ["FAULTS", 60],
  ["SEED", 1],
].map(([name, usual]) => Number(process.env[`CHAOS_${name}`] ?? usual)) as [number, number, number];
const FAULT_EVERY_MS = 3_000;
/** These follow the last fault, so that one that lies in wait has something to strike. */
const LAST_TICKETS = 10;
const SETTLE_MS = 150_000 + TICKETS * 300;
const TICKET_USD = 1;

const numbers = Array.from({ length: TICKETS }, (_, n) => n);
const seconds = (ms: number[]) => `${(Math.max(0, ...ms) / 1_000).toFixed(1)} s`;

/** Each kind of fault comes once, in the seed's order, before any comes again. */
async function postThroughFaults(rig: Rig, faults: Record<string, () => unknown>) {
  const kinds = Object.keys(faults);
  const shuffles = fc.sample(fc.shuffledSubarray(kinds, { minLength: kinds.length }), { seed: SEED, numRuns: FAULTS });
  const timeline: string[] = [];
  const unfinished = new Set<string>();
  rig.keep("faults.log", () => timeline);

  const everyMs = (FAULTS * FAULT_EVERY_MS) / (TICKETS - LAST_TICKETS);
  const posted: Posted[] = [];
  const posting = numbers.map((n) => setTimeout(n * everyMs).then(async () => posted.push(await postTicket(rig, n))));
  for (const [index, kind] of shuffles.flat().slice(0, FAULTS).entries()) {
    await setTimeout(FAULT_EVERY_MS);
    const name = `Fault ${index + 1}: ${kind}`;
    console.log(name);
    timeline.push(`${new Date().toISOString()} ${name}`);
    unfinished.add(name);
    void Promise.resolve(faults[kind]?.()).then(() => {
      timeline.push(`${new Date().toISOString()} Fault ${index + 1} is over`);
      unfinished.delete(name);
    });
  }
  await expect.poll(() => posted.length, { timeout: SETTLE_MS }).toBe(posting.length);
  return { posted, unfinished };
}

/** Whatever is not done in time is counted as harm afterwards. */
async function settle(rig: Rig, posted: Posted[], unfinishedFaults: Set<string>) {
  async function isSettled() {
    if (unfinishedFaults.size > 0 || (await owedIncidents(rig.db)).length > 0) return false;
    const outcomes = await harm.outcomesOf(rig, posted);
    return harm.lostTickets(rig, outcomes).length + harm.lostOrDoubledReplies(outcomes).length === 0;
  }
  // Postgres may be restarting.
  const condition = () => isSettled().catch(() => false);
  await vi.waitUntil(condition, { timeout: SETTLE_MS, interval: 1_000 + TICKETS * 2 }).catch(() => {});
}

test(`${TICKETS} tickets through ${FAULTS} faults, seed ${SEED}`, async () => {
  const rig = await startRig(players, `limits: { ticketUsd: ${TICKET_USD}, dayUsd: 1000 }`, accountsFor(numbers));
  const { faults, setbacks, redisLosses } = await faultsOf(rig);
  const stopApproving = keepApproving(rig);

  const { posted, unfinished } = await postThroughFaults(rig, faults);
  await settle(rig, posted, unfinished);
  await stopApproving();
  await rig.finish();

  const outcomes = await harm.outcomesOf(rig, posted);
  const runs = await harm.repeatedCalls(rig, outcomes);
  const waits = await takeovers(rig);
  // Faults overlap, and may leave nothing to take a run over with. So the wait starts again when a part goes or comes back.
  const changes = [...setbacks, ...rig.processes.workersUpAt];
  const sinceSetback = ({ from, to }: (typeof waits)[number]) =>
    to - Math.max(from, ...changes.filter((at) => at < to));

  const endings = outcomes.map(({ ticket }) => (ticket ? endingOf(ticket) : "never opened"));
  const tally = [...new Set(endings)].map((ending) => `${endings.filter((one) => one === ending).length} ${ending}`);
  const notes = outcomes.flatMap(({ helpdeskId }) => (helpdeskId ? rig.zendesk.notesOn(helpdeskId) : []));
  const wornOut = outcomes.filter(({ n, ticket }) => !isGreedy(n) && ticket && wasWornOut(ticket));
  const { stripe, claude } = rig;
  console.log(`${TICKETS} tickets and ${FAULTS} faults. Ended: ${tally.join(", ")}.
${wornOut.length} went to a person only because of the faults.
${stripe.newRefunds().length} refunds, ${stripe.objects.balance_transactions.length} credits, ${notes.length} notes.
${claude.requests.length} model calls, of which ${runs.reduce((sum, { repeats }) => sum + repeats, 0)} were repeats.
${waits.length} runs were taken over. The longest wait was ${seconds(waits.map(({ from, to }) => to - from))}, or ${seconds(waits.map(sinceSetback))} since a part last went or came back.`);

  const found = {
    faultsThatNeverStruck: [...unfinished],
    lostTickets: harm.lostTickets(rig, outcomes),
    doubledTickets: await harm.doubledTickets(rig),
    wrongEndings: harm.wrongEndings(outcomes),
    lostEdits: harm.lostEdits(outcomes),
    lostOrDoubledReplies: harm.lostOrDoubledReplies(outcomes),
    doubledPosts: harm.doubledPosts(rig, redisLosses()),
    wrongActions: harm.wrongActions(rig, outcomes),
    wrongNotes: harm.wrongNotes(rig, outcomes),
    wrongIncidents: await harm.wrongIncidents(rig, outcomes),
    overspending: await harm.overspending(rig, outcomes, TICKET_USD),
    tooManyRepeatedCalls: runs.filter(({ repeats, allowed }) => repeats > allowed),
    slowTakeovers: waits.filter((wait) => sinceSetback(wait) > TAKEOVER_MS),
  };
  expect(Object.fromEntries(Object.entries(found).filter(([, cases]) => cases.length > 0))).toEqual({});
});
