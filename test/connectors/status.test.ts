import { expect, test, vi } from "vitest";
import { startLoopback } from "../support/loopback.ts";
import { gate } from "../support/model.ts";
import { evidenceFrom, open } from "./open.ts";

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
const incident = (id: string, days: number, changes: object = {}) => {
  return {
    id,
    name: `Trouble ${id}`,
    status: "resolved",
    created_at: daysAgo(days),
    resolved_at: daysAgo(days),
    ...changes,
  };
};

async function statusPage(incidents: ReturnType<typeof incident>[] = [], summary: object = {}, settings: object = {}) {
  const bodies: Record<string, object> = {
    "/api/v2/incidents.json": { incidents: incidents.slice(0, 50) },
    "/api/v2/summary.json": {
      status: { indicator: "none" },
      components: [{ name: "API", status: "operational" }],
      incidents: incidents.filter(({ status }) => status !== "resolved"),
      ...summary,
    },
  };
  const page = await startLoopback(({ path }) => ({ status: bodies[path] ? 200 : 404, body: bodies[path] ?? "" }));
  const connectors = await open({ status: { statuspage: `${page.url}/` }, ...settings });
  return { page, connectors, read: () => evidenceFrom("check_system", connectors) };
}

test("yesterday's incident is found though all is well now, as plain words with its link", async () => {
  const incident_updates = [
    { body: "<p>Fixed &amp; checked.</p>" },
    { body: "Still on it" },
    { body: "Exports<br/>are empty." },
  ];
  const { read } = await statusPage([
    incident("a", 1, { incident_updates, shortlink: "https://status.example/a" }),
    incident("old", 30),
  ]);

  expect((await read()).map(({ fact }) => fact)).toMatchObject([
    { value: "Every component is operational." },
    {
      value: expect.stringMatching(/Latest: Fixed & checked\. At first: Exports are empty\.$/),
      url: "https://status.example/a",
    },
  ]);
});

test("what is going on now is told once, with maintenance, and without the groups above it", async () => {
  const ongoing = { status: "identified", resolved_at: null };
  const { read } = await statusPage([incident("a", 20, ongoing)], {
    components: [
      { name: "Europe", status: "partial_outage", group: true },
      { name: "Exports", status: "partial_outage" },
    ],
    scheduled_maintenances: [
      incident("m", 0, { ...ongoing, status: "in_progress" }),
      incident("later", 0, { status: "scheduled" }),
    ],
  });

  expect((await read()).map(({ fact }) => fact.value)).toEqual([
    "Every component is operational except Exports (partial outage).",
    expect.stringMatching(/^Maintenance: Trouble m.+ongoing/),
    expect.stringMatching(/^Trouble a.+ongoing/),
  ]);
});

test("trouble that is put on no component does not read as all well", async () => {
  const { read } = await statusPage([], { status: { indicator: "major" }, components: [] });

  expect((await read())[0]?.fact.value).toContain("except the service as a whole (major impact)");
});

test("a bad fortnight is capped, and says so", async () => {
  const evidence = await (await statusPage(Array.from({ length: 25 }, (_, index) => incident(`i${index}`, 1)))).read();

  expect([evidence.length, evidence[0]?.gap]).toEqual([11, "Only 10 of 25 recent incidents were checked."]);
});

test("a rate limit is waited out for as long as the page asks", async () => {
  const waited = gate();
  const pause = vi.fn((_ms: number) => waited.passed);
  const { page, read } = await statusPage([], {}, { pause });
  page.fail("GET /api/v2/summary", { status: 429, headers: { "retry-after": "7" }, body: "" }, 1);

  const reading = read();
  await vi.waitUntil(() => pause.mock.calls.length > 0, { timeout: 20_000 });

  expect(pause.mock.calls[0]?.[0]).toBeGreaterThan(7_000);
  expect(page.callsTo("GET /api/v2/summary")).toHaveLength(1);
  waited.open();
  expect(await reading).toHaveLength(1);
});

test.for([
  ["is missing", { status: 404, body: "" }, "HTTP 404. Check connectors.status.statuspage"],
  ["is a web page", { body: "<html></html>" }, "something other than its API"],
  ["is down", { status: 503, headers: { "retry-after": "600" }, body: "" }, "failing (HTTP 503)"],
  ["is huge", { body: " ".repeat(11 * 2 ** 20) }, "more than 10 MB"],
  ["never answers", "hang", "no answer in 0.2 seconds"],
] as const)("a page whose history %s is unknown, and not operational", async ([, fault, advice]) => {
  const { page, read, connectors } = await statusPage([], {}, fault === "hang" ? { timeoutSeconds: 0.2 } : {});
  page.fail("GET /api/v2/incidents", fault);

  await expect(read()).rejects.toThrow(advice);
  await expect(connectors.status?.check()).rejects.toMatchObject({ name: "SetupError" });
});
