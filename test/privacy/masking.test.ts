import fc from "fast-check";
import { expect, test } from "vitest";
import { taskFor } from "../../src/ticket/plans/index.ts";
import { masked, storable } from "../../src/ticket/privacy/index.ts";
import { approvingAnything, declined, fact, planned, reported, story } from "../ticket/story.ts";

const visa = (gap: string) => Array(4).fill("4242").join(gap);
const filler = (length: number) => "aB3x".repeat(length).slice(0, length);
const KEY = ["sk", "live", filler(24)].join("_");
const pem = (edge: string) => `-----${edge} RSA ${"PRIVATE"} KEY-----`;

test.for(["", " ", "-", " - ", ".", "\u00a0", "–", "\n"])("a card spaced with %j is masked", (gap) => {
  expect(masked(`Paid in 2026 ${visa(gap)} 12/28.`)).toBe("Paid in 2026 [card ending 4242] 12/28.");
});

test.for([
  [["3782", "822463", "10005"].join(" "), "[card ending 0005]"],
  [`${"5555".repeat(3)}4444, cvv 123`, "[card ending 4444], cvv [secret]"],
  [`for the order: ${visa(" ")}`, "for the order: [card ending 4242]"],
  [`${visa("")} ${visa("")}`, "[card ending 4242] [card ending 4242]"],
  [`Use ${KEY}.`, "Use [secret]."],
  [["sk", "ant", "api03", filler(40)].join("-"), "[secret]"],
  [["xoxb", "1234", filler(24)].join("-"), "[secret]"],
  [["ghp", filler(36)].join("_"), "[secret]"],
  [`AKIA${"Q7".repeat(8)}`, "[secret]"],
  [[`eyJ${filler(12)}`, filler(20), filler(20)].join("."), "[secret]"],
  [`${pem("BEGIN")}\n${filler(64)}\nab==\n${pem("END")} fails`, "[secret] fails"],
  [`${pem("BEGIN")}\n${filler(64)}\nIt fails`, "[secret]\nIt fails"],
  [`Authorization: Basic ${filler(12)}`, "Authorization: Basic [secret]"],
  [`postgres://app:${filler(9)}@db.example/x`, "postgres://app:[secret]@db.example/x"],
  [`Their password is ${filler(8)}, they say`, "Their password is [secret], they say"],
  ["Password: tulips\nThanks", "Password: [secret]\nThanks"],
  [`{"api_key": "${filler(8)}"}`, '{"api_key": [secret]}'],
  [`DB_PASSWORD=${filler(4)}`, "DB_PASSWORD=[secret]"],
])("a secret is masked, once and for all (%#)", ([text = "", safe = ""]) => {
  expect(masked(text)).toBe(safe);
  expect(masked(safe)).toBe(safe);
});

test.for([
  `Order ${visa("")}, invoice no. ${visa("-")}, INV-${visa("")} and ch_${visa("")}`,
  `Orders 1001 ${visa(" ")}`,
  `${visa("").slice(0, -1)}3 fails the check, ${visa("")}42424242 is too long, and 0.${visa("")} is a fraction`,
  "403-1234567-1234567 at 1766692439000, from +44 20 7946 0958 on 2026-12-25",
  "The password is wrong. Invalid token: expired. Their API key was revoked.",
  "Cannot reset password: billing@acme.example",
  "https://app.example:8443/a?to=bob@acme.example",
])("%s is left alone", (text) => expect(masked(text)).toBe(text));

const ORDER = "4539148803436467";

test.for([
  "Call me on +4930123456786 about my card.",
  "My card fails. Call +62823456789007.",
  "The barcode is EAN 4006381333932. Bestellnummer 4123456789012349.",
  "It scans as 4006381333932",
  "The card reader 4006381333023 is broken",
  "IMEI 356938035643809",
  `My card was charged twice for order ${ORDER}`,
  ...["Rechnungs-Nr.:", "Numéro de commande :", "pedido nº", "Ordernummer", "注文番号：", "Номер заказа"].map(
    (label) => `${label} ${ORDER}`,
  ),
])("%s passes Luhn's check, and is no card", (text) => expect(masked(text)).toBe(text));

test.for([
  ["Kartennummer #", visa("")],
  ["カード番号は#です", "４２４２".repeat(4)],
  ["#", "٤٢٤٢".repeat(4)],
  ["visa#exp", visa("")],
  ["+#", visa("")],
  ["+#", "378282246310005"],
  ["#", "30569309025904"],
  ["#", "6205500000000000004"],
  ["#", "8171999927660000"],
  ["Visa #", "4222222222222"],
  ["# 12/28", "4222222222222"],
  ["#", visa("/")],
  ["#", visa("\u200b")],
  ["#", "42424242 42424242"],
  ["#", "3782 8224 6310 005"],
  ["#", Array(8).fill("42").join(" ")],
  ["Use this card for the order: #", visa("")],
  ["For reference: #", visa("")],
  ["Bestellnummer #", visa(" ")],
  ["Bestellnummer #, 12/28", visa("")],
  ["Order # cvv [secret]", visa("")],
])("%s holds the card %s", ([around = "", card = ""]) => {
  const safe = masked(around.replace("#", card));

  expect(safe.replace(/\[card ending \d{4}\]/, "#")).toBe(around);
  expect(masked(safe)).toBe(safe);
});

test("text without digits, labels or keys is never changed", () => {
  fc.assert(fc.property(fc.stringMatching(/^[a-dA-D .,:@\n=-]*$/), (text) => masked(text) === text));
});

// At this size, a pattern that went back over its input would not finish.
test.for(["4", "4 ", "4242 ", "eyJ", "eyJaaaaaaaa.", "sk-", "://a:", "token:'", "token=a", " ", `${pem("BEGIN")} `])(
  "two megabytes of %j are masked",
  (piece) => expect(masked(piece.repeat(2_000_000 / piece.length))).toBeTypeOf("string"),
);

test("a huge ticket is cut without leaving half of a card", () => {
  const stored = storable(`${"x".repeat(199_985)} ${visa("")} ${"y ".repeat(10_000_000)}`);

  expect(stored).toHaveLength(200_000);
  expect(stored).not.toContain("42424242");
});

test("nothing that a person writes reaches the journal unmasked", () => {
  const text = `card ${visa(" ")} key ${KEY}`;
  const by = { id: "U1", name: "Ann" };
  const plan = { goal: text, tasks: [taskFor("billing", text)], dropped: [], unowned: null };
  const { when, finish, journal } = story({ text, plan, team: ["billing"] });
  when({ type: "EditTicket", text: `edited ${text}`, byApp: false });
  when({ type: "AddFollowUp", ts: "2.0", user: "U1", text });
  when({ type: "ChangeFollowUp", ts: "2.0", user: "U1", text: `changed ${text}` });
  finish("triage", planned("billing"));
  finish("billing", declined);
  const decide = { type: "Decide", by, controls: approvingAnything(by.id) } as const;
  when({ ...decide, escalationId: "esc-1", decision: { type: "redirect", specialist: "billing", hint: text } });
  finish("billing", reported([fact("kb-1")], { confidence: "low" }));
  when({ type: "GiveFeedback", by, helped: false, reason: text });
  const article = { specialist: "billing", title: text };
  when({ ...decide, escalationId: "esc-2", decision: { type: "resolve", text, article } });

  const holding = journal.filter((event) => JSON.stringify(event).includes("card [card ending 4242] key [secret]"));
  expect(holding.map(({ type }) => type)).toEqual(
    expect.arrayContaining(["TicketEdited", "FollowUpChanged", "EscalationDecided", "FeedbackGiven", "ArticleSaved"]),
  );
  expect(JSON.stringify(journal)).not.toMatch(/4242 4242|sk_live/);
});
