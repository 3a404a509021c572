import { expect, test } from "vitest";
import { type Action, authorityGap } from "../../src/ticket/actions/index.ts";
import { story } from "./story.ts";

function effectOf(text: string, user: string | null = "U1") {
  const types = story()
    .when({ type: "AddFollowUp", ts: "2.0", user, text })
    .map(({ type }) => type);
  return types.includes("TicketTakenOver") ? "takes over" : types.includes("RevisionRaised") ? "revises" : "nothing";
}

test.for([
  "I'll take it",
  "ill take this one",
  "Thanks, I’ll handle it from here.",
  "I've got this 👍",
  "taking over",
  "Leave it with me!",
])("%s takes the ticket over", (text) => expect(effectOf(text)).toBe("takes over"));

test.for([
  "I'll take it up with their bank",
  "I got this error again",
  "They said I'll take it if it is cheaper",
  "Should I take it?",
  "Thanks, but the export is still empty",
  "That did not work",
  "No",
  "49",
])("%s is news", (text) => expect(effectOf(text)).toBe("revises"));

test("an app that relays a customer's words takes nothing over", () => {
  expect(effectOf("I'll take it", null)).toBe("revises");
});

test("a tier's limit is on the whole remedy, and on its own currencies only", () => {
  const refund = (minor: number, currency: string) => ({ type: "refund", amount: { minor, currency } }) as Action;
  const lead = [{ upTo: { usd: 500, jpy: 500 } }];

  expect(authorityGap(lead, [refund(50_000, "usd"), refund(500, "jpy")])).toBeUndefined();
  expect(authorityGap(lead, [refund(30_000, "usd"), refund(30_000, "usd")])).toContain("comes to $600.00");
  expect(authorityGap(lead, [refund(501, "jpy")])).toContain("up to ¥500");
  expect(authorityGap(lead, [refund(1, "eur")])).toContain("cannot approve refunds in EUR");
});
