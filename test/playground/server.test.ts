import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { startPlayground } from "../../src/local/playground/server.ts";
import { startLocalSlack } from "../../src/local/slack/local-slack.ts";

const channel = "C0SUPPORT";
const POST = { user: "U0AGENT", tab: "1", action: { type: "post", channel, text: "Hello" } };

async function start() {
  const slack = await startLocalSlack({ retryDelaysMs: [0] });
  const options = { slack, inspect: async () => null, samples: [] };
  const playground = await startPlayground({ ...options, port: 0 });
  onTestFinished(async () => {
    await playground.close();
    await slack.close();
  });
  const url = new URL(playground.url);

  // Not fetch, which will not send another Host.
  async function statusOf(path: string, headers: Record<string, string>, body?: unknown): Promise<number | undefined> {
    const method = body === undefined ? "GET" : "POST";
    const sent = request(new URL(path, url), { method, headers: { "content-type": "application/json", ...headers } });
    const [response] = (await once(sent.end(JSON.stringify(body)), "response")) as [IncomingMessage];
    response.destroy();
    return response.statusCode;
  }
  return { slack, options, url, statusOf };
}

test("its own page can act, under either name for loopback", async () => {
  const { slack, url, statusOf } = await start();
  const localhost = `localhost:${url.port}`;

  expect(url.hostname).toBe("127.0.0.1");
  expect(await statusOf("/api/actions", { origin: url.origin }, POST)).toBe(200);
  expect(await statusOf("/api/actions", { host: localhost, origin: `http://${localhost}` }, POST)).toBe(200);
  expect(slack.messages(channel)).toHaveLength(2);
});

test("another site can neither act nor read", async () => {
  const { slack, url, statusOf } = await start();
  const strangers: Record<string, string>[] = [
    { origin: "https://other.example" },
    { origin: "null" },
    { origin: "http://127.0.0.1:1" },
    { host: `other.example:${url.port}` },
    { host: `other.example:${url.port}`, origin: `http://other.example:${url.port}` },
  ];

  for (const headers of strangers) {
    expect(await statusOf("/api/actions", headers, POST)).toBe(403);
    expect(await statusOf("/api/files?name=a&type=", headers, "Hello")).toBe(403);
    const upgrade = { ...headers, connection: "Upgrade", upgrade: "websocket" };
    expect(await statusOf("/api/snapshots?user=U0LEAD&tab=1", upgrade)).toBe(403);
  }
  expect(slack.messages(channel)).toEqual([]);
});

test("it takes only JSON of the right shape and size, from one of its people", async () => {
  const { slack, statusOf } = await start();

  expect(await statusOf("/api/actions", { "content-type": "text/plain" }, POST)).toBe(415);
  expect(await statusOf("/api/actions", {}, { ...POST, user: "U0BOT" })).toBe(400);
  expect(await statusOf("/api/actions", {}, { ...POST, action: { type: "post" } })).toBe(400);
  expect(await statusOf("/api/actions", {}, { ...POST, padding: "x".repeat(300_000) })).toBe(413);
  expect(await statusOf("/package.json", {})).toBe(404);
  expect(slack.messages(channel)).toEqual([]);
});

test("too long a message and too large a file are refused in plain words", async () => {
  const { url } = await start();
  const send = async (path: string, type: string, body: string) =>
    (await fetch(new URL(path, url), { method: "POST", headers: { "content-type": type }, body })).json();
  const long = { ...POST, action: { ...POST.action, text: "x".repeat(40_001) } };

  expect(await send("/api/actions", "application/json", JSON.stringify(long))).toEqual({
    problem: "That is too long. A message holds 40,000 characters.",
  });
  expect(await send("/api/files?name=a&type=", "application/octet-stream", "x".repeat(10_000_001))).toEqual({
    problem: "A file can be up to 10 MB.",
  });
});

test("nobody can change another person's message", async () => {
  const { slack, statusOf } = await start();
  const { ts } = await slack.post({ text: "Mine", user: "U0LEAD" });

  expect(await statusOf("/api/actions", {}, { ...POST, action: { type: "delete", channel, ts } })).toBe(409);
  expect(await statusOf("/api/actions", {}, { ...POST, action: { type: "edit", channel, ts, text: "No" } })).toBe(409);
  expect(slack.messages(channel)).toMatchObject([{ text: "Mine" }]);
});

test("the page may load nothing from elsewhere, cannot be framed, and comes with its libraries' licences", async () => {
  const { url } = await start();

  const policy = (await fetch(url)).headers.get("content-security-policy");

  expect(policy).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  expect(await (await fetch(new URL("licenses.txt", url))).text()).toMatch(/^slack-blocks-to-jsx .*MIT/m);
});

test("a port in use is explained", async () => {
  const { options, url } = await start();

  await expect(startPlayground({ ...options, port: Number(url.port) })).rejects.toThrow(`Port ${url.port} is in use`);
});
