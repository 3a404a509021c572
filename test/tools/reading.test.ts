import EmailForwardParser from "email-forward-parser";
import EmailReplyParser from "email-reply-parser";
import { expect, onTestFinished, test, vi } from "vitest";
import { emailsIn } from "../../src/common/emails.ts";
import { messageText } from "../../src/slack/message-text.ts";
import { MAX_TICKET_CHARACTERS } from "../../src/ticket/budget/index.ts";
import { readMessage } from "../../src/tools/reading/message.ts";

const ASK = "How do I reset my password?";
const OLD = "We were charged twice.";
const FOOTER = "This email is confidential. We will never ask you to change our payment method by email.";
const email = (body: string, subject = "Help", from = "kim@shop.example") =>
  `${subject}\nFrom: ${from}\nTo: support@desk.example\n\n${body}`;

test.for([
  `${ASK}\n\n-- \nKim Lee | Accounts\n${FOOTER}`,
  `Dear Sir or Madam,\n\n${ASK}\n\nYours faithfully,\n\nKim Lee\nFinance, Shop Ltd\n+44 20 7946 0321\n\n${FOOTER}`,
  `${ASK}\n\nThanks!\nKim\n\nKim Lee (she/her)\nPlease consider the environment before printing`,
  `${ASK}\n\nMit freundlichen Grüßen / Best regards\nKim Lee\nFinance, Shop GmbH\n\n${FOOTER}`,
  `Hi,\r\n\r\n${ASK}\r\n\r\nSent from my iPhone`,
  `${ASK}\n\nViele Grüße\nHenrik\n\nAm 09.11.2026 um 14:22 schrieb Desk <help@desk.example>:\n\n> ${OLD}`,
  `${ASK}\n\nLee\n\nFrom: Dana <dana@desk.example>\nSent: Monday, 21 December 2026 09:00\nSubject: Hello\n\n${OLD}`,
  `${ASK}\n\nDe : Dana <dana@desk.example>\nEnvoyé : lundi 21 décembre 2026\nÀ : Kim\nObjet : Facture\n\n${OLD}`,
  `${ASK}\n\n-----Original Message-----\nFrom: Dana\nSent: Monday\nTo: Kim\n\n${OLD}`,
  `${ASK}\n\nOn Mon, 21 Dec 2026 at 09:00, Dana <\ndana@desk.example> wrote:\n\n> ${OLD}\n\n-- \nKim Lee\n${FOOTER}`,
  `${ASK}\n\n2026年12月21日(月) 9:00 Dana <dana@desk.example>:\n> ${OLD}`,
  `On Mon, 21 Dec 2026, Dana <dana@desk.example> wrote:\n> ${OLD}\n\n${ASK}\n\nThanks,\nKim`,
])("only the question is left of %j", (body) => {
  expect(readMessage(email(body)).request).toBe(ASK);
  expect(readMessage(email(body, "RE: AW: Help"))).toMatchObject({ subject: "Help", isReply: true, request: ASK });
});

test.for([
  [`It works now.\n\nThanks,\n${ASK}`, ASK],
  [`It works now.\n\nRegards,\nKim Lee\nShop Ltd\n+44 20 7946 0321\n\n${ASK}\n\n${FOOTER}`, ASK],
  [`It works now.\n\n-- \nKim Lee\nShop Ltd\n\nP.S. ${OLD}`, OLD],
  [`It works now.\n\nThanks,\nKim\n\n${OLD}`, OLD],
  [`It works now.\n\nThanks,\nKim\n\nalso we were charged twice`, "charged twice"],
  ["It fails.\n\nCheers,\nKim Lee\nShop Ltd\n\n2026-12-21 09:00:01 job failed", "job failed"],
  [`On 21 Dec 2026, Dana <dana@desk.example> wrote:\n> Which plan?\nGrowth\n> Since when?\nMay`, "Growth\n\nMay"],
  ["It fails.\n----\nexport failed with no rows\n----\nPlease look.", "no rows"],
  ["The range is\nFrom: 1 May\nTo: 3 May\nand it is empty.", "it is empty"],
  ["It fails.\n\nSteps\nOpen Settings\nClick Export\n\nThe file is empty.", "The file is empty"],
  ["Charged twice,\nplease help", "Charged twice"],
  [`${OLD}\nPlease refund\nKim`, "Please refund"],
  ["Hello.\nSent from our shop, the orders never arrive.", "never arrive"],
  ["I get this:\n> Export failed\nWhy?", "Export failed"],
] as const)("nothing that was asked is lost from %j", ([body, words]) => {
  expect(readMessage(email(body)).request).toContain(words);
  expect(readMessage(email(body, "Re: Help")).request).toContain(words);
});

test.for([
  `Kim says:\n> ${OLD}`,
  `> ${OLD}\nCan someone look?`,
  `Kim wrote "${OLD}"`,
  `Kim is upset\n\nOn 21 Dec 2026 at 09:00, Kim <kim@shop.example> wrote:\n> ${OLD}`,
  `Ticket #12\nRequester: kim@shop.example\nPriority: High\n${OLD}`,
])("an agent's ticket keeps the customer's words in %j", (text) => {
  expect(readMessage(text).request).toContain(OLD);
});

test.for([
  `---------- Forwarded message ---------\nFrom: Lee <lee@shop.example>\nDate: Thu, 24 Dec 2026\n\n${OLD}\n\nThanks,\nLee`,
  `Begin forwarded message:\n\n> From: Lee <lee@shop.example>\n> Subject: Billing\n>\n> ${OLD}`,
  `${"_".repeat(32)}\nVon: Lee <lee@shop.example>\nGesendet: Montag\nAn: Robin\nBetreff: Billing\n\n${OLD}`,
])("the forwarded message is the request in %j", (forward) => {
  const message = readMessage(email(`Can someone take this?\n\n${forward}`, "Fwd: Billing", "robin@desk.example"));

  expect(message).toMatchObject({ subject: "Billing", isReply: false, request: OLD });
  expect(message.addresses).toMatchObject({ from: ["lee@shop.example"], forwardedBy: ["robin@desk.example"] });
  expect(message.context).toContain("Can someone take this?");
});

test("a customer who forwards the desk's own email is still the one asking", () => {
  const receipt = "---------- Forwarded message ---------\nFrom: <billing@desk.example>\n\nYour receipt";

  expect(readMessage(email(`${OLD}\n\n${receipt}`, "Fwd: Receipt"))).toMatchObject({
    request: OLD,
    addresses: { from: ["kim@shop.example"] },
  });
});

test("an email with no body asks its subject", () => {
  expect(readMessage(email("Sent from my iPhone", ASK)).request).toBe(ASK);
});

const file = { filetype: "email", subject: "Help", from: [{ address: "form@desk.example" }], plain_text: ASK };
const posted = (more: object, text = "") => readMessage(messageText({ text, files: [{ ...file, ...more }] }, "UBOT"));

test("an email's headers reach the reader from Slack, under a comment too", () => {
  const headers = { cc: [{ address: "Pay@Shop.example" }], headers: { reply_to: "Kim <kim@shop.example>" } };
  const addresses = { replyTo: ["kim@shop.example"], cc: ["pay@shop.example"] };

  expect(posted(headers)).toMatchObject({ subject: "Help", request: ASK, addresses });
  expect(posted(headers, "Urgent")).toMatchObject({ subject: "Help", request: `Urgent\n\n${ASK}`, addresses });
});

test("a machine's email is known by its headers, and a contact form is not one", () => {
  expect(posted({ headers: { auto_submitted: "auto-replied" } }).automatic).toBe(true);
  expect(posted({ from: [{ address: "MAILER-DAEMON@mx.example" }] }).automatic).toBe(true);
  expect(posted({ headers: { precedence: "list", auto_submitted: "no" } }).automatic).toBe(false);
  expect(posted({ headers: { auto_submitted: "auto-generated", reply_to: "kim@shop.example" } }).automatic).toBe(false);
});

test("a forwarded Slack message is credited to its author", () => {
  const text = messageText({ attachments: [{ is_msg_unfurl: true, author_name: "Dana Example", text: OLD }] }, "UBOT");

  expect(readMessage(text)).toMatchObject({ request: OLD, context: "[Forwarded from Dana Example]" });
});

test.for([
  ["o'neil@a.example needs it", "o'neil@a.example"],
  ["O’Neil@a.example", "o'neil@a.example"],
  ["'neil@a.example'", "neil@a.example"],
  ["_pay@a.example_", "pay@a.example"],
  ["*_pay@a.example was charged_*", "pay@a.example"],
  ["_pay@a.example", "_pay@a.example"],
  ["josé.r&d@büro.example.", "josé.r&d@büro.example"],
  ["メールはpay@a.exampleです", "pay@a.example"],
] as const)("the whole address is read from %s", ([text, address]) => {
  expect(emailsIn(text)).toEqual([address]);
});

test.for([
  "a",
  " ",
  "\n",
  "a'",
  "a.",
  "> a\n",
  "To: a\n",
  "Note this:\n",
  "From: a@b.example\n",
  "[Forwarded email]\na\n",
  `On 1 ${"on at , ".repeat(10)}<a> <a>:\n`,
  "---------- Forwarded message ---------\n",
])("the longest ticket made of %j reaches the mail libraries only in short pieces", (piece) => {
  const readers = [vi.spyOn(EmailReplyParser.prototype, "read"), vi.spyOn(EmailForwardParser.prototype, "read")];
  onTestFinished(() => void vi.restoreAllMocks());
  const text = email(`Hi.\n\nRegards,\nKim\n${piece.repeat(MAX_TICKET_CHARACTERS / piece.length)}.`);

  expect(readMessage(text)).toMatchObject({ subject: "Help" });

  // Their patterns take minutes on a long text. A line of 200 characters, with a few words around it, is safe.
  const lengths = readers.flatMap(({ mock }) => mock.calls.map((texts) => texts.join("").length));
  expect(lengths.filter((length) => length > 250)).toEqual([]);
});
