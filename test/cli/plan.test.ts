import { expect, test } from "vitest";
import { DUPLICATE } from "./backline.ts";
import { borrowingDesk, jsonFrom, run } from "./in-process.ts";

const YAML = `goal: Is a credit due?
mode: wave
tasks:
  - { id: outage, agent: tech, prompt: Was the service down? Check the status page for an outage. }
  - { id: credit, agent: Billing, prompt: "Is a service credit due after this outage? {{outage.answer}}" }
  - { id: check, review_of: [credit] }
`;

test("ask runs a plan from a file, and show tells its story", async () => {
  const desk = await borrowingDesk({ "plan.yaml": YAML });

  const [ticket] = await jsonFrom(desk, ["ask", "--plan", "plan.yaml"]);

  expect(ticket).toMatchObject({ status: "answered", text: "Is a credit due?", specialists: ["tech", "billing"] });
  expect((await run(desk, ["show", ticket.id]).ended).stdout).toMatch(
    /Plan “Is a credit due\?”: wave[\s\S]+credit \(billing\), after outage[\s\S]+check \(reviewer\) accepted the work[\s\S]+Tokens, estimated: [\d,]+ on coordination/,
  );
});

test.for([
  [[{ id: "a", agent: "tech", prompt: "x", depends_on: ["a"] }], "in a cycle: a → a"],
  [[{ agent: "tech", prompt: "{{ghost.answer}}" }], 'waits on "ghost"'],
  [Array(5).fill({ agent: "tech", prompt: "x" }), "Raise limits.delegations"],
  [[{ agent: "tech", prompt: "x", dependson: [] }], "dependson"],
] as const)("a plan that cannot run is refused, with the reason: %#", async ([tasks, reason]) => {
  const desk = await borrowingDesk({ "plan.json": JSON.stringify({ tasks }) });

  const ended = await run(desk, ["ask", DUPLICATE, "--plan", "plan.json"]).ended;

  expect(ended).toMatchObject({ code: 1, stderr: expect.stringContaining(reason) });
});
