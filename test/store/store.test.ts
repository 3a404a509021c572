import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { takeOverCheckpoint } from "../../src/store/checkpoints.ts";
import { refuseNewerSchema } from "../../src/store/database.ts";
import { loadTicket, openTicket, submitCommand } from "../../src/store/journal.ts";
import { reserveCall } from "../../src/store/reservations.ts";
import { events } from "../../src/store/schema.ts";
import { loadUsage } from "../../src/store/spend.ts";
import { findTicket, listTickets } from "../../src/store/views.ts";
import { EVENT_VERSION } from "../../src/ticket/upcast/index.ts";
import { useDatabase } from "../support/database.ts";
import { inSlack, opening } from "../ticket/story.ts";

const db = useDatabase();
const open = async (changes = {}) => (await openTicket(db(), "test", opening(changes)))[0]?.id ?? 0;
const times = <Result>(count: number, run: (index: number) => Promise<Result>) =>
  Promise.all(Array.from({ length: count }, (_, index) => run(index)));
const call = {
  runId: "run-1",
  attempt: 1,
  agent: "triage",
  engine: "claude",
  model: "m",
  microUsd: 80_000,
  priced: true,
} as const;

test("ten deliveries of one message at once make one ticket", async () => {
  const ids = await times(10, () => open(inSlack({ channel: "C1", ts: "1.1" })));

  expect(ids.filter(Boolean)).toHaveLength(1);
});

test("commands that race are applied one after another", async () => {
  const id = await open();

  await times(10, (n) => submitCommand(db(), id, { type: "AddFollowUp", ts: `${n % 5}`, user: null, text: "More" }));

  expect((await loadTicket(db(), id))?.followUps).toHaveLength(5);
});

test("a process with a stale state decides again on the latest, even when it would have refused", async () => {
  const id = await open();
  const stale = await loadTicket(db(), id);
  await submitCommand(db(), id, { type: "ClaimRun", runId: "run-1" });

  const released = await submitCommand(
    db(),
    id,
    { type: "ReleaseRun", runId: "run-1", attempt: 1, reason: "\u0000" },
    stale,
  );
  const claimed = await submitCommand(db(), id, { type: "ClaimRun", runId: "run-1" }, stale);

  expect([released?.events, claimed?.events]).toMatchObject([[{ type: "RunReleased" }], [{ attempt: 2 }]]);
});

test("a database that a newer release has migrated is refused", async () => {
  const migrations = sql`drizzle.__drizzle_migrations`;
  await db().execute(sql`insert into ${migrations} (hash, created_at) values ('later', 9999999999999)`);
  onTestFinished(async () => void (await db().execute(sql`delete from ${migrations} where hash = 'later'`)));

  await expect(refuseNewerSchema(db())).rejects.toThrow("newer Backline");
});

test("of ten calls racing for a ticket's last dime, one is reserved", async () => {
  const ticketId = await open();

  await times(10, () => reserveCall(db(), { ...call, ticketId }, opening({ limits: { ticketUsd: 0.1 } })));

  expect(await loadUsage(db(), ticketId)).toMatchObject({ calls: 1, usd: 0.08, estimated: true });
});

test("of ten tickets racing for the day's last dime, one is reserved", async () => {
  const ids = await times(10, () => open());

  const results = await times(10, (n) =>
    reserveCall(db(), { ...call, ticketId: ids[n] ?? 0 }, opening({ limits: { dayUsd: 0.1 } })),
  );

  expect(results.filter((result) => "refused" in result)).toEqual(Array(9).fill({ refused: "dayUsd" }));
});

test("a checkpoint comes back as it was written, and an earlier attempt cannot overwrite it", async () => {
  const run = { ticketId: await open(), runId: "run-1" };
  const conversation = { z: "\u0000", a: ["\ud83d"] };
  await reserveCall(db(), { ...call, ...run }, opening(), conversation);

  const resumed = await takeOverCheckpoint(db(), { ...run, attempt: 2 });

  expect(JSON.stringify(resumed)).toBe(JSON.stringify(conversation));
  await takeOverCheckpoint(db(), { ...run, attempt: 1 });
  expect(await reserveCall(db(), { ...call, ...run }, opening(), {})).toEqual({ refused: "withdrawn" });
});

test("a journal from a newer release is refused, not misread", async () => {
  const id = await open();
  await db()
    .update(events)
    .set({ version: EVENT_VERSION + 1 });

  await expect(loadTicket(db(), id)).rejects.toThrow("newer Backline");
});

test("a long history is listed whole, newest first, and a reused name finds the newest", async () => {
  for (let n = 0; n < 201; n++) await open({ name: "same" });

  const first = await listTickets(db(), null);
  const second = await listTickets(db(), first.next);

  expect([first.views.length, first.views[0]?.ref]).toEqual([200, "BL-201"]);
  expect(second).toMatchObject({ views: [{ ref: "BL-1" }], next: null });
  expect((await findTicket(db(), "same"))?.view.ref).toBe("BL-201");
  expect((await findTicket(db(), "bl-7"))?.view.ref).toBe("BL-7");
});
