import { expect, test } from "vitest";
import { json } from "../support/messages-api/replies.ts";
import { agentOf, declines } from "../support/model.ts";
import { claudePlayedBy, jsonLines, NOBODYS } from "./backline.ts";
import { borrowingDesk, jsonFrom, run } from "./in-process.ts";

const AWAY = "I am out of the office until Monday.";

const takesAllForAutomatic = () =>
  claudePlayedBy((request) =>
    agentOf(request) === "triage" ? json({ kind: "automatic", tasks: [], unowned: "" }) : declines(request),
  );

test("ask, show and tickets say what a message was taken for", async () => {
  const [desk, { variables }] = [await borrowingDesk(), await takesAllForAutomatic()];
  const printed = async (...args: string[]) => (await run(desk, args, variables).ended).stdout;

  expect(await printed("ask", AWAY)).toContain("Taken for an automatic reply, so it was not looked into.");
  expect(await printed("show", "BL-1")).toMatch(/triage found no request\n.*Taken for an automatic reply\n/);
  expect(await printed("tickets")).toMatch(/cancelled .*\(taken for an automatic reply\) I am out/);
  expect(await jsonFrom(desk, ["tickets"])).toMatchObject([{ status: "cancelled", noRequest: "automatic" }]);
});

test("eval credits a row that is no request, and faults one that needed a person", async () => {
  const rows = [
    { id: "away", text: AWAY, no_request: true },
    { id: "legal", text: NOBODYS, escalate: true },
  ];
  const [desk, { variables }] = [await borrowingDesk({ "gold.jsonl": jsonLines(rows) }), await takesAllForAutomatic()];

  const { stdout } = await run(desk, ["eval", "gold.jsonl"], variables).ended;

  expect(stdout).toMatch(/escalated when it must +0\.00 \(0\/1\)/);
  expect(stdout).toMatch(/recognised as no request +1\.00 \(1\/1\)/);
  expect(stdout).toMatch(
    /Failures of team:\n {2}legal \(BL-\d+\): it needed a person, and was taken for an automatic reply\n/,
  );
});
