import { expect, test } from "vitest";
import { auditRows } from "../../src/ticket/audit.ts";
import { tombstoneOf } from "../../src/ticket/tombstone.ts";
import { planned, story } from "../ticket/story.ts";

test("a file, and a call to another system that ends after the erasure, leave only who approved which tool", () => {
  const file = { id: "F1", name: "quokka.txt", source: { kind: "stub" } } as const;
  const { when, finish, claim, journal, ticket } = story({ slack: { channel: "C1", ts: "1.0" }, files: [file] });
  when({ type: "RecordReadings", readings: [{ file, kind: "text", text: "quokka", tokens: 2 }] });
  finish("triage", planned("tech"));
  const call = { tool: "open_issue", arguments: '{"title":"quokka"}' };
  when({ type: "FinishRun", ...claim("tech"), outcome: { kind: "asked", questions: [{ callId: "c1", call }] } });
  const [by, escalationId] = [{ id: "U1", name: "Ann" }, "esc-1"];
  when({ type: "Decide", escalationId, by, tiers: [{ upTo: null }], decision: { type: "approve", amounts: {} } });
  const owner = claim("tech");
  when({ type: "StartToolCall", ...owner, call });

  journal.splice(0, journal.length, ...tombstoneOf(ticket(), journal, [], new Date()));
  when({ type: "EndToolCall", ...owner, escalationId, result: { status: "succeeded", receipt: "Opened quokka" } });

  expect(JSON.stringify(journal)).not.toContain("quokka");
  expect(auditRows("BL-1", ticket(), journal).at(-1)).toMatchObject({
    event: "succeeded",
    user: "U1",
    action: "open_issue",
  });
});
