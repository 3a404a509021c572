import { expect, test } from "vitest";
import { decideIncident, type IncidentCommand } from "../../src/incident/decide.ts";
import { type FaultReport, incidentFor, incidentLike, reportsThatOpen } from "../../src/incident/grouping.ts";
import { commandFor, evolveIncident, type Incident, isIncidentOwed } from "../../src/incident/incident.ts";
import { findsFilter, triaged } from "../ticket/cases.ts";

function opened(...ticketIds: number[]) {
  let incident: Incident | undefined;
  function when(command: IncidentCommand) {
    const events = decideIncident(incident, command);
    for (const event of events) incident = evolveIncident(incident, { ...event, at: "2026-03-02T09:00:00.000Z" });
    return events.map(({ type }) => type);
  }
  when({ type: "Open", channel: "C1", declared: null });
  for (const ticketId of ticketIds) when({ type: "Join", ticketId });
  return { when, state: () => incident as Incident, tells: (id: number) => commandFor(id, 1, incident as Incident) };
}

test("a command that is repeated, or comes after the end, changes nothing", () => {
  const { when } = opened(1, 2);
  const reply = { type: "WriteReply", by: "U1", text: "We know." } as const;

  expect([when({ type: "Join", ticketId: 2 }), when(reply), when(reply)]).toEqual([[], ["ReplyWritten"], []]);
  expect(when({ type: "End", by: "U1", text: " " })).toEqual([]);
  expect(when({ type: "End", by: "U1", text: "Fixed." })).toEqual(["IncidentEnded"]);
  expect([when({ type: "Join", ticketId: 3 }), when(reply), when({ type: "Dismiss", by: "U2" })].flat()).toEqual([]);
});

test("a change that comes while the tickets are being told is still owed", () => {
  const { when, state } = opened(1, 2);
  const { edition } = state();
  when({ type: "TakeOut", ticketId: 2 });

  when({ type: "Record", event: { type: "TicketsTold", edition } });

  expect([[...state().untold.keys()], isIncidentOwed(state())]).toEqual([[2], true]);
});

test("of two senders that read the same message, one may post", () => {
  const { when } = opened(1);
  const starts = { type: "Record", event: { type: "PostStarted", attempt: 1 } } as const;

  expect([when(starts), when(starts)]).toEqual([["PostStarted"], []]);
});

test("a ticket ignores what an incident told it out of order", () => {
  const [incident, ticket] = [opened(1), triaged(["tech"])];
  ticket.finish("tech", findsFilter);
  const joined = incident.tells(1);
  incident.when({ type: "WriteReply", by: "U1", text: "We know." });
  const replied = incident.tells(1);
  incident.when({ type: "TakeOut", ticketId: 1 });

  ticket.when(replied);
  ticket.when(joined);
  expect(ticket.state().incident?.reply).toBe("We know.");

  ticket.when(incident.tells(1));
  ticket.when(replied);
  expect(ticket.state().incident).toBeNull();
});

let count = 0;
const report = (words: string, more: Partial<FaultReport> = {}): FaultReport => ({
  ...{ ticketId: ++count, writer: `w${count}`, chance: 0.9, vector: null, terms: words.split(" ") },
  ...more,
});
const opens = ([latest, ...others]: FaultReport[], announced: FaultReport[] = []) =>
  reportsThatOpen(latest as FaultReport, others, announced, 4).length;
const LOGIN = ["login fails", "login page blank", "login code missing", "login loops"];

test("four reports of one fault open an incident, and nothing less does", () => {
  expect({
    four: opens(LOGIN.map((words) => report(words))),
    three: opens(LOGIN.slice(1).map((words) => report(words))),
    oneCustomer: opens(LOGIN.map((words) => report(words, { writer: "same" }))),
    twoPairs: opens(
      ["login fails", "login fails now", "export empty", "export empty now"].map((words) => report(words)),
    ),
    doubtful: opens(LOGIN.map((words) => report(words, { chance: 0.3 }))),
    threeAndAStray: opens(
      [
        [1, 0],
        [1, 0],
        [1, 0],
        [0.4, 0.917],
      ].map((vector) => report("", { vector })),
    ),
  }).toEqual({ four: 4, three: 0, oneCustomer: 0, twoPairs: 0, doubtful: 0, threeAndAStray: 0 });
});

test("doubtful reports open one when they match the status page", () => {
  const doubtful = LOGIN.map((words) => report(words, { chance: 0.3 }));

  expect([opens(doubtful, [report("login is down")]), opens(doubtful, [report("exports are late")])]).toEqual([4, 0]);
});

test("a later report joins the incident that it is most like, or none", () => {
  const known = [
    { name: "login", topics: LOGIN.map((words) => report(words)) },
    { name: "export", topics: ["export empty", "export stuck"].map((words) => report(words)) },
  ];

  const joined = ["export never ends", "login broken", "labels blurry"].map(
    (words) => incidentFor(report(words), known)?.name,
  );

  expect(joined).toEqual(["export", "login", undefined]);
});

test("a new group is another symptom of an incident that it is like, and otherwise an incident of its own", () => {
  const known = [{ topics: LOGIN.map((words) => report(words)) }];
  const group = (subject: string) => ["slow", "stuck", "hangs", "refused"].map((word) => report(`${subject} ${word}`));

  expect([incidentLike(group("login app"), known), incidentLike(group("export"), known)]).toEqual([
    known[0],
    undefined,
  ]);
});
