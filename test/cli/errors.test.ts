import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../support/scratch.ts";
import { backline, closedPort, INVOICES, localSlack, sampleDesk, socketMode, type Variables } from "./backline.ts";
import { borrowingDesk, run } from "./in-process.ts";

const SECRET = "hunter2";

afterEach(() => void vi.restoreAllMocks());

/** A command's last words, once it has failed with no stack trace and without repeating a secret. */
async function refusal(
  cwd: string,
  args: string[],
  variables: Variables = {},
  runner: typeof run | typeof backline = run,
) {
  // In this process, what a library prints would not show in the command's output.
  const spies = (["debug", "info", "log", "warn", "error"] as const).map((level) => vi.spyOn(console, level));
  const { code, stdout, stderr } = await runner(cwd, args, variables).ended;
  expect(spies.flatMap(({ mock }) => mock.calls)).toEqual([]);
  expect({ code, stdout }, stderr).toEqual({ code: 1, stdout: "" });
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(stderr).not.toContain(SECRET);
  return stderr.trimEnd().split("\n").at(-1);
}

test("start names the bot token that is missing or refused", async () => {
  const [slack, desk] = await Promise.all([localSlack(), borrowingDesk()]);
  const start = (changed: Variables) => refusal(desk, ["start"], { ...socketMode(slack), ...changed });

  expect(await start({ SLACK_BOT_TOKEN: "" })).toContain("Set SLACK_BOT_TOKEN");
  expect(await start({ SLACK_BOT_TOKEN: `xoxb-${SECRET}` })).toContain("Slack refused SLACK_BOT_TOKEN");
});

test("start names a refused app token, and its process ends though its workers had begun", async () => {
  const [slack, desk] = await Promise.all([localSlack(), sampleDesk()]);
  const variables = { ...socketMode(slack), SLACK_APP_TOKEN: `xapp-${SECRET}` };

  expect(await refusal(desk, ["start"], variables, backline)).toContain("Slack refused SLACK_APP_TOKEN");
});

test("a Redis or a database that cannot be used is named by its variable", async () => {
  const [desk, port] = await Promise.all([borrowingDesk(), closedPort()]);
  const ask = (variables: Variables) => refusal(desk, ["ask", INVOICES], variables);

  expect(await ask({ REDIS_URL: `redis://:${SECRET}@127.0.0.1:${port}` })).toMatch(/REDIS_URL.*ECONNREFUSED/);
  expect(await refusal(desk, ["tickets"], { DATABASE_URL: `postgres://me:${SECRET}@127.0.0.1:${port}/db` })).toMatch(
    /DATABASE_URL.*ECONNREFUSED/,
  );
});

test("a folder that is not a desk is refused, and left as it was", async () => {
  const folder = await scratchFolder();

  expect(await refusal(folder, ["ask", INVOICES])).toMatch(/is not a desk.*--desk/);
  expect(await readdir(folder)).toEqual([]);
});

test("a data folder that cannot be written, or holds a broken database, is named", async () => {
  const desk = await borrowingDesk({ "broken/db/PG_VERSION": "1\n" });
  // Permissions do not stop root, but nobody can make a folder inside a file.
  const insideAFile = join(desk, "backline.yaml", "data");

  expect(await refusal(desk, ["ask", INVOICES], { BACKLINE_DATA_DIR: insideAFile })).toMatch(
    /Cannot keep data in .*backline.yaml\/data.*BACKLINE_DATA_DIR/,
  );
  expect(await refusal(desk, ["tickets"], { BACKLINE_DATA_DIR: "broken" })).toMatch(
    /Cannot open the database in .*broken\/db/,
  );
});

test("where nothing is stored, tickets says where it looked and creates nothing", async () => {
  const folder = await scratchFolder();

  const listed = await run(folder, ["tickets", "--json"], { BACKLINE_DATA_DIR: folder }).ended;

  expect(listed).toEqual({ code: 0, stdout: "", stderr: `No tickets yet in ${folder}.\n` });
  expect(await readdir(folder)).toEqual([]);
});

test.for(["SLACK_API_URL", "ANTHROPIC_BASE_URL", "HF_ENDPOINT", "STRIPE_API_URL"])(
  "a password in %s is refused, and neither doctor nor start prints it",
  async (name) => {
    const address = `127.0.0.1:${await closedPort()}`;
    const slack = { SLACK_API_URL: `http://${address}`, SLACK_BOT_TOKEN: "xoxb-1", SLACK_APP_TOKEN: "xapp-1" };
    const desk = await borrowingDesk();

    for (const command of ["doctor", "start"]) {
      const { stdout, stderr } = await run(desk, [command], { ...slack, [name]: `http://me:${SECRET}@${address}` })
        .ended;
      expect(stdout + stderr).toContain(`${name}: `);
      expect(stdout + stderr).not.toContain(SECRET);
    }
  },
);
