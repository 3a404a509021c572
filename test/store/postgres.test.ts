import { sql } from "drizzle-orm";
import type pg from "pg";
import { describe, expect, test, vi } from "vitest";
import { openTicket, submitCommand } from "../../src/store/journal.ts";
import { useDatabase } from "../support/database.ts";
import { gate } from "../support/model.ts";
import { opening } from "../ticket/story.ts";

// PGlite has one connection, and no locks to wait on.
describe.runIf(process.env.TEST_DATABASE_URL)("on a Postgres server", () => {
  const db = useDatabase();

  test("a transaction that cannot begin gives its connection back", async () => {
    const pool = (db() as unknown as { $client: pg.Pool }).$client;
    pool.once("acquire", (client) =>
      vi.spyOn(client, "query").mockRejectedValueOnce(new Error("Connection terminated")),
    );

    await expect(db().transaction(async () => {})).rejects.toThrow();

    expect(pool.idleCount).toBe(pool.totalCount);
  });

  test("one locked ticket does not hold up the others that are written with it", async () => {
    for (const name of ["locked", "free"]) await openTicket(db(), "test", opening({ name }));
    const [locked, released] = [gate(), gate()];
    const holding = db().transaction(async (tx) => {
      await tx.execute(sql`select from tickets where id = 1 for update`);
      locked.open();
      await released.passed;
    });
    await locked.passed;

    const claims = await Promise.allSettled(
      [1, 2].map((id) => submitCommand(db(), id, { type: "ClaimRun", runId: "run-1" })),
    );
    released.open();
    await holding;

    expect(claims.map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
  });
});
