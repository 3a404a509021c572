import { expect, test } from "vitest";
import { hoursPass } from "../support/clock.ts";
import { useDatabase } from "../support/database.ts";
import { toolCalls } from "../support/messages-api/replies.ts";
import { cite, findsFilter, held, inTurn, reports } from "../support/model.ts";
import {
  answers,
  billing,
  calls,
  DUPLICATE,
  everything,
  FILTER,
  findsCharge,
  startCrew,
  tech,
  toolsOf,
} from "./crew.ts";

const db = useDatabase();
const question = (to: string, more = {}) => ({ to, type: "question", payload: "What do the records show?", ...more });
const waitsOn = (to: string, more = {}) => calls("ask_agent", question(to, { mode: "wait", ...more }));
const searches = calls("search_kb", { query: "export" });
const journalled = (types: string[]) => types.filter((type) => /Asked|Received|Replied|Request/.test(type));

test("async questions reach a running agent between its turns, and are matched by id in any order", async () => {
  const [busy, meanwhile] = [held(searches), held(findsCharge)];
  const backwards = (request: Parameters<typeof cite>[0]) =>
    toolCalls(
      { name: "answer_agent", input: { citations: [{ quote: "", observation: "o99" }], request_id: "req-2" } },
      { name: "answer_agent", input: { citations: [cite(request, "Every component")], request_id: "req-2" } },
      { name: "answer_agent", input: { citations: [cite(request, FILTER)], request_id: "req-1" } },
    );
  const asks = () => busy.started.then(calls("ask_agent", question("t"), question("tech"), question("t")));
  const crew = await startCrew(db(), {
    tech: inTurn(busy.turn, backwards, findsFilter),
    billing: inTurn(asks, meanwhile.turn, reports([FILTER])),
  });

  const running = crew.run([tech("t"), billing("b")]);
  await meanwhile.started;
  busy.release();
  await expect.poll(() => crew.asked("tech")).toHaveLength(3);
  meanwhile.release();

  const ticket = await running;
  expect(everything(crew.asked("billing")[2])).toMatch(
    /Asked as req-1[\s\S]+Asked as req-2[\s\S]+used its 2 questions[\s\S]+Answer to req-1:\n.+0 rows[\s\S]+Answer to req-2:\n.+Every component/,
  );
  expect(everything(crew.asked("tech")[2])).toContain('There is no observation "o99"');
  expect(JSON.stringify(crew.api.requests.map(({ system }) => system))).not.toContain("What do the records show");
  expect(new Set(journalled(ticket.types))).toEqual(
    new Set(["AgentAsked", "RequestUndeliverable", "QuestionReceived", "AgentReplied", "AnswerReceived"]),
  );
  expect(ticket.facts).toContainEqual(
    expect.objectContaining({ specialist: "billing", value: expect.stringContaining(FILTER) }),
  );
});

test("an agent that has finished answers through a relay of three turns, which can neither delegate nor ask", async () => {
  const relay = inTurn(waitsOn("b"), answers(FILTER), searches);
  const crew = await startCrew(db(), {
    tech: findsFilter,
    relay,
    billing: inTurn(waitsOn("t"), waitsOn("t"), findsCharge),
  });

  const ticket = await crew.run([tech("t"), billing("b", { depends_on: ["t"] })]);

  expect(ticket.status).toBe("answered");
  expect(toolsOf(crew.asked("relay")[0])).toEqual([
    "search_kb",
    "check_system",
    "read_logs",
    "read_article",
    "answer_agent",
  ]);
  expect(everything(crew.asked("relay")[1])).toContain("denied by policy");
  expect(journalled(ticket.types).slice(0, 4)).toEqual([
    "AgentAsked",
    "QuestionReceived",
    "AgentReplied",
    "AnswerReceived",
  ]);
  const asked = ticket.events.find((event) => event.type === "AgentAsked");
  expect(Date.parse(asked?.waitsUntil ?? "") - Date.parse(asked?.at ?? "")).toBe(300_000);
  // The second relay only searches.
  expect(crew.asked("relay").slice(2).length).toBeLessThanOrEqual(3);
  expect(everything(crew.asked("billing")[2])).toContain("req-2 has no answer");
});

test("a wait ends after an hour at most, and the answer is still delivered when it comes", async () => {
  const [slow, meanwhile] = [held(answers(FILTER)), held(searches)];
  const billingTurns = inTurn(waitsOn("t", { timeout_seconds: 99_999 }), meanwhile.turn, findsCharge);
  const crew = await startCrew(
    db(),
    { tech: findsFilter, relay: slow.turn, billing: billingTurns },
    { settings: "limits: { minutes: 100 }" },
  );

  const running = crew.run([tech("t"), billing("b", { depends_on: ["t"] })]);
  await slow.started;
  await expect.poll(async () => (await crew.state())?.runs[2]?.status).toBe("parked");
  hoursPass(1.01);
  await meanwhile.started;
  slow.release();
  await expect.poll(async () => (await crew.state())?.peerQuestions[0]?.reply).toBeTruthy();
  meanwhile.release();

  expect(journalled((await running).types)).toEqual([
    "AgentAsked",
    "QuestionReceived",
    "RequestTimedOut",
    "AgentReplied",
    "AnswerReceived",
  ]);
  expect(everything(crew.asked("billing")[2])).toMatch(/req-1 timed out[\s\S]+Answer to req-1/);
});

test("two specialists that wait on each other, with one worker each, both finish", async () => {
  const relay = (request: Parameters<typeof everything>[0]) =>
    answers(everything(request).includes(FILTER) ? FILTER : DUPLICATE)(request);
  const crew = await startCrew(
    db(),
    {
      tech: inTurn(waitsOn("billing"), reports([DUPLICATE])),
      billing: inTurn(waitsOn("tech"), reports([FILTER])),
      relay,
    },
    { settings: "concurrency: { default: 1 }" },
  );

  const ticket = await crew.run([tech("t"), billing("b")]);

  expect(ticket).toMatchObject({ status: "answered", statuses: { t: "done", b: "done" } });
  expect(ticket.types).not.toContain("RequestTimedOut");
});
