import { describe, expect, test, vi } from "vitest";
import { RetryLater } from "../../src/common/errors.ts";
import { NoteWasPublic } from "../../src/connectors/helpdesk/helpdesk.ts";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { listArticles } from "../../src/store/articles.ts";
import { eraseTicket } from "../../src/store/erasure.ts";
import { readHelpdeskState } from "../../src/store/helpdesk.ts";
import { sampleLedger } from "../../src/store/schema.ts";
import { findTicket } from "../../src/store/views.ts";
import { ACME, APPROVERS, type BotOptions, CHANNEL, DPA, startBot } from "../support/bot.ts";
import { hoursPass } from "../support/clock.ts";
import { useDatabase } from "../support/database.ts";
import { HELPDESKS } from "../support/helpdesk/helpdesks.ts";

const db = useDatabase();
const LEAD = "U0LEAD";
const DANA = { name: "Dana Reyes", email: "dana@acme.example" };
const PREAMBLE = "We have been customers for years, and have a question about this month.";

describe.for(HELPDESKS)("$system", ({ system, start }) => {
  async function setUp(options: BotOptions = {}) {
    const desk = await start();
    const bot = await startBot(db(), {
      settings: `${APPROVERS}\n${desk.setting}`,
      access: { helpdesk: desk.access },
      ...options,
    });
    let serial = 0;
    /** As a helpdesk's app posts it: the link is behind the title, and the preview stops short. */
    async function card({ url }: { url: string }) {
      const attachments = [{ title: "A question", title_link: url, text: `${PREAMBLE.slice(0, 40)}…` }];
      const ts = `${Math.floor(Date.now() / 1_000)}.00000${++serial}`;
      await bot.slack.post({
        ts,
        text: "New ticket",
        attachments,
        subtype: "bot_message",
        bot_id: "B0DESK",
        user: undefined,
      });
      return ts;
    }
    const open = (message: Parameters<typeof desk.createTicket>[0]["message"], rest = {}) =>
      desk.createTicket({ subject: "", message, requester: DANA, ...rest });
    const until = (ts: string, expected: object) => expect.poll(() => bot.settled(ts)).toMatchObject(expected);
    return { desk, bot, card, open, until };
  }

  test("hours into a fault with notes, every note waits a quarter of an hour", async () => {
    const { bot, card, open } = await setUp();
    const { helpdesk = expect.unreachable() } = (await bot.services.team()).connectors;
    const addNote = vi.spyOn(helpdesk, "addNote").mockRejectedValue(new RetryLater("It is down."));
    await card(open("What is the API rate limit?"));
    await expect.poll(() => addNote.mock.calls.length).toBeGreaterThan(1);

    hoursPass(3);

    await expect.poll(() => bot.services.pacing.heldFor("helpdesk-note")).toBeGreaterThan(800_000);
  });

  test("two cards whose preview stops before the problem give one investigation, one refund, a note and a receipt", async () => {
    const { desk, bot, card, open } = await setUp();
    const ticket = open("We were charged twice after upgrading. {{ticket.title}} <b>");
    desk.agentNotes(ticket.id, "They are a key account.");

    const [first, second] = [await card(ticket), await card(ticket)];
    const waiting = await bot.settled(first);
    await bot.decide("approve", { ts: first, user: LEAD });

    expect(waiting).toMatchObject({ customer: { id: "cus_acme" }, helpdesk: { system, ...ticket } });
    expect([waiting.card, waiting.thread[1]]).toEqual([
      expect.stringContaining(`#${ticket.id}`),
      expect.stringContaining("key account"),
    ]);
    expect(renderMessage(bot.slack.thread(CHANNEL, second)[1] ?? {})).toContain("This is already BL-1");
    expect(await bot.tickets()).toHaveLength(1);
    expect(await db().select().from(sampleLedger)).toHaveLength(2);
    expect(desk.notesOn(ticket.id)).toMatchObject([
      {
        isPublic: false,
        text: expect.stringMatching(/Do not send it until[\s\S]+Duplicate charge[\s\S]+BL-1 in Slack/),
      },
      { isPublic: false, text: expect.stringMatching(/Receipt[\s\S]+done \(sample-1\)[\s\S]+We have refunded/) },
    ]);
    expect((await findTicket(db(), `#${ticket.id}`))?.view.ref).toBe("BL-1");
  });

  test("what the agent sent is recorded, solving closes the ticket, and the customer's next message continues it", async () => {
    const { desk, bot, card, open, until } = await setUp();
    const ticket = open({
      text: "See the file.",
      attachments: [{ name: "a.txt", mediaType: "text/plain", content: "Our order export is empty." }],
    });
    const ts = await card(ticket);
    const { draft } = await bot.settled(ts);

    desk.agentReplies(ticket.id, `Hi Dana,\n\n${draft}`);
    desk.solve(ticket.id);
    await until(ts, { status: "resolved", sent: [{ use: "as_is" }] });
    desk.customerWrites(ticket.id, "Thanks. What is the API rate limit? My card is 4242 4242 4242 4242");

    await until(ts, { status: "answered", text: expect.stringContaining("[card ending 4242]") });
    expect(desk.notesOn(ticket.id)).toHaveLength(2);
    await eraseTicket(db(), 1);
    expect(JSON.stringify((await bot.settled(ts)).events)).not.toMatch(/dana|rate limit/i);
  });

  test("thanks change nothing, and a new note or words beside a second link must be seen before approving", async () => {
    const { desk, bot, card, open } = await setUp();
    const ticket = open("Please refund INV-10417");
    const ts = await card(ticket);
    await bot.settled(ts);
    const form = await bot.form("approve", { ts, user: LEAD });

    desk.agentReplies(ticket.id, "I am checking with my lead.");
    desk.customerWrites(ticket.id, "Great, thank you!");
    desk.agentNotes(ticket.id, "They have filed a chargeback.");
    await expect.poll(async () => (await bot.settled(ts)).thread[1]).toContain("chargeback");
    await bot.slack.post({ text: `${ticket.url} They use Safari 17 on macOS` });
    await bot.settled(ts);

    expect(renderMessage((await form.submit()).view ?? {})).toMatch(/new reply or note[\s\S]+chargeback[\s\S]+Safari/);
    await bot.decide("reject", { ts, user: LEAD }, { reason: "Disputed" });
    expect(desk.notesOn(ticket.id).at(-1)?.text).toContain("not able to refund");
  });

  test("an account that a stranger only mentions must be confirmed", async () => {
    const { bot, card, open } = await setUp();

    const ts = await card(open("Please refund INV-10318", { requester: { name: "X", email: "x@elsewhere.example" } }));

    expect((await bot.settled(ts)).escalations).toMatchObject([{ cause: "confirm_account" }]);
  });

  test("a solved ticket is not investigated, and solving withdraws an approval but not approved money", async () => {
    const { desk, bot, card, open, until } = await setUp();
    const [solved, waiting, approved] = [open(ACME), open(ACME), open(ACME)];
    desk.solve(solved.id);
    const [first, second, third] = [await card(solved), await card(waiting), await card(approved)];
    for (const ts of [second, third]) await bot.settled(ts);
    const form = await bot.form("approve", { ts: third, user: LEAD });
    await bot.slack.command({ command: "/backline", text: "pause" });
    await form.submit();

    for (const { id } of [waiting, approved]) desk.solve(id);
    await until(second, { status: "resolved", escalations: [{ status: "withdrawn" }] });
    await bot.slack.command({ command: "/backline", text: "resume" });

    expect(await bot.settled(first)).toMatchObject({ status: "cancelled", specialists: [] });
    await until(third, { status: "resolved", actions: [{ status: "succeeded" }, { status: "succeeded" }] });
  });

  test("while the helpdesk is down the preview is marked as partial, and it is read when the helpdesk is back", async () => {
    const { desk, bot, card, open, until } = await setUp();
    const ticket = open("Our order export is empty.", { requester: { name: "Kim" }, organisation: "Acme Outfitters" });
    const { helpdesk = expect.unreachable() } = (await bot.services.team()).connectors;
    const read = vi.spyOn(helpdesk, "read").mockRejectedValue(new RetryLater("Down."));
    const ts = await card(ticket);

    await bot.slack.until(() =>
      renderMessage(bot.slack.thread(CHANNEL, ts)[1] ?? {}).includes("Partial: only the preview"),
    );
    expect(desk.notesOn(ticket.id)).toEqual([]);
    read.mockRestore();

    await until(ts, { articles: ["kb-101"], customer: { id: "cus_acme" } });
  });

  test("an agent's reply to a ticket that was handed over is offered to an approver as an article", async () => {
    const { desk, bot, open, until } = await setUp();
    const ticket = open(DPA);
    const { ts } = await bot.ticket(`Can you look at ${ticket.url} please`);

    desk.agentReplies(ticket.id, "A signed copy is under Settings > Legal.");
    await until(ts, { sent: [{ use: null }] });
    await bot.decide("save_article", { ts, user: LEAD }, { specialist: "1", title: "Our DPA" });

    expect(await listArticles(db())).toMatchObject([{ body: "A signed copy is under Settings > Legal." }]);
  });

  test("a public note stops all notes and tells the operator, until an approver allows them again", async () => {
    const { bot, card, open } = await setUp();
    const { helpdesk = expect.unreachable() } = (await bot.services.team()).connectors;
    const addNote = vi
      .spyOn(helpdesk as Required<typeof helpdesk>, "addNote")
      .mockRejectedValueOnce(new NoteWasPublic(system, "1"));

    await card(open("Our order export is empty."));
    await expect.poll(() => bot.logs.join("")).toContain("the customer may have seen it");

    expect([(await readHelpdeskState(db())).notesStopped, addNote.mock.calls.length]).toEqual([true, 1]);
    await bot.slack.command({ command: "/backline", text: "notes", user: LEAD });
    expect((await readHelpdeskState(db())).notesStopped).toBe(false);
  });
});

test("with no helpdesk, a card's preview is marked as partial", async () => {
  const bot = await startBot(db());

  const { card } = await bot.ticket("https://other.zendesk.com/agent/tickets/12 Their order export is empty and…");

  expect(card).toContain("Partial: only the preview");
});
