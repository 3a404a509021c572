import { expect, test } from "vitest";
import { createBlackboard } from "../../src/blackboard/blackboard.ts";
import { boardOf } from "../../src/ticket/facts/index.ts";
import { emptyRedis } from "../support/redis.ts";
import { fact, planned, reported, story } from "../ticket/story.ts";

async function twoReports() {
  const { redis } = await emptyRedis();
  const { finish, ticket } = story();
  finish("triage", planned("billing", "tech"));
  finish("billing", reported([fact("invoice:1", "paid 🙂 []")]));
  const earlier = ticket();
  finish("tech", reported([fact("invoice:1", "open"), fact("logs:1")]));
  return { redis, blackboard: createBlackboard(redis, "test"), earlier, later: ticket() };
}

test("the board is a hash with a field for each fact, holding every side with its provenance", async () => {
  const { redis, blackboard, later } = await twoReports();

  await blackboard.write(1, later);

  expect((await redis.hkeys("test:board:1")).sort()).toEqual(["@position", "invoice:1", "logs:1"]);
  expect((await blackboard.read(1, later)).get("invoice:1")).toMatchObject([
    { value: "paid 🙂 []", support: [{ specialist: "billing", runId: "run-2", at: "2026-06-01T09:00:00.000Z" }] },
    { value: "open", support: [{ specialist: "tech" }] },
  ]);
});

test("a late write from earlier in the journal changes nothing", async () => {
  const { blackboard, earlier, later } = await twoReports();
  await blackboard.write(1, later);

  await blackboard.write(1, earlier);

  expect(await blackboard.read(1, earlier)).toEqual(boardOf(later));
});

test("a board that is behind, or lost, is rebuilt from the journal", async () => {
  const { redis, blackboard, earlier, later } = await twoReports();
  await blackboard.write(1, earlier);
  expect(await blackboard.read(1, later)).toEqual(boardOf(later));

  await redis.flushdb();

  expect(await blackboard.read(1, later)).toEqual(boardOf(later));
  expect(await redis.hlen("test:board:1")).toBe(3);
});
