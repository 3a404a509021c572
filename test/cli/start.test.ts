import { readdir } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openFolderLock } from "../../src/local/folder-lock.ts";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import type { LocalSlack } from "../../src/local/slack/local-slack.ts";
import { BILLING_TASK, cast, findsDuplicate, inTurn, plans } from "../support/model.ts";
import { scratchFolder } from "../support/scratch.ts";
import {
  backline,
  claudePlayedBy,
  DUPLICATE,
  INVOICES,
  localSlack,
  neverAnswers,
  redisProcessesUnder,
  sampleDesk,
  socketMode,
} from "./backline.ts";
import { borrowingDesk, jsonFrom, run } from "./in-process.ts";

const channel = "C0SUPPORT";

// The thread once it has settled. The card alone stands only for a moment, so a test must not wait for that.
const CARD_AND_APPROVAL = [expect.stringContaining("kb-201"), expect.stringContaining("[ Approve")];

async function listening<Bot extends { says(words: string): Promise<void> }>(bot: Bot) {
  await bot.says("Backline is listening");
  return bot;
}

function cardsUnder(slack: LocalSlack, ts: string) {
  return slack.thread(channel, ts).slice(1).map(renderMessage);
}

test("the bot answers in Slack, serves the other commands while it runs, and stops cleanly", async () => {
  const slack = await localSlack();
  const dotEnv = Object.entries(socketMode(slack)).map(([name, value]) => `${name}=${value}\n`);
  const desk = await sampleDesk({ ".env": dotEnv.join("") });
  const tmp = await scratchFolder();
  const bot = await listening(backline(desk, ["start"], { TMPDIR: tmp }));

  const { ts } = await slack.post({ text: DUPLICATE });
  await expect.poll(() => cardsUnder(slack, ts)).toEqual(CARD_AND_APPROVAL);

  const [asked] = await jsonFrom(tmp, ["ask", "--desk", desk, INVOICES]);
  const [listed, shown, unknown, second] = await Promise.all([
    run(desk, ["tickets"]).ended,
    jsonFrom(desk, ["show", "BL-1"]),
    run(desk, ["show", "BL-9"]).ended,
    run(desk, ["start"]).ended,
  ]);
  expect(asked).toMatchObject({ id: "BL-2", status: "answered", slack: null });
  expect(slack.messages(channel)).toHaveLength(3);
  expect(listed.stdout).toMatch(/^ID .+\nBL-2 .+ answered +billing +Where can.+\nBL-1 .+\n$/);
  expect(shown).toMatchObject([{ status: "escalated", slack: { channel, ts }, events: expect.any(Array) }]);
  expect(unknown).toMatchObject({ code: 1, stderr: expect.stringContaining('There is no ticket "BL-9"') });
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`as process ${bot.child.pid}`) });
  expect(redisProcessesUnder(tmp)).not.toEqual([]);

  bot.child.kill("SIGTERM");

  const { code, stdout, stderr } = await bot.ended;
  expect({ code, stdout }).toEqual({ code: 0, stdout: "" });
  expect(stderr).not.toMatch(/xoxb-|xapp-|acme|"level":"error"/);
  expect(redisProcessesUnder(tmp)).toEqual([]);
  expect(await readdir(tmp)).toEqual([]);
});

test("a bot killed in mid-ticket finishes it after a restart, on the same card", async () => {
  const [slack, desk, tmp] = await Promise.all([localSlack(), sampleDesk(), scratchFolder()]);
  const { api, variables: claude } = await claudePlayedBy(
    cast({ triage: plans({ billing: BILLING_TASK }), billing: inTurn(neverAnswers, findsDuplicate) }),
  );
  const variables = { ...socketMode(slack), ...claude, TMPDIR: tmp };
  const first = await listening(backline(desk, ["start"], variables));
  const { ts } = await slack.post({ text: DUPLICATE });
  await expect.poll(() => [api.requests.length, cardsUnder(slack, ts).length]).toEqual([2, 1]);

  first.child.kill("SIGKILL");
  await expect.poll(() => redisProcessesUnder(tmp)).toEqual([]);
  await listening(run(desk, ["start"], variables));

  await expect.poll(() => cardsUnder(slack, ts), { timeout: 45_000 }).toEqual(CARD_AND_APPROVAL);
  expect(cardsUnder(slack, ts)[0]).toContain("Refund the $49.00");
  expect(slack.calls.filter(({ method }) => method === "chat.postMessage")).toHaveLength(CARD_AND_APPROVAL.length);
});

test("with a signing secret the bot takes signed requests over HTTP, and no others", async () => {
  const [slack, desk] = await Promise.all([localSlack(), borrowingDesk()]);
  const http = { SLACK_APP_TOKEN: "", SLACK_SIGNING_SECRET: slack.signingSecret, HOST: "127.0.0.1", PORT: "0" };
  const bot = await listening(run(desk, ["start"], { ...socketMode(slack), ...http }));
  const url = `http://127.0.0.1:${/on port (\d+)/.exec(bot.output.stderr)?.[1]}/slack/events`;
  slack.deliverOverHttp(url);

  const unsigned = await fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body: "{}" });
  const { ts } = await slack.post({ text: DUPLICATE });

  expect(unsigned.status).toBe(401);
  await expect.poll(() => cardsUnder(slack, ts)).toEqual(CARD_AND_APPROVAL);
  bot.interrupt();
  expect(await bot.ended).toMatchObject({ code: 0, stderr: expect.not.stringContaining(slack.signingSecret) });
});

test("Ctrl-C of ask cancels a ticket that the bot was running for it", async () => {
  const [slack, desk] = await Promise.all([localSlack(), borrowingDesk()]);
  const { api, variables: claude } = await claudePlayedBy(neverAnswers);
  const bot = await listening(run(desk, ["start"], { ...socketMode(slack), ...claude, LOG_LEVEL: "info" }));
  const asking = run(desk, ["ask", DUPLICATE], claude);
  await expect.poll(() => api.requests).toHaveLength(1);

  asking.interrupt();
  await bot.says("Ticket cancelled");
  expect(await asking.ended).toMatchObject({ code: 130 });
});

test("Ctrl-C of ask works while the bot is suspended", async () => {
  const desk = await borrowingDesk();
  const lock = await openFolderLock(join(desk, ".backline"));
  onTestFinished(lock.close);
  // Like a suspended process, it holds the folder, takes each connection and says nothing.
  expect(await lock.tryToOwn(createServer())).toBeUndefined();

  const waiting = run(desk, ["ask", DUPLICATE]);
  await waiting.says("Waiting for another Backline process");
  waiting.interrupt();
  expect(await waiting.ended).toMatchObject({ code: 130 });
});
