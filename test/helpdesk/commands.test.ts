import { describe, expect, test } from "vitest";
import { loadDesk } from "../../src/desk/desk.ts";
import { jsonFrom, run } from "../cli/in-process.ts";
import { HELPDESKS, KIMS_TICKET, startZendesk } from "../support/helpdesk/helpdesks.ts";
import { scratchFolder } from "../support/scratch.ts";

const BY_WORDS = "search: { meaning: false }\n";
const QUESTION = "How do I download my invoices as PDF?";
const ANSWER =
  "To download your invoices as PDF, open Settings, choose Billing, and press Download beside the invoice.";
const ARTICLES = [
  { id: 11, title: "Download your invoices as PDF", html: `<p>${ANSWER}</p>` },
  {
    id: 12,
    title: "Reset a password",
    html: "<p>Press the link on the login page, and we will send you an email.</p>",
  },
  { id: 13, title: "Goodwill vouchers", html: "<p>Offer one only after an outage.</p>", isRestricted: true },
];

test("a desk with only synced articles answers from them, and is tried on its solved tickets", async () => {
  const desk = await startZendesk();
  desk.articles.push(...ARTICLES);
  // The folder only tells commands that there is a database, which is the worker's.
  const dir = await scratchFolder({ "backline.yaml": desk.setting + BY_WORDS, ".backline/db/.keep": "" });
  const json = (...args: string[]) => jsonFrom(dir, args, desk.variables);

  expect(await json("kb", "sync")).toEqual([
    { articles: 3, internal: 1, added: 3, changed: 0, removed: 0, problems: [] },
  ]);
  expect(await json("kb", "list")).toMatchObject([{ id: "11", synced: true }, {}, { internal: true }]);
  expect(await json("kb", "search", "password")).toMatchObject([{ id: "12" }, { id: "12" }]);
  const [asked] = await json("ask", QUESTION);
  expect(asked).toMatchObject({ status: "answered", articles: ["11"] });

  for (const reply of [`Hi Kim,\n\n${asked.draft}\n\nThanks,\nSam`, "Zebras have emailed those to you.", undefined]) {
    const { id } = desk.createTicket({ ...KIMS_TICKET, subject: "", message: QUESTION });
    desk.agentNotes(id, "Zebras know the answer.");
    if (reply) desk.agentReplies(id, reply);
    desk.solve(id);
  }
  const [{ rows, modes }] = await json("eval", "--helpdesk", "5", "--modes", "team,single");

  const againstSent = { asIs: 1, edited: 0, unused: 1, noDraft: 0 };
  expect([rows, modes]).toMatchObject([2, [{ againstSent }, { againstSent }]]);
  expect(JSON.stringify(await json("show", "zendesk-1002"))).not.toContain("Zebras");
  expect(desk.calls.filter(({ line }) => desk.routes.note.test(line))).toEqual([]);
});

describe.for(HELPDESKS)("$system", ({ start }) => {
  test("doctor reads, gives the cautions, and writes nothing", async () => {
    const desk = await start();
    desk.fail(desk.routes.articles, { status: 403 });

    const findings = await jsonFrom(
      await scratchFolder({ "backline.yaml": desk.setting + BY_WORDS }),
      ["doctor"],
      desk.variables,
    );

    expect(findings.filter(({ check }) => check === "helpdesk").slice(0, 4)).toMatchObject([
      { status: "ok", message: "Tickets can be read, as Backline." },
      { status: "warning", message: expect.stringContaining("help centre cannot be synced") },
      { status: "note" },
      { status: "note", message: expect.stringMatching(/trigger|workflow/) },
    ]);
    expect(desk.calls.filter(({ line }) => desk.routes.note.test(line))).toEqual([]);
  });
});

test.for([
  [["kb", "sync"], "has no helpdesk"],
  [["eval"], "or --helpdesk"],
  [["eval", "--helpdesk", "1001"], "from 1 to 1000"],
] as const)("%j is refused with the cause", async ([args, cause]) => {
  expect(await run(await scratchFolder(), [...args]).ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(cause),
  });
});

test.for([
  ["{ zendesk: acme }", "https://NAME.zendesk.com"],
  ["{ zendesk: https://acme.zendesk.com.evil.example }", "https://NAME.zendesk.com"],
  ["{ intercom: europe }", "eu"],
  ["{ intercom: us, token: hunter2 }", "token"],
] as const)("helpdesk: %s is refused with the cause", async ([setting, cause]) => {
  const error = await loadDesk(await scratchFolder({ "backline.yaml": `helpdesk: ${setting}` })).catch(
    (thrown) => thrown,
  );

  expect(error.message).toContain(cause);
  expect(error.message).not.toContain("hunter2");
});
