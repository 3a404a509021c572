import { join } from "node:path";
import { expect, test } from "vitest";
import { readTicketFile } from "../../src/cli/files/ticket-file.ts";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { checkpoints } from "../../src/store/schema.ts";
import type { Mode } from "../../src/ticket/plans/index.ts";
import { ask } from "../../src/work/ask.ts";
import { ACME, DPA, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { text } from "../support/messages-api/replies.ts";
import type { MessagesRequest } from "../support/messages-api/server.ts";
import { agentOf, cast, findsFilter, plans, textOf } from "../support/model.ts";

const db = useDatabase();

type Bot = Awaited<ReturnType<typeof startBot>>;
const run = ({ services }: Bot, words: string, mode: Mode, engine: "rules" | "claude" = "rules") =>
  ask({ name: null, text: words, mode, engine }, services, new AbortController().signal);

test("one generalist finds all that the team does, in one call, and a desk can use it for live tickets", async () => {
  const bot = await startBot(db(), { settings: "mode: single" });

  const [single, team] = [await bot.ticket(ACME), await run(bot, ACME, "team")];

  expect(single).toMatchObject({
    specialists: ["generalist"],
    usageByPurpose: { work: { calls: 1 } },
    escalation: { kind: "approval" },
  });
  expect(single.actions).toEqual(team.actions);
  expect(single.facts.map(({ key }) => key)).toEqual(expect.arrayContaining(team.facts.map(({ key }) => key)));
  expect(await bot.ticket(DPA)).toMatchObject({ status: "escalated", specialists: ["generalist"] });
});

test("fanout asks every specialist, and goes to a person only when all of them decline", async () => {
  const bot = await startBot(db());

  expect(await run(bot, "What is the API rate limit?", "fanout")).toMatchObject({
    status: "answered",
    specialists: ["billing", "tech"],
    usage: { calls: 2 },
  });
  expect((await run(bot, DPA, "fanout")).status).toBe("escalated");
});

test("triage makes no call when search is decisive, and one when part of the ticket is nobody's", async () => {
  const model = cast({ triage: plans({}, "An addendum"), tech: findsFilter });
  const bot = await startBot(db(), { model, settings: "skipTriage: true" });
  const empty = "billing@acme.example says that their order export is empty, with only a header row.";

  expect((await bot.ticket(empty)).status).toBe("answered");
  await bot.ticket(`${empty} They also need us to sign a data processing addendum.`);

  expect(bot.api.requests.map(agentOf)).toEqual(["tech", "checker", "triage"]);
});

test("the rules engine's estimates match what the claude engine sends for the same tickets, call for call", async () => {
  const rows = (await readTicketFile(join(PACKAGE_DIR, "sample", "gold.jsonl"))).filter((_, index) => index % 4 === 0);
  // Claude says what the rules engine said to the same opening, so any difference is in what each engine is sent.
  const said = new Map<string, string>();
  const keyOf = ({ system, messages }: MessagesRequest) =>
    JSON.stringify([system, textOf(messages[0]).replace(/<observations>.*/s, "")]);
  const repeats = (request: MessagesRequest) => text(said.get(keyOf(request)) ?? "");
  const bot = await startBot(db(), {
    model: cast({ triage: repeats, billing: repeats, tech: repeats, generalist: repeats }),
    settings: "skipTriage: true",
  });
  const runAll = (engine: "rules" | "claude") =>
    Promise.all(rows.flatMap((row) => (["team", "single"] as const).map((mode) => run(bot, row.text, mode, engine))));

  const estimated = await runAll("rules");
  for (const { conversation } of await db().select().from(checkpoints)) {
    const request = (conversation as { request: MessagesRequest } | null)?.request;
    const [reply] = (request?.messages[1]?.content ?? []) as { text: string }[];
    if (request && reply) said.set(keyOf(request), reply.text);
  }
  const real = await runAll("claude");

  // The rules engine writes nothing, so it estimates no checking or composing.
  const total = (of: "calls" | "tokens") => (view: (typeof real)[number]) =>
    Object.entries(view.usageByAgent).reduce(
      (sum, [agent, used]) => sum + (/checker|composer/.test(agent) ? 0 : used[of]),
      0,
    );
  expect(real.map(total("calls"))).toEqual(estimated.map(total("calls")));
  expect(bot.api.requests.map(agentOf)).toContain("triage");
  for (const [index, view] of real.entries()) {
    expect(Math.abs((estimated[index]?.usage.tokens ?? 0) / total("tokens")(view) - 1)).toBeLessThan(0.15);
  }
});

test("triage is always asked on a desk whose articles are not English, where search is never sure", async () => {
  const german =
    "Wenn der Export leer ist, ist meistens der Statusfilter die Ursache. Bitte wählen Sie alle Bestellungen. ";
  const files = { "kb/tech/export.md": `# Der Export ist leer\n\n${german.repeat(400)}` };
  const bot = await startBot(db(), { model: cast({ triage: plans({}) }), settings: "skipTriage: true", files });

  expect((await bot.ticket("Der Export ist leer.")).status).toBe("escalated");
  expect(bot.api.requests.map(agentOf)).toEqual(["triage"]);
});

test("when search is sure of the domain, the generalist fetches only that domain's records", async () => {
  const bot = await startBot(db(), { model: cast({ generalist: findsFilter }), settings: "mode: single" });

  await bot.ticket("billing@acme.example says that their order export is empty, with only a header row.");

  const [request] = bot.api.requests;
  expect(textOf(request?.messages[0])).toMatch(/read_logs:/);
  expect(textOf(request?.messages[0])).not.toMatch(/get_invoices:/);
  expect(JSON.stringify(request?.tools)).toContain("get_invoices");
});
