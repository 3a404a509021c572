import { expect, test } from "vitest";
import { tracesOf, watchedRedis } from "../support/traces.ts";
import { localSlack, socketMode } from "./backline.ts";
import { borrowingDesk, run } from "./in-process.ts";

test("erase works beside the running bot, and finds a customer's ticket that gives no email", async () => {
  const [slack, desk, { redis, url }] = [await localSlack(), await borrowingDesk(), await watchedRedis()];
  const variables = { ...socketMode(slack), REDIS_URL: url };
  await run(desk, ["start"], variables).says("Backline is listening");
  const erase = (...args: string[]) => run(desk, ["erase", ...args], variables).ended;
  const traces = () => tracesOf(/Duplicate charge/, { redis, slack });
  await slack.post({ text: "They were charged twice after upgrading, on INV-10426." });
  await expect.poll(traces).toEqual(["redis", "slack"]);

  expect(await erase("--customer", "Billing@acme.example")).toMatchObject({ code: 0, stdout: "Erased BL-1.\n" });

  await expect.poll(traces).toEqual([]);
  const { stdout } = await run(desk, ["show", "BL-1"]).ended;
  expect(stdout).toMatch(/^BL-1: Cancelled\n> \[erased\][\s\S]+ Erased\n/);
});
