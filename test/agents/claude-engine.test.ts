import { createServer as createHttpServer } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { createServer } from "node:net";
import Anthropic from "@anthropic-ai/sdk";
import { expect, test } from "vitest";
import { type Brief, startConversation } from "../../src/agents/conversation.ts";
import { claudeEngine } from "../../src/agents/engines/claude.ts";
import type { TurnInput } from "../../src/agents/engines/engine.ts";
import { ChangesOutput, PlanOutput, RestOutput } from "../../src/agents/roles/plan-output.ts";
import { ReportOutput } from "../../src/agents/roles/report-output.ts";
import { TOOLS } from "../../src/tools/toolbox.ts";
import { claudePlayedBy } from "../cli/backline.ts";
import { privateCertificate } from "../support/certificate.ts";
import { portOf } from "../support/loopback.ts";
import { type Reply, SPENT_ACCOUNT, stop, text } from "../support/messages-api/replies.ts";

function turnAt(baseURL: string, apiKey = "unused", brief: Partial<Brief> = {}) {
  const usual: Brief = { model: "claude-haiku-5-5", effort: "low", system: "Help.", tools: [], maxTurns: 1 };
  const { request } = startConversation("claude", { ...usual, ...brief });
  return claudeEngine(new Anthropic({ apiKey, baseURL }), new Map()).nextTurn({
    request: { ...request, messages: [{ role: "user", content: "Hello" }] },
    situation: { role: "checker" },
    signal: new AbortController().signal,
  } as TurnInput);
}

async function turnFor(reply: Reply, brief?: Partial<Brief>) {
  const { api } = await claudePlayedBy(() => reply);
  const turn = await turnAt(api.url, api.apiKey, brief);
  expect(api.rejected).toEqual([]);
  return turn;
}

test.for(Object.entries(SPENT_ACCOUNT))("a spent account is for the operator to mend: %s", async ([, error]) => {
  expect(await turnFor(error)).toMatchObject({ kind: "unavailable", lasting: true, charge: { microUsd: 0 } });
});

test.for([
  { fault: "an unknown authority", lasting: true, server: async () => createHttpsServer(await privateCertificate()) },
  { fault: "a server without TLS", lasting: true, server: async () => createHttpServer() },
  {
    fault: "a reset",
    server: async () => createServer((socket) => socket.once("data", () => socket.resetAndDestroy())),
  },
])("a handshake that fails costs nothing: $fault", async ({ server, lasting }) => {
  const turn = await turnAt(`https://127.0.0.1:${await portOf(await server())}`);

  expect(turn).toMatchObject({ kind: "unavailable", charge: { microUsd: 0 } });
  expect("lasting" in turn || undefined).toBe(lasting);
});

test("a reset after the request was sent may have been billed", async () => {
  const server = createHttpServer(({ socket }) => socket.resetAndDestroy());

  expect((await turnAt(`http://127.0.0.1:${await portOf(server)}`)).charge).toBeUndefined();
});

test.for([
  ["bio", true],
  ["frontier_llm", true],
  ["reasoning_extraction", true],
  ["cyber", false],
  [null, false],
] as const)("a refusal for %s before any output is billed: %s", async ([category, isBilled]) => {
  const { charge } = await turnFor({
    ...stop("refusal"),
    stopDetails: { type: "refusal", category, explanation: null },
  });

  expect(Boolean(charge?.microUsd)).toBe(isBilled);
});

test("no plan, report or tool has an optional field before a required one", async () => {
  for (const output of [PlanOutput, ChangesOutput, RestOutput, ReportOutput])
    await turnFor(text("{}"), { output, tools: [...TOOLS.values()] });
});
