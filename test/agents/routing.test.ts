import { describe, expect, inject, test } from "vitest";
import { searcherFor } from "../../src/agents/retrieval.ts";
import { triageByCode } from "../../src/agents/routing/by-code.ts";
import { requestOf } from "../../src/agents/routing/request.ts";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { loadDesk } from "../../src/desk/desk.ts";
import { sharedMeaning } from "../support/meaning.ts";
import { story } from "../ticket/story.ts";

async function triageOn(dir: string, byMeaning: boolean) {
  const { team } = await loadDesk(dir, {}, byMeaning && inject("hasModel") ? { startMeaning: sharedMeaning } : {});
  return async (text: string) => {
    await team.meaning?.whenIndexed(team.library);
    const ticket = story({ text }).ticket();
    const result = await triageByCode(requestOf(ticket), {
      ticket,
      team,
      searcher: await searcherFor(team),
      hasAccount: false,
    });
    const plan = "tasks" in result ? result : undefined;
    const searches = plan?.searches ?? [];
    return {
      takenFor: "what" in result ? result.what : undefined,
      threat: plan?.threat ?? false,
      tasks: plan?.tasks ?? [],
      agents: plan?.tasks.map(({ agent }) => agent) ?? [],
      sure: searches.flatMap(({ doubt, passages }) => (doubt === null ? [passages[0]?.article] : [])),
      closest: searches.flatMap(({ passages }) => passages.map(({ article }) => article)),
    };
  };
}

const [byWords, byMeaning] = await Promise.all([triageOn(PACKAGE_DIR, false), triageOn(PACKAGE_DIR, true)]);

describe.for([
  ["words", byWords],
  ["meaning", byMeaning],
] as const)("searching by %s", ([method, triage]) => {
  const check = test.skipIf(method === "meaning" && !inject("hasModel"));

  check.for([
    "Duplicate charge after an upgrade and an empty export",
    "We upgraded last week and got billed two times, plus the CSV export has no rows.",
    "Hi team! Acme is upset. They moved to a bigger plan and see two charges. Also their export came back blank. Thanks!",
  ])("both specialists get: %s", async (text) => {
    expect((await triage(text)).agents).toEqual(["billing", "tech"]);
  });

  check.for([
    ["Where can I find my invoices?", "billing"],
    ["Can you resend the invoice for March?", "billing"],
    ["owner@ember.example card got declined", "billing"],
    ["What are the API rate limits on the Growth plan?", "tech"],
    ["Corvid Maps upgraded yesterday but the API still rate limits them at 60 requests a minute.", "tech"],
    ["getting 429s", "tech"],
  ] as const)("%s goes to %s alone", async ([text, specialist]) => {
    expect((await triage(text)).agents).toEqual([specialist]);
  });

  check.for([
    "Can you sign our DPA?",
    "The customer needs a signed Data Processing Addendum for their account. Who can sign it?",
    "Can you fill in our security questionnaire?",
    "Our legal team needs you to sign a data processing addendum before we renew.",
    "How do I renew the licence key for my Cisco firewall account?",
    "constructor __proto__ toString",
    "Every API call is returning 503",
  ])("no article is taken to answer: %s", async (text) => {
    expect(await triage(text)).toMatchObject({ sure: [], takenFor: undefined, threat: false });
  });

  check("each task loses the question that is wholly the other's", async () => {
    const text =
      "They were charged twice after upgrading and their order export is empty.\n\nTheir webhooks are failing and arriving late.";
    const [billing, tech] = (await triage(text)).tasks;

    expect(billing?.prompt).not.toContain("webhooks");
    expect(tech?.prompt).toMatch(/export is empty[\s\S]+webhooks/);
  });

  check.for([
    [
      "Invoice copy\nFrom: kim@example.org\nHow do I download an invoice as a PDF?\n\n-- \nKim | Accounts\nVAT number GB 123 4567 89\nWe will never ask you to change our payment method by email.",
      "kb-103",
    ],
    [
      "RE: Your account\nFrom: lee@example.org\nDifferent question: how do I reset my password?\n\nLee\n\nFrom: Support <support@desk.example>\nSent: Monday, 21 December 2026 09:00\nTo: Lee <lee@example.org>\nSubject: RE: Your account\n\nWe were charged twice after upgrading.",
      "kb-108",
    ],
    [
      "Fwd: Billing\nFrom: robin@desk.example\nCan someone take this?\n\n---------- Forwarded message ---------\nFrom: Lee <lee@example.org>\nDate: Thu, 24 Dec 2026\nTo: <robin@desk.example>\n\nWe were charged twice after upgrading.",
      "kb-201",
    ],
  ] as const)("only the request of an email is searched (%#)", async ([text, article]) => {
    expect((await triage(text)).sure).toEqual([article]);
  });

  check.for([
    [
      "Automatic reply: Your invoice is ready\nFrom: pay@example.org\nI am out of the office until 4 January with no access to email. For invoices and payments, contact our accounts team.",
      "automatic",
    ],
    ["Ticket #48213 has been marked as solved. No further action is needed.", "solved"],
    ["Thanks, that did not help", undefined],
    ["Lunch at noon, anyone?", "chatter"],
    ["Thanks, that worked! Where can I find my invoices?", undefined],
  ] as const)("what is no request is recognised (%#)", async ([text, what]) => {
    expect((await triage(text)).takenFor).toBe(what);
  });

  check("thanks above quoted history get no answer from that history", async () => {
    const { takenFor, sure } = await triage(
      "Re: Your question\nFrom: kim@example.org\nThat worked, thank you. No need to do anything else.\n\nOn Mon, 21 Dec 2026 at 09:00, Support <support@desk.example> wrote:\n> Your order export is empty because of the date filter.",
    );

    // Words alone cannot tell this from thanks that did not help, so a person sees it.
    expect([takenFor, sure]).toEqual([method === "meaning" ? "thanks" : undefined, []]);
  });

  check("five questions are all found", async () => {
    const asked = [
      "How do I change my credit card?",
      "Can I extend my free trial?",
      "Where do I add our VAT number?",
      "Why is my order export empty?",
      "Why does the webhook signature not match?",
    ];

    expect((await triage(asked.join("\n\n"))).sure).toEqual(["kb-204", "kb-211", "kb-205", "kb-101", "kb-104"]);
  });

  check("a threat is told from trouble with a bank", async () => {
    expect((await triage("I cancelled in November and you charged me AGAIN. Fix it or I go to my bank")).threat).toBe(
      true,
    );
    expect((await triage("Our export is empty again. You will be hearing from our lawyers.")).threat).toBe(true);
    expect((await triage("My bank declined the card, what do I do?")).threat).toBe(false);
  });
});

describe.skipIf(!inject("hasModel"))("in a customer's own words", () => {
  test.for([
    [
      "owner@ember.example says their payment didn't go through and they're worried the account will be cancelled",
      ["kb-203"],
    ],
    ["A customer's card was stolen and they want to put a new one on the account", ["kb-204"]],
    ["billing@harbor.example says our webhooks aren't reaching their server any more", ["kb-104"]],
    ["They get 429 errors, and wants a refund", ["kb-105", "kb-202"]],
    ["パスワードを忘れてしまいました。どうすればいいですか？", ["kb-108"]],
  ] as const)("%s is answered from %s alone", async ([text, sure]) => {
    expect(await byMeaning(text)).toMatchObject({ sure, threat: false });
  });

  test.for([
    ["billing@harbor.example wants to go back to the Starter plan next month", "kb-206"],
    ["accounts@birchwood.example says the order dates in their export are one day off", "kb-111"],
    ["Every API call is returning 503", "kb-115"],
  ] as const)("%s is answered from no other article, and %s is offered", async ([text, article]) => {
    const { sure, closest } = await byMeaning(text);

    expect(sure.filter((id) => id !== article)).toEqual([]);
    expect(closest).toContain(article);
  });
});
