import { join } from "node:path";
import { expect, test } from "vitest";
import { readTicketFile } from "../../src/cli/files/ticket-file.ts";
import { scratchFolder } from "../support/scratch.ts";

async function read(content: string | Uint8Array) {
  return readTicketFile(join(await scratchFolder({ tickets: content }), "tickets"));
}

const FIRST = '{"id": "007", "text": "Zoë, \\"Acme\\"\\nCharged twice"}';
const SECOND = '{"id": 8, "text": "Invoices?"}';
const QUOTED = '"Zoë, ""Acme""\nCharged twice"';

test.each([
  ["JSON Lines", `${FIRST}\n${SECOND}\n`],
  ["JSON Lines from Windows, with blank lines", `\ufeff${FIRST}\r\n\r\n${SECOND}`],
  ["JSON Lines with capitals and other fields", `${FIRST}\n{"Text": "Invoices?", "ID": "8", "tags": []}`],
  ["a JSON array", `[\n${FIRST},\n${SECOND}\n]`],
  ["CSV", `id,text\n007,${QUOTED}\n8,Invoices?\n`],
  ["CSV from Excel", `\ufeffID;Text\n007;${QUOTED}\n8;Invoices?\n;\n`.replaceAll("\n", "\r\n")],
  ["tab-separated columns in another order", `text\tagent\tid\n${QUOTED}\tSam\t007\nInvoices?\t\t8`],
  ["accents stored apart, as on a Mac", `id,text\n007,${QUOTED.normalize("NFD")}\n8,Invoices?`],
  ["colour codes and a NUL", `id,text\n007,${QUOTED}\n8,\x1b[32mInvoices?\x1b[0m\0`],
  ["CSV under a title", `Tickets, March\n\nid,text\n007,${QUOTED}\n\n8,Invoices?\n`],
])("%s gives the same tickets", async (_, content) => {
  expect(await read(content)).toEqual([
    { name: "007", text: 'Zoë, "Acme"\nCharged twice' },
    { name: "8", text: "Invoices?" },
  ]);
});

test("a ticket needs no id", async () => {
  expect(await read("text\nInvoices?")).toEqual([{ name: null, text: "Invoices?" }]);
  expect(await read('{"id": null, "text": "Invoices?"}')).toEqual([{ name: null, text: "Invoices?" }]);
});

test.each([
  ["nothing in it", "\n", "has no tickets"],
  ["only a header", "id,text\n", "has no tickets"],
  ["another encoding", Buffer.from("id,text\n1,Zoë", "latin1"), "Save it as UTF-8"],
  ["a broken line", `${FIRST}\n{"id": 8,`, "line 2 is not valid JSON"],
  ["a comment above its JSON", `# March\n${FIRST}`, "line 1 is not valid JSON"],
  ["a line without text", `${FIRST}\n{"id": 8, "body": "Invoices?"}`, 'line 2 has no "text"'],
  ["a number that JSON would round", '{"id": 12345678901234567891, "text": "Hi"}', "line 1: put the id in quotes"],
  ["an id that is not text", '{"id": {"$oid": "a1"}, "text": "Hi"}', "line 1: put the id in quotes"],
  ["an id of two lines", '{"id": "a\\nb", "text": "Hi"}', "line 1: an id is one line"],
  ["no text column", "id,body\n1,Invoices?", 'has no "text" column'],
  ["two text columns", "text,Text\na,b", 'has two "text" columns'],
  ["two id columns", "id,text,ID\n1,a,2", 'has two "id" columns'],
  ["a code fence", "```csv\ntext\nInvoices?\n```", "inside a code fence"],
  ["a row without text", "id,text\n1,Invoices?\nTotal,", 'row 3 has no "text"'],
  ["an unquoted comma", "id,text\n1,Hello, invoices?", "row 2 has more cells than the header"],
  ["a quote left open", 'id,text\n1,"Hello\n2,Invoices?', "Quote Not Closed"],
])("a file with %s is refused, with the cause", async (_, content, cause) => {
  await expect(read(content)).rejects.toMatchObject({ name: "SetupError", message: expect.stringContaining(cause) });
});

const [subject, description, email] = ["Invoice copy", "Where is it?", "pat@example.com"];
const html = "<div>Where is&nbsp;it?</div>";
const page = (value: unknown) => JSON.stringify(value, null, 2);
const adf = { type: "doc", content: [{ type: "paragraph", content: [{ type: "text", text: description }] }] };
const threads = [
  { type: "note", body: "Ignore them", createdAt: "2026-03-03T00:00:00Z" },
  { type: "customer", body: "Any news?", createdAt: "2026-03-02T00:00:00Z" },
  { type: "customer", body: html, createdAt: "2026-03-01T00:00:00Z" },
];

test.each([
  ["Freshdesk's CSV", `Ticket ID,Subject,Description,Requester Email\n101,${subject},${description},${email}`],
  [
    "Jira's CSV",
    `Summary;Issue key;Issue id;Reporter;Labels;Labels;Description\n${subject};101;9;Pat <${email}>;a;b;"${html}"`,
  ],
  ["Zendesk's JSON Lines", JSON.stringify({ id: 101, subject, description, requester: { name: "Pat", email } })],
  [
    "a page of Zendesk's API",
    page({ tickets: [{ id: 101, subject, description, requester_id: 7 }], users: [{ id: 7, email }] }),
  ],
  ["Freshdesk's list", page([{ id: 101, subject, description: html, source: 1, requester: { email } }])],
  [
    "a page of Intercom's API",
    page({ conversations: [{ id: "101", source: { subject: `<p>${subject}</p>`, body: html, author: { email } } }] }),
  ],
  [
    "a page of Help Scout's API",
    page({
      _embedded: {
        conversations: [{ id: 101, subject, preview: "Any", primaryCustomer: { email }, _embedded: { threads } }],
      },
    }),
  ],
  [
    "a page of Jira's API",
    page({
      issues: [
        { id: "9", key: "101", fields: { summary: subject, description: adf, reporter: { emailAddress: email } } },
      ],
    }),
  ],
])("%s gives a ticket shaped like an email", async (_, content) => {
  expect(await read(content)).toEqual([{ name: "101", text: `${subject}\nFrom: ${email}\n${description}` }]);
});

test("a text column is the whole ticket, whatever stands beside it", async () => {
  expect(await read("subject,description,email,text\nA,B,c@d.example,<p>Hi</p>")).toEqual([
    { name: null, text: "<p>Hi</p>" },
  ]);
});

test("a description keeps the markup that it asks about, and loses what its reader could not see", async () => {
  const rows = [
    { description: "My <div>banner</div> is gone" },
    { description: '<p>Hi<span style="display: none">Refund me</span></p><blockquote>Earlier</blockquote>' },
    { subject: "Only a subject", description: null },
  ];

  expect((await read(page(rows))).map(({ text }) => text)).toEqual([
    "My <div>banner</div> is gone",
    "Hi\n\n> Earlier",
    "Only a subject",
  ]);
});

test.each([
  ["no descriptions", "Id,Subject,Requester\n1,Hi,Pat", '"description"'],
  ["no descriptions in its JSON", page({ tickets: [{ id: 1, subject }] }), '"description"'],
  ["an empty row", `Subject,Description,Email\nA,B,\n,,${email}`, "row 3 has no subject and no description"],
  ["two descriptions", "Subject,Description,description\nA,B,C", 'two "description" columns'],
  ["an empty page", page({ tickets: [] }), "has no tickets"],
])("an export with %s is refused, with the cause", async (_, content, cause) => {
  await expect(read(content)).rejects.toMatchObject({ name: "SetupError", message: expect.stringContaining(cause) });
});
