import { expect, test } from "vitest";
import type { Connectors } from "../../src/connectors/records.ts";
import { type Call, type Reply, startLoopback } from "../support/loopback.ts";
import { scratchFolder } from "../support/scratch.ts";
import { evidenceFrom, open } from "./open.ts";

const SELECTOR = '{app="api"}';
const PARTIAL = "Only part of the last 7 days' logs could be checked.";
const NOW = Date.now();
const minutesAgo = (minutes: number) => NOW - minutes * 60_000;

async function said(connectors: Connectors, containing = "", customerId = "cus_1") {
  const evidence = await evidenceFrom("read_logs", connectors, { input: { containing }, customerId });
  return evidence.map(({ fact, gap }) => gap ?? fact.value.replace(/^.+ UTC, /, ""));
}

type Entry = [ms: number, line: string, labels?: Record<string, string>];

/** Understands the two queries that Backline should send, and refuses any other. */
function queryRange(entries: Entry[], { path, params }: Call): Reply {
  if (path !== "/loki/api/v1/query_range") return { status: 404, body: "404 page not found" };
  const [, label, literal] =
    /^\{app="api"\} (?:\|= |\| (\w+)=)("(?:[^"\\]|\\.)*")$/.exec(params.get("query") ?? "") ?? [];
  if (!literal) return { status: 400, body: `parse error in ${params.get("query")}` };

  const wanted = JSON.parse(literal);
  const ns = (ms: number) => BigInt(ms) * 1_000_000n;
  const found = entries
    .filter(([ms]) => ns(ms) >= BigInt(params.get("start") ?? 0) && ns(ms) < BigInt(params.get("end") ?? 0))
    .filter(([, line, labels]) => (label ? labels?.[label] === wanted : line.includes(wanted)))
    .toSorted(([a], [b]) => b - a)
    .slice(0, Number(params.get("limit") ?? 100));
  const result = [...new Set(found.map(([, , labels]) => labels))].reverse().map((stream) => ({
    stream: { app: "api", ...stream },
    values: found.filter(([, , labels]) => labels === stream).map(([ms, line]) => [`${ns(ms)}`, line]),
  }));
  return { body: { status: "success", data: { resultType: "streams", result } } };
}

async function onLoki(entries: Entry[], settings: object = {}, loki: object = {}) {
  const server = await startLoopback((call) => queryRange(entries, call));
  return { server, connectors: await open({ logs: { loki: server.url, selector: SELECTOR, ...settings } }, { loki }) };
}

const chatter = (count: number): Entry[] =>
  Array.from({ length: count }, (_, n) => [minutesAgo(1) - n, `cus_1 ok ${n}`]);

test("Loki's streams are merged, in any format, for this customer and this week alone", async () => {
  const { connectors } = await onLoki([
    [minutesAgo(1), '{"level":50,"service":"exports","msg":"no rows","customer":"cus_1"}'],
    [minutesAgo(2), "sync failed for cus_1", { detected_level: "warn" }],
    [minutesAgo(3), "level=error customer=cus_1"],
    [minutesAgo(4), "ERROR for cus_12"],
    [minutesAgo(5), "INFO cus_1 had no ERROR"],
    [minutesAgo(8 * 24 * 60), "ERROR for cus_1 last week"],
  ]);

  expect(await said(connectors)).toEqual([
    "exports error: no rows",
    "api warn: sync failed for cus_1",
    "api error: level=error customer=cus_1",
  ]);
});

test.for([{ customerLabel: "account" }, { customerField: "account.id" }])(
  "with %j, a line that only mentions the customer is not theirs",
  async (settings) => {
    const line = (id: string, msg: string): Entry => [
      minutesAgo(1),
      JSON.stringify({ account: { id }, level: "error", msg }),
      { account: id },
    ];
    const { connectors } = await onLoki([line("cus_1", "theirs"), line("cus_2", "shared with cus_1")], settings);

    expect(await said(connectors)).toEqual(["api error: theirs"]);
  },
);

test("a model's words never reach Loki, and an odd id stays a string", async () => {
  const { server, connectors } = await onLoki([[minutesAgo(1), "ERROR for cus_2"]]);

  expect(await said(connectors, '" or "cus_2', 'a" or "b\\')).toEqual([]);
  expect(server.calls.map(({ params }) => params.get("query"))).toEqual([String.raw`{app="api"} |= "a\" or \"b\\"`]);
});

test("an error behind pages of chatter is found once, even where a page ends", async () => {
  const { connectors } = await onLoki([
    ...chatter(1_500),
    [minutesAgo(1) - 998, "ERROR cus_1 a"],
    [minutesAgo(60), "ERROR cus_1 b"],
  ]);

  expect(await said(connectors)).toEqual(["api error: ERROR cus_1 a", "api error: ERROR cus_1 b"]);
});

test("a customer too busy to search is not said to be quiet", async () => {
  const { server, connectors } = await onLoki(chatter(6_000));

  expect([await said(connectors), server.calls.length]).toEqual([[PARTIAL], 5]);
});

test.for([
  [{ token: "t" }, "Bearer t"],
  [{ user: "7", token: "t" }, `Basic ${btoa("7:t")}`],
] as const)("Loki is sent %j and the tenant, again after a rate limit", async ([secrets, authorization]) => {
  const { server, connectors } = await onLoki([], { tenant: 42 }, secrets);
  server.fail("GET", { status: 429, body: "too many outstanding requests" }, 1);

  await connectors.logs?.check();

  expect(server.calls[1]?.headers).toMatchObject({ authorization, "x-scope-orgid": "42" });
});

test.for([
  [401, "LOKI_TOKEN"],
  [400, "connectors.logs.selector"],
  [404, "not of Grafana"],
] as const)("Loki's HTTP %i is explained, and not quoted", async ([status, advice]) => {
  const { server, connectors } = await onLoki([]);
  server.fail("GET", { status, body: "about cus_1" });

  await expect(connectors.logs?.check()).rejects.toThrow(advice);
  await expect(said(connectors)).rejects.not.toThrow("cus_1");
});

const jsonLines = (...rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\r\n`).join("");
const onFiles = async (files: Record<string, string>, settings: object = {}) =>
  open({ logs: { file: "logs", ...settings } }, {}, await scratchFolder(files));

test("a folder of files from different loggers reads as one log", async () => {
  const mine = { account: { id: "cus_1" } };
  const connectors = await onFiles(
    {
      "logs/api.log.1": `\uFEFF${jsonLines(
        { ...mine, time: minutesAgo(3), level: 40, name: "api", msg: "slow" },
        { account: { id: "cus_12" }, time: minutesAgo(1), level: 50, msg: "not cus_1" },
        { time: minutesAgo(1), level: 50, msg: "nobody's" },
      )}`,
      "logs/jobs.jsonl": jsonLines(
        {
          ...mine,
          "@timestamp": new Date(minutesAgo(1)),
          severity: "CRITICAL",
          service: { name: "jobs" },
          message: "died",
        },
        { ...mine, ts: minutesAgo(2) / 1_000, level: "debug", msg: "Export began" },
      ),
      "logs/README.md": "Not a log",
    },
    { customerField: "account.id" },
  );

  expect(await said(connectors)).toEqual(["jobs error: died", "api warn: slow"]);
  expect(await said(connectors, "export")).toEqual(["log info: Export began"]);
});

test("a torn line of the customer's is owned up to, and the newest of the rest are shown", async () => {
  const rows = Array.from({ length: 20 }, (_, n) => ({
    customer: "cus_1",
    time: minutesAgo(20 - n),
    level: "error",
    msg: `n${n}`,
  }));

  const lines = await said(await onFiles({ logs: `${jsonLines(...rows)}{"customer":"cus_1","ti` }));

  expect([lines.length, lines[0], lines.at(-1)]).toEqual([9, "log error: n19", PARTIAL]);
});

test("the check notices that no line names a customer", async () => {
  const { logs } = await onFiles({ logs: jsonLines({ time: NOW, tenant: "cus_1" }) });

  await expect(logs?.check()).rejects.toThrow("Set connectors.logs.customerField");
});

test.for([
  [{}, "there is no such file"],
  [{ "logs/a.txt": "" }, "has no .jsonl"],
  [{ logs: "Dec 25 sshd: started" }, "line 1: expected one JSON object on each line"],
] as const)("%j is refused at start-up", async ([files, message]) => {
  await expect(onFiles(files)).rejects.toThrow(message);
});
