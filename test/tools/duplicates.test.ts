import { expect, test } from "vitest";
import { type Invoice, money, type Subscription } from "../../src/ticket/actions/index.ts";
import { findDoubles } from "../../src/tools/billing/duplicates.ts";

const day = (n: number) => new Date(Date.UTC(2026, 0, n));
const usd = (amount: number) => money(amount, "usd");

function plan(id: string, price: number, started: number, status: Subscription["status"] = "active"): Subscription {
  return { id, plan: id, status, price: usd(price), interval: "month", started: day(started) };
}

function paid(subscription: string, total: number, on: number, changes: Partial<Invoice> = {}): Invoice {
  const usual = { description: subscription, refunded: usd(0), status: "paid" } as const;
  return { id: `${subscription}-${on}`, subscription, total: usd(total), date: day(on), ...usual, ...changes };
}

const findDuplicates = (invoices: Invoice[], plans: Subscription[], families = [["old", "new"]]) =>
  findDoubles(invoices, plans, families).filter((double) => double.kind === "duplicate");

const upgrade = [plan("old", 49, 1), plan("new", 149, 40)];

test("after an upgrade, the smaller charge is the duplicate and the old subscription is left over", () => {
  expect(findDuplicates([paid("old", 49, 11), paid("new", 149, 40), paid("old", 49, 41)], upgrade)).toMatchObject([
    { extra: { id: "old-41" }, kept: { id: "new-40" }, leftover: { id: "old" } },
  ]);
});

test("an old plan that goes on billing mid-cycle is a duplicate each month", () => {
  const invoices = [paid("new", 149, 40), paid("old", 49, 52), paid("new", 149, 70), paid("old", 49, 82)];

  expect(findDuplicates(invoices, upgrade).map(({ extra, kept }) => [extra.id, kept.id])).toEqual([
    ["old-82", "new-70"],
    ["old-52", "new-40"],
  ]);
});

test("one subscription billed twice in a day leaves nothing to cancel", () => {
  const [duplicate, ...others] = findDuplicates([paid("old", 49, 11), paid("old", 49, 12)], upgrade);

  expect([duplicate?.extra.id, duplicate?.leftover, others]).toEqual(["old-12", undefined, []]);
});

test.for([
  { name: "already refunded", invoices: [paid("new", 149, 40), paid("old", 49, 41, { refunded: usd(49) })] },
  { name: "never paid", invoices: [paid("new", 149, 40), paid("old", 49, 41, { status: "open" })] },
  { name: "from weeks before the upgrade", invoices: [paid("new", 149, 40), paid("old", 49, 20)] },
  { name: "from a plan that was ended", plans: [plan("old", 49, 1, "canceled"), plan("new", 149, 40)] },
  { name: "a cheap add-on bought later", plans: [plan("old", 49, 1), plan("new", 9, 40)] },
])("a charge is no duplicate when it is $name", ({ invoices, plans }) => {
  expect(findDuplicates(invoices ?? [paid("new", 149, 40), paid("old", 49, 41)], plans ?? upgrade)).toEqual([]);
});

test.for([
  { evidence: "a declared family", families: [["Old", "New"]], kind: "duplicate" },
  { evidence: "a shared product", products: ["prod_1"], kind: "duplicate" },
  { evidence: "one plan outside the other's family", families: [["old", "bigger"]], kind: "different" },
  { evidence: "nothing", kind: "overlap" },
])("with $evidence to go by, two plans that were both paid for are: $kind", ({ families = [], products, kind }) => {
  const plans = upgrade.map((one) => ({ ...one, products }));

  expect(findDoubles([paid("new", 149, 40), paid("old", 49, 41)], plans, families)).toMatchObject([{ kind }]);
});
