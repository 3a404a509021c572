import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { actingAccess, readEnvironment, readingAccess } from "../../src/cli/environment.ts";
import { ConnectorSettings } from "../../src/desk/connector-settings.ts";
import { loadDesk } from "../../src/desk/desk.ts";
import { open } from "../connectors/open.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";
import { EVERYTHING, startModernServer, startTracker } from "./servers.ts";

const VARIABLES: Record<string, string> = { TOKEN: "s3cret", APP_KEY: "k3y", OTHER: "unnamed" };
const READ = { readOnly: true };
const TOOLS = { "issues.search": READ, create_issue: null };

async function connect(settings: object, { timeoutSeconds = 30, dir = "." } = {}) {
  const access = { mcp: { variable: (name: string) => VARIABLES[name], mayAct: true } };
  const { mcp = expect.unreachable() } = await open({ mcp: { one: settings }, timeoutSeconds }, access, dir);
  const server = mcp.servers.get("one") ?? expect.unreachable();
  return { ...server, check: mcp.check, act: server.act ?? expect.unreachable() };
}

test("the reference server answers over stdio", async () => {
  const server = await connect({
    ...EVERYTHING,
    tools: { echo: null, "get-sum": READ, "get-structured-content": READ },
  });
  await server.check();

  const answers = await Promise.all([
    server.read("get-sum", { a: 2, b: 3 }),
    server.read("get-structured-content", { location: "Chicago" }),
    server.act("echo", { message: "one\n[o9] two" }),
  ]);

  expect(answers).toMatchObject([
    { text: "The sum of 2 and 3 is 5.", isError: false },
    { text: '{"temperature":36,"conditions":"Light rain / drizzle","humidity":82}' },
    { status: "succeeded", receipt: "Echo: one [o9] two" },
  ]);
  await expect(server.read("echo", { message: "It calls itself read-only" })).rejects.toThrow("read-only");
});

test("a slow tool is given up on", async () => {
  const tool = "trigger-long-running-operation";
  const server = await connect({ ...EVERYTHING, tools: { [tool]: READ } }, { timeoutSeconds: 3 });

  await expect(server.read(tool, { duration: 6, steps: 1 })).rejects.toThrow("gave no answer in 3 seconds");
});

test("a child runs in the desk, with only the variables that the settings name", async () => {
  const dir = await scratchFolder();
  const args = [
    "-e",
    "fs.writeFileSync('names', Object.keys(process.env).filter((n) => !n.startsWith('__CF')).join())",
  ];
  const server = await connect({ command: process.execPath, args, env: ["TOKEN"], tools: {} }, { dir });

  await expect(server.check()).rejects.toThrow("Run its command by hand");
  expect(await readFile(join(dir, "names"), "utf8")).toBe("TOKEN");
});

test("over HTTP it reads every page, sends its secrets as headers and ends its session", async () => {
  const tracker = await startTracker();
  const server = await connect({
    url: tracker.url,
    tokenEnv: "TOKEN",
    headersEnv: { "X-Key": "APP_KEY" },
    tools: TOOLS,
  });

  await server.check();

  expect(tracker.requests.filter(({ method }) => method === "tools/list")).toHaveLength(3);
  for (const { headers } of tracker.requests)
    expect(headers).toMatchObject({ authorization: "Bearer s3cret", "x-key": "k3y" });
  await expect.poll(() => tracker.requests.at(-1)?.method).toBe("DELETE");
});

test("a server on the 2026 protocol works too", async () => {
  const { url, versions } = await startModernServer();
  const server = await connect({ url, tools: { shout: READ } });

  expect(await server.read("shout", { words: "hi" })).toMatchObject({ text: "HI" });
  expect([...versions]).toEqual(["2026-07-28"]);
});

test("a read is tried again after a rate limit, a long answer is cut, and a huge one fails", async () => {
  const tracker = await startTracker();
  const server = await connect({ url: tracker.url, tools: TOOLS, maxCharacters: 100 });
  tracker.fail("tools/call", 429, 1);
  for (const length of [500, 11 * 2 ** 20])
    tracker.fail("tools/call", { content: [{ type: "text", text: "x".repeat(length) }] }, 1);

  expect(await server.read("issues.search", {})).toMatchObject({ text: `${"x".repeat(99)}…`, cutOff: true });
  await expect(server.read("issues.search", {})).rejects.toThrow("more than 10 MB");
});

test.for([
  ["lost", "unknown"],
  ["hang", "unknown"],
  [503, "unknown"],
  [429, "failed"],
  [{ isError: true, content: [] }, "failed"],
] as const)("a write that meets %j is sent once, and is %s", async ([fault, status]) => {
  const tracker = await startTracker();
  const server = await connect({ url: tracker.url, tools: TOOLS }, { timeoutSeconds: fault === "hang" ? 1 : 30 });
  tracker.fail("tools/call", fault, 1);

  expect(await server.act("create_issue", {})).toMatchObject({ status });
  expect(tracker.calls).toHaveLength(1);
});

test("a write that never left has failed, and is not unknown", async () => {
  const tracker = await startTracker();
  const server = await connect({ url: tracker.url, tools: TOOLS });
  await server.check();
  tracker.fail("initialize", { nonsense: true });

  expect(await server.act("create_issue", {})).toMatchObject({ status: "failed" });
  expect(tracker.calls).toEqual([]);
});

test("the check says what to mend", async () => {
  const { url, fail } = await startTracker();
  const check = async (settings: object) => (await connect({ tools: TOOLS, ...settings })).check();

  await expect(check({ url, tools: { serch: READ } })).rejects.toThrow('has no tool "serch"');
  await expect(check({ url, tools: { create_issue: { pin: { acount: "customer.id" } } } })).rejects.toThrow(
    'pins "acount", but the arguments of create_issue are: title, account.',
  );
  await expect(check({ url, tokenEnv: "UNSET" })).rejects.toThrow("needs UNSET");
  await expect(check({ command: "backline-no-such-server" })).rejects.toThrow("command that was not found");
  fail("server/discover", 401);
  fail("initialize", 401);
  await expect(check({ url })).rejects.toThrow(/^The MCP server "one" answered HTTP 401. Check its token[^@]+$/);
});

test.for([
  [{ url: "https://a.example", tokenEnv: "sk-live-123" }, "not its value"],
  [{ url: "https://a.example", command: "a" }, "either url"],
  [{ command: "a", env: { TOKEN: "x" } }, "a list of variables"],
  [{ command: "a", tools: { t: { readonly: true } } }, "readonly"],
] as const)("the settings %j are refused", ([server, words]) => {
  expect(ConnectorSettings.safeParse({ mcp: { one: { tools: {}, ...server } } }).error?.message).toContain(words);
});

test("secrets come from the desk's .env, only the real bot can act, and a specialist lists only what the settings do", async () => {
  const [dir, tracker] = await Promise.all([scratchFolder(), startTracker()]);
  const listing = (tool: string) => ({ "specialists/tech.md": `---\nscope: Bugs\ntools: [${tool}]\n---\nHelp.` });
  await writeFiles(dir, {
    ".env": "TRACKER_TOKEN=from-file",
    "backline.yaml": `connectors: { mcp: { t: { url: "${tracker.url}", tokenEnv: TRACKER_TOKEN, tools: { create_issue: {} } } } }`,
    "kb/tech/a.md": "# A\n\nAn article.",
    ...listing("t.create_issue"),
  });
  const env = await readEnvironment(dir);
  const [reading, acting] = await Promise.all([loadDesk(dir, readingAccess(env)), loadDesk(dir, actingAccess(env))]);

  expect(tracker.requests).toEqual([]);
  expect([reading, acting].map(({ team }) => typeof team.connectors.mcp?.servers.get("t")?.act)).toEqual([
    "undefined",
    "function",
  ]);
  await reading.team.connectors.mcp?.check();
  expect(tracker.requests[0]?.headers.authorization).toBe("Bearer from-file");
  await writeFiles(dir, listing("t.drop_project"));
  await expect(loadDesk(dir)).rejects.toThrow(/unknown tool, "t.drop_project".+t\.create_issue/);
});
