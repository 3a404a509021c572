import { describe, expect, test } from "vitest";
import { MAX_TICKET_CHARACTERS } from "../../src/ticket/budget/index.ts";
import { accountChoice, customerOf } from "../../src/ticket/intake/index.ts";
import { findCustomer } from "../../src/tools/find-customer.ts";
import { evidenceFrom, onStripe, open, paid } from "../connectors/open.ts";
import { scratchFolder } from "../support/scratch.ts";
import type { AccountFile } from "../support/stripe/objects.ts";

const shop = (id: string, name: string, email: string, more = {}) => ({ id, name, emails: [email], ...more });
const ACCOUNTS: AccountFile[] = [
  shop("cus_acme", "Acme Outfitters, Inc.", "pay@acme.example"),
  shop("cus_au", "Down Under", "pay@acme.example.au"),
  shop("cus_summit", "Summit", "pay@peak.example"),
  shop("cus_blue", "Blue Sky", "bluesky@gmail.com"),
  shop("cus_staff", "Deskly", "robin@desk.example"),
  shop("cus_oneil", "O'Neil & Daughters", "o'neil@apos.example"),
  shop("cus_neil", "Neil", "neil@apos.example"),
  shop("cus_twinA", "Twin Pines", "pay@twin.example", { invoices: [paid("INV-3001", { amount: 149 })] }),
  shop("cus_twinB", "Twin Pines", "pay@twin.example", { invoices: [paid("INV-3002", { amount: 149 })] }),
];

async function onFile(accounts: AccountFile[]) {
  const dir = await scratchFolder({ "accounts.json": JSON.stringify(accounts) });
  const { billing = expect.unreachable() } = await open({ billing: { file: "accounts.json" } }, {}, dir);
  return { billing };
}

const email = (headers: string, body = "We were charged twice.") => `Help\n${headers}\n\n${body}`;
const TO = "To: support@desk.example";
const forward = (from: string) =>
  `Fwd: Help\nFrom: robin@desk.example\nSee this\n\n---------- Forwarded message ---------\nFrom: <${from}>\nTo: <robin@desk.example>\n\nHelp.`;

describe.for([
  ["a file", onFile],
  ["Stripe", onStripe],
] as const)("with billing from %s", ([, connect]) => {
  const find = async (text: string | string[], ownDomains: string[] = []) =>
    findCustomer(text, (await connect(ACCOUNTS)).billing, ownDomains);

  test.for([
    email(`From: robin@desk.example\nReply-To: pay@acme.example\n${TO}`),
    email(`From: lee@gmail.com\n${TO}\nCc: pay@acme.example, robin@desk.example`),
    email(`From: pay@acme.example\n${TO}\nCc: pay@peak.example`),
    email("From: lee@acme.example\nTo: pay@acme.example\nCc: billing@desk.example"),
    email("From: pay@acme.example", "Why?\n\nOn 1 May 2026, Kim <pay@peak.example> wrote:\n> Hello"),
    forward("pay@acme.example"),
    `Fwd: Receipt\nFrom: pay@acme.example\n${TO}\n\nBegin forwarded message:\nFrom: <robin@desk.example>\n\nYour receipt`,
    "Requester: _pay@acme.example_",
    "Blue Sky told pay@acme.example about us",
  ])("an address settles it in %j", async (text) => {
    expect(await find(text)).toEqual({ status: "found", customer: { id: "cus_acme", name: "Acme Outfitters, Inc." } });
  });

  test("an address with an apostrophe is not someone else's", async () => {
    expect(await find("o'neil@apos.example needs a copy")).toMatchObject({ customer: { id: "cus_oneil" } });
  });

  test.for([
    ["lee@acme.example was charged twice", "cus_acme", "domain"],
    [forward("lee@acme.example"), "cus_acme", "domain"],
    ["acme outfitters was charged twice", "cus_acme", "name"],
    ["Acme's export is empty", "cus_acme", "name"],
    ["Blue Sky was charged twice", "cus_blue", "name"],
    ["Summit Ltd was charged twice", "cus_summit", "name"],
    ["Company: Summit\nCharged twice", "cus_summit", "name"],
    [email("From: lee@gmail.com", "Why?\n\nThanks,\nLee Park\nAcme Outfitters"), "cus_acme", "name"],
    ['lee@apos.example of "O’Neil & Daughters" \\ asks', "cus_oneil", "domain"],
  ] as const)("%j is a guess at %s by its %s", async ([text, id, guessedFrom]) => {
    expect(await find(text)).toMatchObject({ status: "found", customer: { id }, guessedFrom });
  });

  test.for([
    "lee@gmail.com was charged twice",
    "Summit tickets are missing from the export. Is the Summit plan dearer?",
    "The logo shows a blue sky",
    "Acme Rockets was charged twice",
    forward("lee@nowhere.example"),
    email(`From: lee@desk.example\n${TO}`, "Deskly is down."),
  ])("%j matches nobody", async (text) => {
    expect((await find(text)).status).toMatch(/^un(known|named)$/);
  });

  test("the desk's own domains match nobody, by address, domain or name", async () => {
    expect(await find("robin@desk.example of Deskly asks", ["desk.example"])).toEqual({ status: "unnamed" });
  });

  test("a reply's address counts, however much history the post ends in", async () => {
    const post = email("From: lee@acme.example", "Why?\n\nOn 1 May 2026, Kim <pay@acme.example> wrote:\nHello");

    expect(await find([post, "It is pay@peak.example"])).toMatchObject({ customer: { id: "cus_summit" } });
  });

  test("two accounts with one address are told apart, and an invoice picks one", async () => {
    const match = await find("pay@twin.example was charged twice");

    expect(match.status === "several" && match.candidates.map(accountChoice)).toEqual([
      expect.stringMatching(/^Twin Pines \(cus_twinA\): paid \$149\.00 on .+ \(INV-3001\)/),
      expect.stringMatching(/^Twin Pines \(cus_twinB\): paid \$149\.00 on .+ \(INV-3002\)/),
    ]);
    expect(await find("pay@twin.example, INV-3002")).toMatchObject({ customer: { id: "cus_twinB" } });
  });

  test("a charge on each of two accounts with one address is a fact, and allows no refund of the other's", async () => {
    const evidence = await evidenceFrom("get_invoices", await connect(ACCOUNTS), { customerId: "cus_twinA" });

    expect(evidence[0]?.fact.value).toMatch(/INV-3001 \(\$149\.00.+INV-3002 \(\$149\.00.+cus_twinB/);
    expect(evidence.filter(({ absence, suggests }) => absence || suggests)).toEqual([]);
    expect(evidence.flatMap(({ allows = [] }) => allows.map(({ target }) => target))).toEqual(["INV-3001", "INV-3001"]);
  });
});

test("a ticket's customer is an id and a name, or null", async () => {
  const { billing } = await onFile(ACCOUNTS);
  const of = async (text: string) => customerOf({ customer: await findCustomer(text, billing) });

  expect([await of("Blue Sky asks"), await of("pay@twin.example")]).toEqual([
    { id: "cus_blue", name: "Blue Sky" },
    null,
  ]);
});

test("the longest ticket costs Stripe a handful of searches", async () => {
  const { stripe, billing } = await onStripe(ACCOUNTS);
  const words = Array.from({ length: MAX_TICKET_CHARACTERS / 10 }, (_, index) => `Zq${index.toString(26)} Co `);

  await findCustomer(words.join("").replace(/\d/g, "x"), billing);

  expect(stripe.calls.length).toBeLessThan(10);
});
