import { expect, test } from "vitest";
import { auditRows } from "../../src/ticket/views/index.ts";
import { approvingAnything, inSlack, planned, story } from "../ticket/story.ts";

test("a file, and a call to another system that ends after the erasure, leave only who approved which tool", () => {
  const file = { id: "F1", name: "quokka.txt", source: { kind: "stub" } } as const;
  const { when, finish, claim, journal, ticket, erase } = story({ ...inSlack(), files: [file] });
  when({ type: "RecordReadings", readings: [{ file, kind: "text", text: "quokka", tokens: 2 }] });
  finish("triage", planned("tech"));
  const action = { type: "tool_call", target: "open_issue", arguments: '{"title":"quokka"}' } as const;
  when({ type: "FinishRun", ...claim("tech"), outcome: { kind: "asked", questions: [{ callId: "c1", action }] } });
  const [by, escalationId] = [{ id: "U1", name: "Ann" }, "esc-1"];
  when({
    type: "Decide",
    escalationId,
    by,
    controls: approvingAnything(by.id),
    decision: { type: "approve", amounts: {} },
  });
  const step = { escalationId, attempt: 1, step: 0 };
  when({ type: "ClaimRemedy", escalationId });
  when({ type: "StartAction", ...step });

  erase();
  when({ type: "EndAction", ...step, result: { status: "succeeded", receipt: "Opened quokka" } });

  expect(JSON.stringify(journal)).not.toContain("quokka");
  expect(auditRows("BL-1", ticket(), journal).at(-1)).toMatchObject({
    event: "succeeded",
    user: "U1",
    action: "open_issue",
  });
});
