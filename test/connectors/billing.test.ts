import { describe, expect, test } from "vitest";
import { findCustomer } from "../../src/tools/find-customer.ts";
import { scratchFolder } from "../support/scratch.ts";
import { type AccountFile, SAMPLE_ACCOUNTS } from "../support/stripe/objects.ts";
import { account, evidenceFrom, onStripe, open, paid } from "./open.ts";

async function onFile(accounts: AccountFile[], settings: object = {}) {
  const dir = await scratchFolder({ "accounts.json": JSON.stringify(accounts) });
  const { billing = expect.unreachable() } = await open({ billing: { file: "accounts.json" }, ...settings }, {}, dir);
  return { billing };
}

const weekly = (count: number) =>
  Array.from({ length: count }, (_, index) => paid(`INV-${1000 + index}`, { date: `${7 * index + 1} days ago` }));

describe.for([
  ["a file", onFile],
  ["Stripe", onStripe],
] as const)("billing from %s", ([, connect]) => {
  test.for(["Billing@Acme.example", "cus_acme", "INV-10426", "inv-10426 from billing@acme.example"])(
    "%s names the customer",
    async (clue) => {
      const { billing } = await connect(SAMPLE_ACCOUNTS);

      expect(await findCustomer(`About ${clue}.`, billing)).toEqual({
        status: "found",
        customer: { id: "cus_acme", name: "Acme Outfitters" },
      });
    },
  );

  test.for(["billing@acme.example.au", "cus_nobody", "INV-1042", "in_1Missing"])("%s names nobody", async (clue) => {
    expect(await findCustomer(clue, (await connect(SAMPLE_ACCOUNTS)).billing)).toEqual({ status: "unknown" });
  });

  test("the end of an account's address is not that address", async () => {
    const { billing } = await connect(SAMPLE_ACCOUNTS);

    expect(await findCustomer("ling@acme.example", billing)).toMatchObject({ guessedFrom: "domain" });
  });

  test("an email on two accounts picks neither, whatever its capitals", async () => {
    const { billing } = await connect([...account({}), { id: "cus_2", name: "Two", emails: ["One@One.example"] }]);

    expect(await findCustomer("one@one.example", billing)).toMatchObject({ status: "several", candidates: [{}, {}] });
  });

  test("every sample account gives the facts and remedies that the sample itself does", async () => {
    const { billing } = await connect(SAMPLE_ACCOUNTS);
    const sample = await open({ billing: "sample" });

    for (const { id: customerId } of SAMPLE_ACCOUNTS) {
      for (const tool of ["get_invoices", "get_subscription"]) {
        const shown = async (connectors: typeof sample) =>
          (await evidenceFrom(tool, connectors, { customerId })).map(({ fact, allows }) => [
            fact.key,
            fact.value,
            allows,
          ]);
        expect(await shown({ billing })).toEqual(await shown(sample));
      }
    }
  });

  test.for([
    ["jpy", 4900, "¥4,900"],
    ["isk", 4900, "ISK\u00a04,900"],
    ["huf", 4900.5, "HUF\u00a04,900.50"],
    ["kwd", 4.95, "KWD\u00a04.950"],
  ] as const)("an amount in %s keeps its size", async ([currency, amount, written]) => {
    const { billing } = await connect(account({ invoices: [paid("INV-100", { currency, amount })] }));

    expect((await evidenceFrom("get_invoices", { billing }))[1]?.fact.value).toContain(`for ${written} (`);
  });

  test("a long history is read whole, newest first", async () => {
    const invoices = weekly(150);
    const { billing } = await connect(account({ invoices: invoices.toReversed() }));

    const { records, cutOff } = await billing.invoices("cus_1");

    expect([records.map(({ id }) => id), cutOff]).toEqual([invoices.map(({ id }) => id), false]);
  });

  test("past the cap, what was left out is said and not taken for nothing", async () => {
    const { billing } = await connect(account({ invoices: weekly(30) }), { maxRecords: 20 });

    const evidence = await evidenceFrom("get_invoices", { billing });

    expect(evidence[0]?.fact.value).toContain("No duplicate charge in the account's latest 20 invoices");
    expect(evidence.at(-1)?.gap).toBe("Only the account's latest 20 invoices could be checked.");
  });

  test("a sound connector passes its check", async () => {
    await (await connect(SAMPLE_ACCOUNTS)).billing.check();
  });
});
