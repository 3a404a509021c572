import { expect, test } from "vitest";
import { BILLING_TASK, cast, findsDuplicate, held, plans } from "../support/model.ts";
import { claudePlayedBy, DUPLICATE, localSlack, NOBODYS, socketMode } from "./backline.ts";
import { borrowingDesk, run } from "./in-process.ts";

test("the bot serves its health and metrics, and when told to stop says that it is stopping and finishes the call in flight", async () => {
  const [slack, desk, call] = [await localSlack(), await borrowingDesk(), held(findsDuplicate)];
  const triage = (request: Parameters<typeof call.turn>[0]) =>
    plans(JSON.stringify(request).includes("acme") ? { billing: BILLING_TASK } : {})(request);
  const { api, variables } = await claudePlayedBy(cast({ triage, billing: call.turn }));
  const bot = run(desk, ["start"], { ...socketMode(slack), ...variables, OPS_PORT: "0" });
  await bot.says("Backline is listening");
  async function get(path: string) {
    const response = await fetch(`http://127.0.0.1:${/"opsPort":(\d+)/.exec(bot.output.stderr)?.[1]}${path}`);
    return `${response.status} ${await response.text()}`;
  }
  await slack.post({ text: NOBODYS });
  await bot.says('"ticket":"BL-1","specialists":[],"msg":"Ticket escalated"');
  await slack.post({ text: DUPLICATE });
  await call.started;

  expect([await get("/healthz"), await get("/readyz"), await get("/other")]).toEqual([
    "200 alive\n",
    "200 ready\n",
    "404 not found\n",
  ]);
  const metrics = await get("/metrics");
  for (const line of [
    "backline_tickets_total 2",
    'backline_escalations_total{kind="handover",cause="nobody"} 1',
    "backline_first_result_seconds_count 1",
    'backline_queue_jobs{queue="runs-billing",state="active"} 1',
    'backline_spend_today_usd{purpose="live"} 0.',
  ]) {
    expect(metrics).toContain(line);
  }

  bot.interrupt();
  await expect.poll(() => get("/readyz")).toBe("503 stopping\n");
  call.release();

  expect((await bot.ended).code).toBe(0);
  expect(api.abandoned).toEqual([]);
  expect((await run(desk, ["show", "BL-2"]).ended).stdout).toContain("billing reported answered");
});

test("a role is refused on the embedded database, which one process alone can open", async () => {
  const ended = await run(await borrowingDesk(), ["start", "--role", "worker"]).ended;

  expect(ended).toMatchObject({ code: 1, stderr: expect.stringContaining("needs DATABASE_URL and REDIS_URL") });
});
