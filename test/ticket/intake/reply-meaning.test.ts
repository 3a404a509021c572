import { expect, test } from "vitest";
import { story } from "../story.ts";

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
