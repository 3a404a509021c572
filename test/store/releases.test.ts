import { cp, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { expect, inject, onTestFinished, test } from "vitest";
import { createLog } from "../../src/common/log.ts";
import { listArticles } from "../../src/store/articles.ts";
import { openPglite } from "../../src/store/pglite.ts";
import { sampleLedger } from "../../src/store/schema.ts";
import type { Decision } from "../../src/ticket/escalation.ts";
import { startBot } from "../support/bot.ts";
import { cast, findsFilter, textOf } from "../support/model.ts";
import { scratchFolder } from "../support/scratch.ts";

// Each folder holds a release's whole database, from `pg_dump --inserts`, and its tickets as `--json` printed them.
// Never edit one. BL-1 waits for an approval, and BL-2's run is parked on a question.
const RELEASES = join(import.meta.dirname, "releases");

async function openDump(release: string) {
  const dir = await scratchFolder();
  await cp(inject("emptyDatabase"), dir, { recursive: true });
  const old = await PGlite.create(dir);
  await old.exec("drop schema public, drizzle cascade; create schema public");
  await old.exec(await readFile(join(RELEASES, release, "database.sql"), "utf8"));
  await old.close();

  const { db, close } = await openPglite(dir, createLog("error"));
  onTestFinished(close);
  return db;
}

test.for(await readdir(RELEASES))(
  "what %s stored opens whole, and its waiting tickets can be finished",
  async (release) => {
    const db = await openDump(release);
    const bot = await startBot(db, { model: cast({ tech: findsFilter }) });
    const printed = JSON.parse(await readFile(join(RELEASES, release, "tickets.json"), "utf8"));
    const decide = (id: number, decision: Decision) =>
      bot.services.tickets.submit(id, {
        type: "Decide",
        escalationId: "esc-1",
        by: { id: "U0LEAD", name: "Lee" },
        tiers: [{ upTo: null }],
        decision,
      });
    expect(await bot.tickets()).toMatchObject(printed);
    expect(await listArticles(db)).toHaveLength(1);

    await decide(1, { type: "approve", amounts: {} });
    await decide(2, { type: "answer", text: "Safari" });

    await expect
      .poll(async () => (await bot.tickets()).slice(-2).map(({ status }) => status))
      .toEqual(["answered", "answered"]);
    expect(await db.select().from(sampleLedger)).toHaveLength(2);
    expect(bot.api.requests.map(({ messages }) => textOf(messages[2]))).toEqual([expect.stringContaining("Safari")]);
  },
);
