import { appendFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { watchedRedis } from "../support/traces.ts";
import { localSlack, socketMode } from "./backline.ts";
import { borrowingDesk, jsonFrom, run } from "./in-process.ts";

test("tickets finds by words, customer, status and date beside the running bot, which pins the desk's hours", async () => {
  const [slack, desk] = [await localSlack(), await borrowingDesk()];
  await appendFile(`${desk}/backline.yaml`, "hours: Mon-Fri 9-17\n");
  await run(desk, ["start"], { ...socketMode(slack), REDIS_URL: (await watchedRedis()).url }).says(
    "Backline is listening",
  );
  await slack.post({ text: "billing@acme.example asks what the API rate limit is" });
  await slack.post({ text: "Zoë wants our data processing addendum signed" });
  const found = async (...args: string[]) => (await jsonFrom(desk, ["tickets", ...args])).map(({ id }) => id);

  await expect.poll(() => found("--status", "escalated", "ZOE")).toEqual(["BL-2"]);
  expect(await found("--customer", "acme", "--since", "yesterday")).toEqual(["BL-1"]);
  expect(await found()).toEqual(["BL-2", "BL-1"]);
  expect((await run(desk, ["tickets", "--status", "done"]).ended).stderr).toContain("is not a status");
  expect((await jsonFrom(desk, ["show", "BL-1"]))[0].events[0].hours.week).toHaveLength(7);
});
