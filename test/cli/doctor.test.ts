import { spawn } from "node:child_process";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { Redis } from "ioredis";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { withCleanup } from "../../src/cli/cleanup.ts";
import { examine } from "../../src/cli/doctor/examine.ts";
import { readEnvironment } from "../../src/cli/environment.ts";
import { openStorage } from "../../src/cli/storage.ts";
import { createLog } from "../../src/common/log.ts";
import { writeDesk } from "../../src/desk/new-desk.ts";
import { findRedis } from "../../src/local/redis/find-redis.ts";
import { envArguments } from "../../src/local/redis/redis-program.ts";
import { startLocalSlack } from "../../src/local/slack/local-slack.ts";
import { neededScopes } from "../../src/slack/manifest.ts";
import { startTracker } from "../mcp/servers.ts";
import { startLoopback } from "../support/loopback.ts";
import { scratchFolder } from "../support/scratch.ts";
import { backline, claudePlayedBy, closedPort, neverAnswers, socketMode, type Variables } from "./backline.ts";
import { borrowingDesk, testHost } from "./in-process.ts";

const SECRET = "hunter2";

function deskWith(variables: Variables, settings = "", files: Record<string, string | Uint8Array> = {}) {
  const lines = Object.entries(variables).map(([name, value]) => `${name}=${value}\n`);
  return scratchFolder({ "kb/billing/a.md": "Text", "backline.yaml": settings, ".env": lines.join(""), ...files });
}

/** The findings, a line for each. */
async function doctor(desk: string | Promise<string>) {
  const lines: string[] = [];
  for await (const { status, check, message } of examine(".", testHost(await desk).host))
    lines.push(`${status} ${check}: ${message}`);
  expect(lines.join("\n")).not.toContain(SECRET);
  return lines.join("\n");
}

async function slackWith(scopes: string[]) {
  const slack = await startLocalSlack({ scopes });
  onTestFinished(slack.close);
  return slack;
}

test("a new desk has notes and no failure, and is left as it was", async () => {
  const dir = await scratchFolder();
  await writeDesk(dir);
  const before = await readdir(dir, { recursive: true });

  const report = await doctor(dir);

  expect(report).not.toMatch(/^(failure|warning)/m);
  for (const check of ["articles", "slack token", "approvers", "models", "database", "connectors"])
    expect(report).toContain(`note ${check}:`);
  expect(await readdir(dir, { recursive: true })).toEqual(before);
});

test("a desk that is set up passes, with nothing posted and no message sent to a model", async () => {
  const [slack, claude] = await Promise.all([slackWith(await neededScopes()), claudePlayedBy(neverAnswers)]);
  slack.setGroup("S1", ["U1", "U2"]);
  const settings = "slack: { reports: C0REPORTS }\napprovers: [{ group: S1 }]\nconnectors: { status: sample }";

  const report = await doctor(deskWith({ ...socketMode(slack), ...claude.variables }, settings));

  expect(report).not.toMatch(/^(failure|warning)/m);
  for (const check of ["slack token", "slack events", "slack scopes", "models"])
    expect(report).toContain(`ok ${check}:`);
  expect(report).toContain("Every post in #support");
  expect(report).toContain("The group S1 has 2 members");
  expect(report).toContain("note connector status: These are made-up records");
  expect(report).not.toContain(slack.botToken);
  expect(slack.calls.filter(({ method }) => /^(chat|views)\./.test(method))).toEqual([]);
  expect(claude.api.requests).toEqual([]);
});

test("each missing scope, unusable channel and unknown group is named with its remedy", async () => {
  const slack = await slackWith((await neededScopes()).filter((scope) => scope !== "chat:write"));
  slack.addChannel({ id: "C1", member: false });
  slack.addChannel({ id: "C2", pendingExtShared: true });
  slack.addChannel({ id: "C3", archived: true });
  const settings = "slack: { channels: [C1, C2, C3], escalations: C4 }\napprovers: [{ group: S1 }]";

  const report = await doctor(deskWith({ ...socketMode(slack), SLACK_APP_TOKEN: SECRET }, settings));

  expect(report.match(/^failure.*/gm)).toEqual([
    expect.stringMatching(/invalid_auth about SLACK_APP_TOKEN.*connections:write/),
    expect.stringMatching(/lacks chat:write.*reinstall/),
    expect.stringMatching(/C1.*\/invite @backline/),
    expect.stringMatching(/C2.*shared with another organisation/),
    expect.stringMatching(/C3.*Unarchive/),
    expect.stringMatching(/C4 \(slack.escalations\).*Check the id/),
    expect.stringMatching(/no_such_subteam about the group S1/),
  ]);
});

test("with everything wrong, the command reports each failure as JSON and exits 1", async () => {
  const [slack, claude, port] = await Promise.all([slackWith([]), claudePlayedBy(neverAnswers), closedPort()]);
  const status = await startLoopback(() => ({ status: 404, body: "" }));
  const variables = {
    ...socketMode(slack),
    ...claude.variables,
    SLACK_BOT_TOKEN: SECRET,
    ANTHROPIC_API_KEY: SECRET,
    REDIS_URL: `redis://:${SECRET}@127.0.0.1:${port}`,
    DATABASE_URL: `postgres://me:${SECRET}@127.0.0.1:${port}/db`,
  };
  const settings = `search: { meaning: false }\nconnectors: { billing: stripe, status: { statuspage: "${status.url}" } }`;
  const desk = await deskWith(variables, settings, { "kb/billing/b.md": Buffer.from("Zoë", "latin1") });

  const { code, stdout, stderr } = await backline(desk, ["doctor", "--json"]).ended;

  const findings = stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  const said = (status: string, check: string, words: string) => ({
    status,
    check,
    message: expect.stringContaining(words),
  });
  expect(findings.filter(({ status }) => status !== "ok" && status !== "note")).toEqual([
    said("warning", "articles", "b.md: it is not UTF-8"),
    said("failure", "slack token", "Slack refused SLACK_BOT_TOKEN"),
    said("failure", "models", "does not accept ANTHROPIC_API_KEY"),
    said("failure", "redis", "REDIS_URL (ECONNREFUSED)"),
    said("failure", "database", "DATABASE_URL (ECONNREFUSED)"),
    said("failure", "connector billing", "set STRIPE_API_KEY"),
    said("failure", "connector status", "HTTP 404"),
  ]);
  expect({ code, stderr }).toEqual({ code: 1, stderr: "" });
  expect(stdout).not.toContain(SECRET);
});

test("a bad variable or setting stops only the checks that depend on it", async () => {
  const slack = await slackWith(await neededScopes());
  const claude = await claudePlayedBy(neverAnswers);

  const badSetting = await doctor(deskWith(socketMode(slack), "limit: {}"));
  const badVariable = await doctor(
    deskWith({ SLACK_API_URL: slack.apiUrl, SLACK_BOT_TOKN: SECRET, ...claude.variables }),
  );

  expect(badSetting).toMatch(/failure settings: .*"limits"\?[\s\S]*ok slack scopes[\s\S]*ok redis/);
  expect(badVariable).toMatch(/failure variables[\s\S]*note slack: Not checked until SLACK_BOT_TOKEN[\s\S]*ok models/);
});

test("a .env that cannot be read still leaves the desk's files to be checked", async () => {
  const report = await doctor(deskWith({}, "", { ".env": Buffer.from("\ufeffPORT=1", "utf16le") }));

  expect(report).toMatch(/failure variables: .*Save it as UTF-8[\s\S]*ok articles[\s\S]*note services/);
});

test.for([
  ["{ model: claude-sonet-5-6 }", /failure models: .*\(triage\).*Did you mean "claude-sonnet-5-6"/],
  ["{ model: claude-haiku-4-5 }", /failure models: .*Set effort to none/],
  ["{ model: claude-opus-4-5 }", /warning models: .*ends on 2027-01-22/],
] as const)("triage by %s is pointed out", async ([triage, finding]) => {
  const { variables } = await claudePlayedBy(neverAnswers);

  expect(await doctor(deskWith(variables, `models: { triage: ${triage} }`))).toMatch(finding);
});

test("a Redis passes only with its password and a policy that evicts nothing", async () => {
  const [dir, port] = await Promise.all([scratchFolder(), closedPort()]);
  const { cacheDir, PATH: searchPath } = await readEnvironment(dir);
  const program = await findRedis({ cacheDir, searchPath, onProgress: console.error });
  const options = ["--bind", "127.0.0.1", "--port", `${port}`, "--requirepass", SECRET, "--save", ""];
  const server = spawn("/usr/bin/env", [...envArguments(program), ...options], { cwd: dir, stdio: "ignore" });
  const url = (password: string) => `redis://:${password}@127.0.0.1:${port}`;
  const admin = new Redis(url(SECRET), { maxRetriesPerRequest: null }).on("error", () => {});
  onTestFinished(() => {
    admin.disconnect();
    server.kill("SIGKILL");
  });
  await admin.ping();

  expect(await doctor(deskWith({ REDIS_URL: url(SECRET) }))).toMatch(/ok redis: .*evicts nothing/);
  expect(await doctor(deskWith({ REDIS_URL: url(`not-${SECRET}`) }))).toMatch(/failure redis: .*WRONGPASS/);
  await admin.config("SET", "maxmemory-policy", "allkeys-lru");
  expect(await doctor(deskWith({ REDIS_URL: url(SECRET) }))).toMatch(/failure redis: .*allkeys-lru.*noeviction/);
});

test("an embedded database that a bot has open is left to it", async () => {
  const desk = await borrowingDesk();
  const env = await readEnvironment(desk, testHost(desk).host);

  await withCleanup(async (defer) => {
    await openStorage({ env, command: "start", canUse: () => false, log: createLog("error"), defer });
    expect(await doctor(desk)).toMatch(/ok database: .*open in a running Backline/);
  });
});

test("an MCP server is asked for its tools, and none is called", async () => {
  const { url, calls } = await startTracker();
  const listing = (tool: string) =>
    `connectors: { mcp: { tracker: { url: "${url}", tokenEnv: T, tools: { ${tool}: {} } } } }`;

  expect(await doctor(deskWith({ T: SECRET }, listing("create_issue")))).toContain("ok connector mcp");
  expect(await doctor(deskWith({ T: SECRET }, listing("close_issue")))).toMatch(/failure connector mcp: .*close_issue/);
  expect(calls).toEqual([]);
});

test("a data folder that cannot be made is a failure", async () => {
  const report = await doctor(deskWith({ BACKLINE_DATA_DIR: join("backline.yaml", "data") }));

  expect(report).toMatch(/failure database: Cannot keep data in/);
});

test.runIf(process.env.TEST_DATABASE_URL)("Postgres is checked without making a table or a database", async () => {
  const url = process.env.TEST_DATABASE_URL ?? "";
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  const tables = async () => (await client.query("select count(*) from pg_tables")).rows;
  const before = await tables();
  const absent = Object.assign(new URL(url), { pathname: "backline_absent" }).href;

  expect(await doctor(deskWith({ DATABASE_URL: url }))).toMatch(/ok database: Postgres \d+/);
  expect(await doctor(deskWith({ DATABASE_URL: absent }))).toMatch(/failure database: .*createdb/);
  expect(await tables()).toEqual(before);
});
