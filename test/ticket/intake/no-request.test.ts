import { expect, test } from "vitest";
import { summarise } from "../../../src/compare/summary.ts";
import { THREAD_LIMITS } from "../../../src/ticket/budget/index.ts";
import type { Command } from "../../../src/ticket/commands.ts";
import { nextDeadline } from "../../../src/ticket/deadlines.ts";
import { DELETED, mayBeNoRequest } from "../../../src/ticket/intake/index.ts";
import { owed } from "../../../src/ticket/owed.ts";
import { taskFor } from "../../../src/ticket/plans/index.ts";
import { statusOf } from "../../../src/ticket/state.ts";
import { firstPassOf, viewOf } from "../../../src/ticket/views/index.ts";
import { automatic, fact, inSlack, planned, reported, story } from "../story.ts";

type Story = ReturnType<typeof story>;

const POST = { text: "Quokka is out of office", ...inSlack({}, "C2") };
const CLICK: Command = { type: "TreatAsTicket", by: "U1" };
const view = ({ ticket }: Story) => viewOf("BL-1", ticket(), []);
const runsOwed = ({ ticket }: Story) => owed(ticket()).flatMap((effect) => (effect.type === "run" ? effect.agent : []));

function takenForAutomatic() {
  const told = story(POST);
  told.finish("triage", automatic);
  return told;
}

test("an automatic reply ends as cancelled, with no draft and no handover, and only its card is owed", () => {
  const told = takenForAutomatic();

  expect(view(told)).toMatchObject({ status: "cancelled", noRequest: "automatic", draft: null, escalations: [] });
  expect(owed(told.ticket())).toMatchObject([{ type: "delivery", key: "card" }]);
  expect(nextDeadline(told.ticket())).toBeUndefined();
  expect(firstPassOf(told.journal, [])).toBeNull();
});

test("a click sends it back to triage once, and it is then answered and timed as any ticket is", () => {
  const told = takenForAutomatic();
  told.wait(3_600);

  told.when(CLICK);
  expect(told.when({ type: "TreatAsTicket", by: "U2" })).toEqual([]);
  expect([runsOwed(told), mayBeNoRequest(told.ticket())]).toEqual([["triage"], false]);
  told.finish("triage", planned("tech"));
  told.finish("tech", reported([fact("a")]));

  expect(told.when(CLICK)).toEqual([]);
  expect(view(told)).toMatchObject({ status: "answered", noRequest: null, revision: 1 });
  expect(summarise(1, told.journal, [])).toMatchObject({
    noRequest: false,
    outcome: "unaided",
    startedAt: "2026-06-01T10:00:00.000Z",
    firstPass: { answered: true, spoiled: null },
  });
});

test.for<[string, Command]>([
  ["a person's edit", { type: "EditTicket", text: "The export is empty", byApp: false }],
  ["an app's edit", { type: "EditTicket", text: "Reopened: the export is empty", byApp: true }],
])("%s has it triaged again, and triage may say the same", ([, command]) => {
  const told = takenForAutomatic();

  told.when(command);
  expect([view(told).noRequest, runsOwed(told)]).toEqual([null, ["triage"]]);

  told.finish("triage", { kind: "no_request", what: "chatter" });
  expect(view(told)).toMatchObject({ status: "cancelled", noRequest: "chatter" });
});

test("thanks and a change of formatting leave it as it is, until the thanks are edited into news", () => {
  const told = takenForAutomatic();

  told.reply("Thanks!", "remark", "2.0");
  told.when({ type: "EditTicket", text: `*${POST.text}*`, byApp: false });
  expect([view(told).noRequest, runsOwed(told)]).toEqual(["automatic", []]);

  told.when({ type: "ChangeFollowUp", ts: "2.0", user: "U1", text: "Thanks, but the export is empty" });
  told.finish("replies", { kind: "read", replies: [{ ts: "2.0", kind: "question", isHarmless: true }] });
  expect([view(told).noRequest, runsOwed(told)]).toEqual([null, ["triage"]]);
});

test("a verdict on words that an app has since changed is not taken", () => {
  const told = story(POST);
  const owner = told.claim("triage");
  told.when({ type: "EditTicket", text: "Reopened: the export is empty", byApp: true });

  told.when({ type: "FinishRun", ...owner, outcome: automatic });
  expect([view(told).noRequest, runsOwed(told)]).toEqual([null, ["triage"]]);

  told.finish("triage", automatic);
  expect(view(told).noRequest).toBe("automatic");
});

test("a click that lands while a reply is being triaged outranks that triage", () => {
  const told = takenForAutomatic();
  told.reply("Is this one real?");
  const owner = told.claim("triage");

  told.when(CLICK);

  expect(told.when({ type: "FinishRun", ...owner, outcome: automatic })).toEqual([]);
  expect([runsOwed(told), mayBeNoRequest(told.ticket())]).toEqual([["triage"], false]);
});

test("whoever takes it over makes it a ticket of their own", () => {
  const told = takenForAutomatic();

  told.reply("I'll take it", "take_over");

  expect(view(told)).toMatchObject({ status: "resolved", noRequest: null, resolution: { by: "U1" } });
  expect([told.when(CLICK), runsOwed(told)]).toEqual([[], []]);
});

test("news past the thread's limit goes to a person", () => {
  const told = takenForAutomatic();
  for (let n = 0; n < THREAD_LIMITS.replies; n++) told.reply("Thanks", "remark");

  told.reply("The export is empty");

  expect(view(told)).toMatchObject({ status: "escalated", noRequest: null, escalation: { cause: "long_thread" } });
});

function afterAClick() {
  const told = takenForAutomatic();
  told.when(CLICK);
  return told;
}

function afterAPlan() {
  const told = story(POST);
  told.finish("triage", planned("tech"));
  told.finish("tech", reported([fact("a")]));
  told.reply("It is solved now");
  return told;
}

function afterAHandover() {
  const told = story({ ...POST, overRate: true });
  told.reply("try again", "retry");
  return told;
}

test.for<[string, () => Story]>([
  ["a person has clicked", afterAClick],
  ["it has been worked on", afterAPlan],
  ["it has been handed over", afterAHandover],
  ["the shortcut made it", () => story({ ...POST, ...inSlack({ repliesFrom: 5 }) })],
  ["a person gave a plan", () => story({ plan: { tasks: [taskFor("tech", "Look")], dropped: [], unowned: null } })],
])("once %s, a triage that still says no request sends it to a person", ([, begin]) => {
  const told = begin();
  expect(mayBeNoRequest(told.ticket())).toBe(false);

  told.finish("triage", automatic);

  expect(view(told)).toMatchObject({ status: "escalated", noRequest: null, escalation: { cause: "failed" } });
  expect(view(told).escalation?.reason).toContain("took this for an automatic reply");
});

test.for<[string, (told: Story) => unknown]>([
  ["deleted", ({ when }) => when({ type: "CancelTicket", reason: DELETED })],
  ["erased", ({ erase }) => erase()],
])("once it is %s nothing revives it, and it stays out of the report", ([, end]) => {
  const told = takenForAutomatic();
  end(told);

  expect(told.when(CLICK)).toEqual([]);
  told.reply("The export is empty");
  told.when({ type: "EditTicket", text: "The export is empty", byApp: false });

  expect([statusOf(told.ticket()), owed(told.ticket())]).toEqual(["cancelled", []]);
  expect(summarise(1, told.journal, [])).toMatchObject({ noRequest: true, firstPass: null });
});

test("the tombstone of a revived ticket has none of its words, and counts as the ticket did", () => {
  const told = afterAClick();
  told.finish("triage", planned("tech"));
  told.finish("tech", reported([fact("a")]));
  const before = summarise(1, told.journal, []);

  told.erase();

  expect(JSON.stringify(told.journal)).not.toContain("Quokka");
  expect(summarise(1, told.journal, [])).toEqual(before);
});
