import { expect, test } from "vitest";
import { digestFor } from "../../src/compare/digest/digest.ts";
import { nearerDrafts } from "../../src/compare/pairs.ts";
import { type Summary, summarise } from "../../src/compare/summary.ts";
import { groupByTopic } from "../../src/compare/topics.ts";
import { weeklyReport } from "../../src/compare/weekly.ts";
import { Schedule, weekAt } from "../../src/compare/weeks.ts";
import { termsOf } from "../../src/knowledge/search/terms.ts";
import { contentOf } from "../../src/local/slack/block-kit/content.ts";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { weeklyReportMessages } from "../../src/slack/draw/weekly-report.ts";
import { awaitingApproval, findsFilter, triaged } from "../ticket/cases.ts";
import { AGENT, type Desk, DONE, FINANCE, LEAD, type Posted } from "../ticket/posted.ts";
import { IDENTITY } from "../ticket/screen.ts";
import { inSlack } from "../ticket/story.ts";

// Every story starts at nine on Monday 1 June 2026, as this week does.
const now = new Date("2026-06-05T12:00:00Z");
const week = weekAt(Schedule.parse({}), now);

function answered(desk?: Desk) {
  const ticket = triaged(["tech"], desk);
  ticket.hoursPass(0.005);
  ticket.finish("tech", findsFilter);
  return ticket;
}

function wrong(reason: string, desk?: Desk) {
  const ticket = answered(desk);
  ticket.when({ type: "GiveFeedback", by: { id: AGENT, name: "alex" }, helped: false, reason });
  return ticket;
}

function decided(end: (ticket: Posted) => unknown) {
  const ticket = awaitingApproval();
  ticket.hoursPass(0.5);
  end(ticket);
  return ticket;
}

function solvedInZendesk() {
  const ticket = answered({ helpdesk: { system: "zendesk", id: "7", url: "https://desk.example/7" } });
  const read = {
    number: "7",
    text: "Empty export",
    latest: "Empty export",
    latestId: "m1",
    earlier: "",
    company: "",
    notes: [],
    isCutShort: false,
  };
  const conversation = { ...read, isOpen: true, isAnswered: false, readAt: "2026-06-01T09:00:00Z" };
  ticket.hoursPass(1);
  ticket.when({ type: "RecordConversation", conversation, files: [], byTriage: true });
  ticket.when({
    type: "RecordConversation",
    conversation: { ...conversation, isOpen: false, isAnswered: true },
    files: [],
    byTriage: false,
    reply: { id: "m2", after: "m1", text: ticket.view().draft ?? "" },
  });
  return ticket;
}

const unanswered = (text: string, desk?: Desk) => triaged([], { text, ...desk });
const PRIVATE = inSlack({ channel: "C0PRIVATE" });
const refunded = decided((ticket) => [ticket.approve(), ticket.carryOut(DONE, DONE)]);
const DOZEN = [
  unanswered("Is there a dark mode? <!channel> Call +44 20 7946 0958"),
  unanswered("Please sign our data processing addendum. jo@acme.example"),
  unanswered("Where is your data processing addendum?"),
  unanswered("Our secret merger needs paperwork", PRIVATE),
  answered(),
  solvedInZendesk(),
  wrong("The filter was removed in May"),
  wrong("The secret is out", PRIVATE),
  refunded,
  decided((ticket) => [ticket.approve(FINANCE), ticket.remedyJob().ends("by_hand")]),
  decided((ticket) => ticket.decide(LEAD, { type: "reject", reason: "No" })),
  awaitingApproval(),
];

function summaryOf(ticket: Posted, id: number, weeksAgo = 0): Summary {
  const moved = ticket.journal.map((event) => ({
    ...event,
    at: new Date(Date.parse(event.at) - weeksAgo * 7 * 86_400_000).toISOString(),
  }));
  const cost = { microUsd: 14_900, warmMicroUsd: 14_900, estimatedMicroUsd: 14_900, estimated: false };
  const calls = ["triage", "billing", "tech"].map((agent) => ({ runId: "r", agent, at: "", tokens: 900, ...cost }));
  return summarise(id, moved, calls);
}

async function read(summaries: Summary[]) {
  const incidents = [{ id: "INC-1", tickets: 30, minutes: 42 }];
  const report = weeklyReport(week, summaries, now, {
    incidents,
    read: (question) => ({ terms: new Set(termsOf(question)), vector: undefined }),
  });
  const digest = await digestFor(report, async () => new Set(["C0SUPPORT"]));
  const messages = weeklyReportMessages(digest, { name: "test", identity: IDENTITY });
  const [post, thread] = [contentOf(messages.report.full), contentOf(messages.details.full)];
  return { report, text: renderMessage(post), details: renderMessage(thread), pinged: post.pingTargets };
}

const dozen = () =>
  read([
    ...DOZEN.map((one, at) => summaryOf(one, at + 3)),
    summaryOf(refunded, 2, 1),
    summaryOf(awaitingApproval(), 1, 3),
  ]);

test("the report starts with what is open, however old, and has last week beside each figure", async () => {
  const { text } = await dozen();

  expect(text).toMatch(/needs doing.+did for the team.+Money.+help centre lacks.+Cost/s);
  expect(text).toMatch(/7 tickets still open \(last week 1\).+Oldest: BL-1\b.+25 days, waiting for approval/s);
  expect(text).toContain("1 incident (last week 0): INC-1 (30 tickets, 42 min)");
});

test("a ticket solved in the helpdesk after its answer counts as answered, and one marked wrong does not", async () => {
  const { text } = await dozen();

  expect(text).toContain("12 tickets (last week 1), 2 answered without a person (last week 0)");
  expect(text).toContain("1 sent as written");
  expect(text).toContain("“The filter was removed in May” on BL-9");
});

test("a refund that was left to be done by hand is not counted as made", async () => {
  const { text } = await dozen();

  expect(text).toContain(
    "In all: $49.00 refunded (last week $49.00), $49.00 rejected (last week nothing), $49.00 approved but not made",
  );
  expect(text).toContain("By U0FINANCE: $49.00 approved but not made");
});

test("gaps are grouped, commonest first, without contact details, pings or a private channel's words", async () => {
  const { text, pinged } = await dozen();

  expect(text).toMatch(/addendum.+2 tickets \(last week 0\).+Write the article.+dark mode/s);
  expect(text).not.toMatch(/secret|jo@|7946/);
  expect([...pinged]).toEqual([]);
});

test("a few hundred tickets make a report about as short as a dozen, and the rows in its thread add up", async () => {
  const many = Array.from({ length: 25 }, (_, round) =>
    DOZEN.map((one, at) => summaryOf(one, round * 12 + at + 1, Number(round < 5))),
  );
  const { text, details } = await read(many.flat());
  const total = (pattern: RegExp) =>
    [...details.matchAll(pattern)].reduce((sum, [, figure]) => sum + Number(figure), 0);

  expect(text.length).toBeLessThan((await dozen()).text.length * 1.4);
  expect(total(/^• (\d+) /gm)).toBe(240);
  expect(total(/^• (?!In all)\w+: \$([\d.]+)/gm)).toBeCloseTo(total(/In all: \$([\d.]+)/g), 6);
});

test("questions with no word in common share a topic when they mean the same", () => {
  const question = (...vector: number[]) => ({
    terms: new Set<string>(),
    vector: Float32Array.from(vector),
    closest: undefined,
  });

  expect(groupByTopic([question(1, 0), question(0, 1), question(0.96, 0.28)]).map(({ length }) => length)).toEqual([
    2, 1,
  ]);
});

test("the side whose draft was nearer to what the agent sent is counted", () => {
  const live = summaryOf(solvedInZendesk(), 1);
  const drafts = live.drafts.map((draft) => ({ ...draft, nearness: 0.4 }));

  expect(nearerDrafts([live, { ...live, id: -1, shadowOf: 1, mode: "single", drafts }])).toEqual(["team"]);
});
