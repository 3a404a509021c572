import { expect, test } from "vitest";
import { passageFact } from "../../src/agents/retrieval.ts";
import { passageEvidence, readArticleFor } from "../../src/agents/roles/article-evidence.ts";
import { policiesOf } from "../../src/knowledge/policies.ts";
import { callTool } from "../../src/tools/toolbox.ts";
import { sampleDeskWith } from "../support/desk.ts";

const now = new Date("2026-06-15T12:00:00Z");
const invoice = (id: string, date: string, amount = 49) => ({
  id,
  date,
  amount,
  description: "Starter",
  currency: "usd",
  status: "paid",
});
const invoices = [
  invoice("INV-1", "2025-06-01", 499),
  ...[1, 2, 3, 4, 5, 6].map((month) => invoice(`INV-2${month}`, `2026-0${month}-01`)),
];
const subscription = { id: "sub_1", plan: "Starter", status: "active", amount: 49, currency: "usd", interval: "month" };
const steps = Array.from(
  { length: 8 },
  (_, n) => `## Step ${n + 1}\n\n${`Turn the dial to ${n + 1} and wait. `.repeat(30)}`,
);
const files = {
  "backline.yaml": "connectors: { billing: { file: accounts.json }, logs: { file: logs.jsonl } }",
  "accounts.json": JSON.stringify([
    {
      id: "cus_1",
      name: "Acme",
      emails: [],
      invoices,
      subscriptions: [{ ...subscription, started: "2025-06-01", renews: "2026-07-01" }],
    },
  ]),
  "logs.jsonl": JSON.stringify({
    time: "2026-06-05T09:00:00Z",
    customer: "cus_1",
    level: "error",
    service: "api",
    message: "Key revoked",
  }),
  "kb/tech/dial.md": `# Calibrating the dial\n\n${steps.join("\n\n")}`,
};

async function call(name: string, input: object) {
  const { connectors } = (await sampleDeskWith(files)).team;
  const context = {
    connectors,
    customerId: "cus_1",
    task: "",
    now,
    maxCredit: {},
    policies: policiesOf([]),
  } as Parameters<typeof callTool>[2];
  const result = await callTool({ name, input }, [name], context);
  return result.status === "found" ? result.evidence.map(({ fact }) => fact.value).join("\n") : JSON.stringify(result);
}

test.for([{ from: "2025-06-01", to: "2025-06" }, { amount: 499 }, { number: "inv-1" }])(
  "a year-old invoice is found by %j",
  async (filter) => {
    expect(await call("get_invoices", {})).not.toContain("INV-1 ");
    expect(await call("get_invoices", filter)).toMatch(/^INV-1 of 1 Jun 2025.+\nThe account has 7 invoices/);
  },
);

test("a log line from ten days ago is found by a window, within the caps", async () => {
  expect(await call("read_logs", { containing: "" })).not.toContain("Key revoked");
  expect(await call("read_logs", { containing: "", from: "2026-06-05", to: "2026-06-05" })).toContain("Key revoked");
  expect(await call("read_logs", { containing: "", from: "2025-06-05" })).toContain("logs reach back 90 days");
  expect(await call("read_logs", { containing: "", from: "2026-04-01", to: "2026-06-05" })).toContain("up to 31 days");
});

test("proration and percentages show their working", async () => {
  expect(await call("prorate", { subscription: "sub_1", from: "2026-06-16" })).toContain("$49.00 × 15 / 30 = $24.50");
  expect(await call("prorate", { subscription: "sub_1", from: "2026-05-16" })).toContain("current period");
  expect(await call("percentage", { invoice: "INV-1", percent: 10 })).toBe("10% of INV-1 ($499.00) = $49.90.");
});

test("a short article arrives whole, and a passage of a long one says that read_article has the rest", async () => {
  const { library, specialists } = (await sampleDeskWith(files)).team;
  const [billing = expect.unreachable(), tech = expect.unreachable()] = specialists;
  const found = (query: string) =>
    passageEvidence(passageFact(library.words.search(query)[0] ?? expect.unreachable()), library, "claude");

  expect(found("order export is empty").isWhole).toBe(true);
  expect(found("calibrating the dial").isWhole).toBe(false);
  expect(readArticleFor(tech, library, "dial", 1)?.fact.value).toMatch(/Step 1.+Step 8/s);
  expect(readArticleFor(billing, library, "dial", 1)).toBeUndefined();
});
