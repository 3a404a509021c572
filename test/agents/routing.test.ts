import { expect, test } from "vitest";
import { planByRules } from "../../src/agents/rules/plan.ts";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { loadDesk } from "../../src/desk/desk.ts";

const { team } = await loadDesk(PACKAGE_DIR);
const routed = (ticket: string) => planByRules(ticket, team).tasks.map(({ agent }) => agent);

test.for([
  "Duplicate charge after an upgrade and an empty export",
  "Empty export following a duplicate charge on upgrade",
  "We upgraded last week and got billed two times, plus the CSV export has no rows.",
  "Hi team! Acme is upset. They moved to a bigger plan and see two charges. Also their export came back blank. Thanks!",
])("both specialists get: %s", (ticket) => {
  expect(routed(ticket)).toEqual(["billing", "tech"]);
});

test.for([
  ["Where can I find my invoices?", "billing"],
  ["Can you resend the invoice for March?", "billing"],
  ["owner@ember.example card got declined", "billing"],
  ["What are the API rate limits on the Growth plan?", "tech"],
  ["Corvid Maps upgraded yesterday but the API still rate limits them at 60 requests a minute.", "tech"],
  ["getting 429s", "tech"],
] as const)("%s goes to %s alone", ([ticket, specialist]) => {
  expect(routed(ticket)).toEqual([specialist]);
});

test.for([
  "Can you sign our DPA?",
  "The customer needs a signed Data Processing Addendum for their account. Who can sign it?",
  "Can you fill in our security questionnaire?",
  "Our legal team needs you to sign a data processing addendum before we renew.",
  "How do I renew the licence key for my Cisco firewall account?",
  "Lunch at noon, anyone?",
  "constructor __proto__ toString",
  "🙂",
])("nobody gets: %s", (ticket) => {
  expect(routed(ticket)).toEqual([]);
});

test("a paragraph with two questions stays in both tasks when another paragraph follows", () => {
  const ticket =
    "They were charged twice after upgrading and their order export is empty.\n\nTheir webhooks are not arriving.";
  const [billing, tech] = planByRules(ticket, team).tasks;

  expect(billing?.prompt).not.toContain("webhooks");
  expect(tech?.prompt).toMatch(/export is empty[\s\S]+webhooks/);
});
