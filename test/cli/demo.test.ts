import { readdir } from "node:fs/promises";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../support/scratch.ts";
import { claudePlayedBy, closedPort, neverAnswers, redisProcessesUnder } from "./backline.ts";
import { run } from "./in-process.ts";

test("the demo prints the sample threads from any folder, whatever is set there, and leaves nothing", async () => {
  const port = await closedPort();
  const anotherProject = await scratchFolder({ ".env": `DATABASE_URL=mysql://127.0.0.1:${port}/shop\nPORT=auto\n` });
  const tmp = await scratchFolder();
  vi.stubEnv("TMPDIR", tmp);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { api, variables } = await claudePlayedBy(neverAnswers);

  const { code, stdout, stderr } = await run(anotherProject, ["demo"], {
    ...variables,
    REDIS_URL: `redis://127.0.0.1:${port}`,
  }).ended;

  expect(code, stderr).toBe(0);
  const [, acme, ...others] = stdout.split("A support agent posts in #support:");
  expect(acme).toMatch(/kb-201[\s\S]*kb-101/);
  expect(acme).toMatch(/Only an approver[\s\S]+Approved by @U0LEAD[\s\S]+Refund \$49\.00 .+: done/);
  expect(stdout).toMatch(/\/backline report[\s\S]+8 compared so far[^─]+─+\nTo try it yourself[^─]+$/);
  expect(others).toHaveLength(7);
  if (inject("hasModel")) {
    expect(others[4]).toMatch(/Dropped my phone[\s\S]+kb-109[\s\S]+Draft reply/);
    expect(others[5]).toMatch(/Umlaute[\s\S]+kb-114[\s\S]+Translate it into German/);
  }
  expect(others[0]).toMatch(/owed a service credit[\s\S]+API outage[\s\S]+kb-210[\s\S]+billing \(after tech\)/);
  expect(others[0]).toMatch(/× 10% = \$41\.58[\s\S]+Approved by[\s\S]+We have added a credit of \$41\.58/);
  expect(others.at(-1)).toMatch(/data processing addendum[\s\S]*taken this up with the customer/);
  expect(api.requests).toEqual([]);
  expect(await readdir(anotherProject)).toEqual([".env"]);
  expect(await readdir(tmp)).toEqual([]);
  expect(redisProcessesUnder(tmp)).toEqual([]);
});
