import { expect, test } from "vitest";
import { owed } from "../../src/ticket/owed.ts";
import { statusOf } from "../../src/ticket/state.ts";
import { CHANNEL } from "../support/bot.ts";
import { agentOf } from "../support/model.ts";
import { players, ticketOf } from "./players.ts";
import { startRig } from "./rig.ts";
import { TAKEOVER_MS, takeovers } from "./takeovers.ts";
import { textOf } from "./tickets.ts";

test("the runs of a frozen worker and of a killed one are taken over in 15 seconds, and repeat only the call in flight", async () => {
  const rig = await startRig(players, "search: { meaning: false }");
  const { slack, model, processes, claude } = rig;
  const statuses = async () =>
    (await rig.tickets()).map(({ ticket }) => (owed(ticket).length > 0 ? "owed" : statusOf(ticket)));

  const frozen = model.duringCall(processes.freeze);
  const { ts } = await slack.post({ text: textOf(1) });
  const wake = await frozen;
  const killed = model.duringCall((worker) => processes.stop(worker, "SIGKILL"));
  await slack.post({ text: textOf(2) });
  await killed;
  await expect.poll(statuses).toEqual(["answered", "answered"]);
  // It wakes with the answer to a run that is no longer its own, and has dealt with that by the time that it stops.
  wake();
  await rig.finish();

  const waits = (await takeovers(rig)).map(({ from, to }) => to - from);
  console.log(`Taken over after ${waits.map((ms) => (ms / 1_000).toFixed(1)).join(" s and ")} s.`);
  expect(waits).toHaveLength(2);
  expect(Math.max(...waits)).toBeLessThanOrEqual(TAKEOVER_MS);
  const turnsFor = (n: number) =>
    claude.requests
      .filter((request) => ticketOf(request) === n)
      .map((request) => `${agentOf(request)} ${request.messages.length}`);
  expect([1, 2].map(turnsFor)).toEqual(Array(2).fill(["triage 1", "tech 1", "tech 3", "tech 3", "checker 1"]));
  expect(slack.thread(CHANNEL, ts)).toHaveLength(2);
});
