import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { ALL_SCOPES } from "../../src/local/slack/api/methods.ts";
import { ACME, CHANNEL, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { pdf, png } from "../support/files.ts";
import { apiError, toolCalls } from "../support/messages-api/replies.ts";
import type { MessagesRequest } from "../support/messages-api/server.ts";
import { agentOf, cast, findsFilter, inTurn, plans, TECH_TASK, textOf } from "../support/model.ts";
import { startSlack } from "../support/slack.ts";

const db = useDatabase();

const EXPORT = "billing@acme.example says that their order export is empty.";
const PAST_THE_PREVIEW = "-\n".repeat(6);
const SHOT = { name: "shot.png", mimetype: "image/png", content: png() };
const PDF = { name: "statement.pdf", mimetype: "application/pdf", content: pdf(2) };
const TECH = { triage: plans({ tech: TECH_TASK }), tech: findsFilter };

type Bot = Awaited<ReturnType<typeof startBot>>;

async function ticketWith(bot: Bot, files: object[], text = EXPORT) {
  return bot.settled((await bot.slack.post({ text, files })).ts);
}

function mediaIn({ messages }: MessagesRequest) {
  const blocks = messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
  return blocks.map(({ type }) => type).filter((type) => type === "image" || type === "document");
}

test("a snippet is read whole, whether uploaded, forwarded or a stub, and settles the routing and the customer", async () => {
  const bot = await startBot(db());
  const file = bot.slack.upload({ name: "mail.txt", content: PAST_THE_PREVIEW + ACME });

  for (const carrier of [
    { files: [file] },
    { attachments: [{ is_share: true, is_msg_unfurl: true, text: "See this", files: [file] }] },
    { files: [{ id: file.id, file_access: "check_file_info" }] },
  ]) {
    const ticket = await bot.settled((await bot.slack.post({ text: "From a customer", ...carrier })).ts);

    expect(ticket.specialists.toSorted()).toEqual(["billing", "tech"]);
    expect(ticket.card).toContain("INV-10426");
    expect(ticket.notChecked).toEqual([]);
  }
});

test("a snippet in a reply is read once, and stops counting when the reply is deleted", async () => {
  const bot = await startBot(db());
  const { ts, events } = await bot.ticket("Their order export is empty.");
  expect(events.filter(({ type }) => /Attach/.test(type))).toEqual([]);
  const files = [bot.slack.upload({ name: "who.txt", content: `${PAST_THE_PREVIEW}billing@acme.example` })];

  const reply = await bot.slack.post({ threadTs: ts, text: "", files });
  expect((await bot.settled(ts)).card).toContain("exp_7731");
  await bot.slack.edit(CHANNEL, reply.ts, "This is the account.");
  expect((await bot.settled(ts)).card).toContain("exp_7731");
  expect(bot.slack.downloads).toHaveLength(1);

  await bot.slack.remove(CHANNEL, reply.ts);
  expect((await bot.settled(ts)).card).not.toContain("exp_7731");
});

test("files that cannot be read are named with the reason, and the token goes to no other host", async () => {
  const bot = await startBot(db());
  const elsewhere = await startSlack();
  const { upload } = bot.slack;
  const foreign = elsewhere.upload({ name: "foreign.txt", content: "-" });
  const redirect = { status: 302, location: foreign.url_private };

  const ticket = await ticketWith(bot, [
    upload({ ...SHOT, name: "<!channel>.png" }),
    foreign,
    upload({ name: "moved.txt", content: "-", failures: [redirect] }),
    { ...upload({ name: "drive.txt", content: "-" }), is_external: true },
    { ...upload({ name: "understated.txt", content: "-".repeat(100_001) }), size: 1 },
    upload({ name: "binary.txt", content: png() }),
    upload({ name: "logs.zip", mimetype: "application/zip", content: "-" }),
    { id: "F0GONE", file_access: "check_file_info" },
    upload({ name: "down.txt", content: "-", failures: Array(3).fill({ status: 500 }) }),
    upload({ name: "flaky.txt", content: "-", failures: [{ status: 503 }] }),
    upload({ name: "eleventh.txt", content: "-" }),
  ]);

  expect(ticket.status).toBe("answered");
  expect(ticket.notChecked).toEqual([
    "Did not read <!channel>.png: only Claude reads images and PDFs.",
    "Did not read foreign.txt: it is not on Slack's file host.",
    "Did not read moved.txt: Slack sent Backline to an address that is not its file host.",
    "Did not read drive.txt: it is kept outside Slack.",
    "Did not read understated.txt: it is larger than 100 kB.",
    "Did not read binary.txt: it is not UTF-8 text.",
    "Did not read logs.zip: Backline reads only text, PNG, JPEG, GIF, WebP and PDF.",
    "Did not read a file: it was deleted, or is hidden from Backline.",
    "Did not read down.txt: Slack did not hand it over.",
    "Did not read eleventh.txt: Backline reads 10 files a ticket.",
  ]);
  expect(ticket.card).toContain("eleventh.txt");
  expect(elsewhere.downloads).toEqual([]);
  expect(bot.slack.pings).toEqual([]);
});

test("without the scope, Slack's login page is not taken for the file", async () => {
  const slack = await startSlack({ scopes: ALL_SCOPES.filter((scope) => scope !== "files:read") });
  const bot = await startBot(db(), { slack });

  const ticket = await ticketWith(bot, [slack.upload({ name: "log.txt", content: "-" })]);

  expect(ticket.card).toContain("Did not read log.txt: Slack asked for a login");
  expect(JSON.stringify(ticket.events)).not.toContain("Sign in");
});

test("Claude sees a large screenshot, a PDF and a snippet on every turn, within the budget, and no bytes are stored", async () => {
  const searches = () => toolCalls({ name: "search_kb", input: { query: "export" } });
  let stored = "";
  async function looksAtTheStore(request: MessagesRequest) {
    stored = JSON.stringify([
      await db().execute(sql`select * from checkpoints`),
      await db().execute(sql`select * from events`),
    ]);
    return findsFilter(request);
  }
  const bot = await startBot(db(), { model: cast({ ...TECH, tech: inTurn(searches, looksAtTheStore) }) });
  const uploads = [
    { ...SHOT, content: png(1_920, 1_080) },
    PDF,
    { name: "job.txt", content: `${PAST_THE_PREVIEW}the last line` },
    { ...SHOT, name: "page.png", content: "<html>Not found</html>" },
    { ...PDF, name: "long.pdf", content: pdf(11) },
    { ...PDF, name: "cut.pdf", content: pdf().subarray(0, 40) },
  ];

  const ticket = await ticketWith(bot, uploads.map(bot.slack.upload));

  expect(ticket.status).toBe("answered");
  expect(bot.api.requests.map(mediaIn)).toEqual(Array(4).fill(["image", "document"]));
  for (const { messages } of bot.api.requests) expect(textOf(messages[0]).split("the last line")).toHaveLength(2);
  expect(ticket.notChecked).toEqual([
    "Did not read page.png: it is not the image that it claims to be.",
    "Did not read long.pdf: it has more than 10 pages.",
    "Did not read cut.pdf: it is damaged or has a password.",
  ]);
  expect(stored).toContain("search_kb");
  expect(stored).not.toMatch(/iVBORw0K|JVBERi0|"Buffer"/);
  expect(bot.logs.join("")).not.toMatch(/shot\.png|the last line|xoxb/);
});

test("a small PDF is reserved by its pages, so it cannot overspend", async () => {
  const bot = await startBot(db(), { model: cast(TECH), settings: "limits: { ticketUsd: 0.008 }" });

  const ticket = await ticketWith(bot, [bot.slack.upload({ ...PDF, content: pdf(10) })]);

  expect(ticket.escalation?.kind).toBe("budget");
  expect(bot.api.requests).toEqual([]);
});

test("a file that the API refuses is dropped, and the request is sent again with the rest", async () => {
  const bot = await startBot(db(), { model: cast(TECH) });
  const uploads = [SHOT, { ...SHOT, name: "wide.png", content: png(8_001, 1) }];

  const ticket = await ticketWith(bot, uploads.map(bot.slack.upload));

  expect(bot.api.rejected.splice(0)).toHaveLength(1);
  expect(bot.api.requests.map(mediaIn)).toEqual(Array(3).fill(["image"]));
  expect(ticket.status).toBe("answered");
  expect(ticket.card).toContain("Did not read wide.png: Claude could not take it.");
});

test("a refusal that names no file drops those that it could mean", async () => {
  const refuses = () => apiError(400, { errorCode: "media_processing_failed" });
  const bot = await startBot(db(), { model: cast({ ...TECH, tech: inTurn(refuses, findsFilter) }) });

  const ticket = await ticketWith(bot, [bot.slack.upload(SHOT)]);

  expect(bot.api.requests.map(mediaIn)).toEqual([["image"], ["image"], [], []]);
  expect(ticket).toMatchObject({ status: "answered", notChecked: [expect.stringContaining("shot.png")] });
});

test("when the rules engine stands in for Claude, the card says that the screenshot went unseen", async () => {
  const bot = await startBot(db(), { model: () => apiError(402) });

  const ticket = await ticketWith(bot, [bot.slack.upload(SHOT)]);

  expect(ticket.status).toBe("answered");
  expect(ticket.card).toContain("Did not read shot.png: only Claude reads images and PDFs.");
});

test.for([
  { deleted: false, resumed: { media: ["image"], messages: 3 } },
  { deleted: true, resumed: { media: [], messages: 1 } },
])("a run that is retried resumes with its screenshot, or starts again if it is gone ($deleted)", async (story) => {
  const searches = () => toolCalls({ name: "search_kb", input: { query: "export" } });
  function overloaded() {
    if (story.deleted) bot.slack.deleteFile(file.id);
    return apiError(529, { retryAfter: 0.01 });
  }
  const bot = await startBot(db(), { model: cast({ ...TECH, tech: inTurn(searches, overloaded, findsFilter) }) });
  const file = bot.slack.upload(SHOT);

  const ticket = await ticketWith(bot, [file]);

  const last = bot.api.requests.findLast((request) => agentOf(request) === "tech") ?? expect.unreachable();
  expect({ media: mediaIn(last), messages: last.messages.length }).toEqual(story.resumed);
  expect(ticket.status).toBe("answered");
  expect(ticket.notChecked).toHaveLength(story.deleted ? 1 : 0);
});
