import { readdir } from "node:fs/promises";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { runCommand } from "../../src/cli/program.ts";
import { openMeaning } from "../../src/knowledge/search/meaning.ts";
import { scratchFolder } from "../support/scratch.ts";
import { claudePlayedBy, closedPort, neverAnswers, redisProcessesUnder } from "./backline.ts";
import { run, testHost } from "./in-process.ts";

const DEMO_MS = 180_000;

test(
  "the demo prints the sample threads from any folder, whatever is set there, and leaves nothing",
  async () => {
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
    const [, acme, ...parts] = stdout.split(/^─{72}$/m);
    const [others, [helpdesk = "", outage = ""]] = [parts.slice(0, -4), parts.slice(-4)];
    expect(acme).toMatch(/kb-201[\s\S]*kb-101/);
    expect(acme).toMatch(/Only an approver[\s\S]+Approved by @U0LEAD[\s\S]+Refund \$49\.00 .+: done/);
    expect(stdout).toMatch(/\/backline report[\s\S]+13 compared so far[^─]+─+\nTo try it yourself[^─]+$/);
    expect(others).toHaveLength(7);
    if (inject("hasModel")) {
      expect(others[4]).toMatch(/Dropped my phone[\s\S]+kb-109[\s\S]+Draft reply/);
      expect(others[5]).toMatch(/Umlaute[\s\S]+kb-114[\s\S]+Translate it into German/);
    }
    expect(others[0]).toMatch(/owed a service credit[\s\S]+API outage[\s\S]+kb-210[\s\S]+billing \(after tech\)/);
    const [proposed, approved] = others[0]?.split("A lead presses Approve") ?? [];
    expect(proposed).toMatch(/Scale plan \(sub_cobalt_2\).+ × 10% = \$41\.58[\s\S]+We will add a credit of \$41\.58/);
    expect(proposed).not.toMatch(/Approved by|We have added/);
    expect(approved).toMatch(/sub_cobalt_2: done[\s\S]+We have added a credit of \$41\.58[\s\S]+Approved by @U0LEAD/);
    expect(others.at(-1)).toMatch(/data processing addendum[\s\S]*taken this up with the customer/);
    expect(helpdesk).toMatch(/Indigo Paper Goods · Zendesk #1001[\s\S]+private note[\s\S]+Draft reply[\s\S]+kb-111/);
    expect(helpdesk).toContain("An agent sent the draft as it was.");
    expectOneIncident(outage);
    expect(api.requests).toEqual([]);
    expect(await readdir(anotherProject)).toEqual([".env"]);
    expect(await readdir(tmp)).toEqual([]);
    expect(redisProcessesUnder(tmp)).toEqual([]);
  },
  DEMO_MS,
);

test(
  "the demo's outage is one incident by words alone, where the model cannot be had",
  async () => {
    const { host, output } = testHost(await scratchFolder());
    const noModel = await scratchFolder();

    const code = await runCommand(["demo"], {
      ...host,
      openMeaning: (options) => openMeaning({ ...options, cacheDir: noModel }),
    });

    expect(code, output.stderr).toBe(0);
    expect(output.stderr).toMatch(/by words/);
    expectOneIncident(output.stdout.slice(output.stdout.indexOf("An outage begins")));
  },
  DEMO_MS,
);

function expectOneIncident(outage: string): void {
  expect(outage).toMatch(/Incident INC-1: .+ 6 tickets @U0LEAD/);
  expect(outage.match(/(?<=│ BL-\d+ \(\S+\) ).+/g)).toEqual([
    "Dunmore Tea",
    "Ember Candles",
    "Gable Garden Supply",
    "Juniper Home",
    "Lumen Beauty",
    "Birchwood Books",
  ]);
  expect(outage).toContain("Part of an incident · Dunmore Tea");
  expect(outage).toMatch(/Incident reply ready · Lumen Beauty[\s\S]+Your orders are safe[\s\S]+Replace card/);
  expect(outage).toMatch(/INC-1 is over[\s\S]+working again/);
}
