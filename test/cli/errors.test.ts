import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/scratch.ts";
import { backline, closedPort, INVOICES, localSlack, sampleDesk, socketMode, type Variables } from "./backline.ts";

const SECRET = "hunter2";

/** The command's last words, once it has failed with no stack trace and without repeating a secret. */
async function refusal(cwd: string, args: string[], variables: Variables = {}) {
  const { code, stdout, stderr } = await backline(cwd, args, variables).ended;
  expect({ code, stdout }, stderr).toEqual({ code: 1, stdout: "" });
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(stderr).not.toContain(SECRET);
  return stderr.trimEnd().split("\n").at(-1);
}

test("start names the Slack token that is missing or refused", async () => {
  const [slack, desk] = await Promise.all([localSlack(), sampleDesk()]);
  const start = (changed: Variables) => refusal(desk, ["start"], { ...socketMode(slack), ...changed });

  expect(await start({ SLACK_BOT_TOKEN: "" })).toContain("Set SLACK_BOT_TOKEN");
  expect(await start({ SLACK_BOT_TOKEN: `xoxb-${SECRET}` })).toContain("Slack refused SLACK_BOT_TOKEN");
  expect(await start({ SLACK_APP_TOKEN: `xapp-${SECRET}` })).toContain("Slack refused SLACK_APP_TOKEN");
});

test("a Redis or a database that cannot be used is named by its variable", async () => {
  const [desk, port] = await Promise.all([sampleDesk(), closedPort()]);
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
  const desk = await sampleDesk({ "broken/db/PG_VERSION": "1\n" });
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

  const listed = await backline(folder, ["tickets", "--json"], { BACKLINE_DATA_DIR: folder }).ended;

  expect(listed).toEqual({ code: 0, stdout: "", stderr: `No tickets yet in ${folder}.\n` });
  expect(await readdir(folder)).toEqual([]);
});
