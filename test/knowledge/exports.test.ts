import { expect, test } from "vitest";
import { dayOf } from "../../src/knowledge/formats/dates.ts";
import { load } from "./shelf.ts";

const URL = "https://help.example/1";
const REFUNDS = { id: "1", title: "Refunds", url: URL, updatedAt: "2026-03-05", passages: ["Wait a week."] };
const BODY = "<p>Wait <b>a week</b>.</p>";

test("Zendesk's export skips drafts, and an article for a user segment is internal", async () => {
  const first = {
    id: 1,
    title: "Refunds",
    body: BODY,
    url: "https://api.example/1.json",
    html_url: URL,
    draft: false,
    user_segment_id: null,
    updated_at: "2026-03-05T10:00:00Z",
  };
  const articles = [first, { ...first, id: 2, draft: true }, { ...first, id: 3, user_segment_id: 7 }];

  expect(await load({ "zendesk.json": JSON.stringify({ articles }) })).toMatchObject({
    articles: [
      { ...REFUNDS, internal: undefined },
      { id: "3", internal: true },
    ],
    problems: [],
  });
});

test("Intercom's export keeps only what is published", async () => {
  const first = { id: "1", title: "Refunds", body: BODY, url: URL, state: "published", updated_at: 1_772_704_800 };
  const pages = [{ data: [first] }, { data: [{ ...first, id: "2", state: "draft" }] }];

  expect(await load({ "intercom.json": JSON.stringify(pages) })).toMatchObject({ articles: [REFUNDS], problems: [] });
});

test("Notion's properties are read from each page, and never quoted", async () => {
  const id = "0123456789abcdef0123456789abcdef";
  const loaded = await load({
    [`Help ${id}.csv`]: "Name,Status\nRefunds,Live",
    [`Help/A ${id}.md`]: `# Refunds\n\nID: 1\nURL: ${URL}\nLast edited time: March 5, 2026 3:04 PM\n\nWait a week.`,
    [`Help/B ${id}.md`]: "# Later\n\nStatus: Draft\n\nText",
    [`Help/C ${id}.html`]:
      '<article><h1>Limits</h1><table class="properties"><tr><th>Tags</th><td><span>Fees</span><span>Internal</span></td></tr></table><p>Text</p></article>',
  });

  expect(loaded).toMatchObject({
    articles: [REFUNDS, { title: "Limits", internal: true, passages: ["Text"] }],
    problems: [],
  });
});

test("a bad row of a spreadsheet is named while the rest load", async () => {
  const rows = [
    "\ufeffHelp centre",
    "ID;Title;Body;Updated At;URL;Draft",
    `1;Refunds;${BODY};5 Mar 2026;${URL};FALSE`,
    "2;Empty;;;;",
    "3;Spill;a;b;c;d;e",
    "3,6E+11;Rounded;Text;;;",
    ";Late fees;Text;01/02/2026;;",
  ];
  const { articles, problems } = await load({ "help.csv": rows.join("\r\n") });

  expect(articles).toMatchObject([REFUNDS, { id: "late-fees", updatedAt: undefined }]);
  expect(problems).toEqual([
    expect.stringContaining("help.csv, row 4 has no text"),
    expect.stringContaining("row 5 has more cells"),
    expect.stringContaining("row 6: the id 3,6E+11 has been rounded"),
    expect.stringContaining('row 7 is loaded without its date: "01/02/2026" is unclear'),
  ]);
});

test("articles that share an id each get their own", async () => {
  const { articles } = await load({ "a.md": "Text", "a.txt": "Text", "b.csv": "id,title,body\n1,A,Text\n1,B,Text" });

  expect(articles.map(({ id }) => id)).toEqual(["a.md", "a.txt", "b.csv/1-1", "b.csv/1-2"]);
});

test.for([
  ["a.csv", "name,price\nPro,5", 'a "body" column'],
  ["a.csv", "title,body,Body\na,b,c", 'two "body" columns'],
  ["a.csv", 'title,body\na,"b', "not valid CSV"],
  ["a.json", '{"label": "Guides"}', "not an export of articles"],
  ["a.json", "[{", "not valid JSON"],
  ["a.jsonl", "\n{", "line 2 is not valid JSON"],
] as const)("%s holding %j is refused with the cause", async ([name, content, cause]) => {
  expect((await load({ [name]: content })).problems[0]).toContain(cause);
});

test.for([
  "2026-03-25 10:00",
  "25/03/2026",
  "3/25/2026 9:00",
  "25-Mar-2026",
  "Wed, 25 Mar 2026 10:00:00 GMT",
  "March 25th, 2026",
])("%s is a date", (written) => {
  expect(dayOf(written)).toBe("2026-03-25");
});

const solution = (id: number, status = 2) => ({ id, status, folder_id: id, title: "Refunds", description: BODY });

test("Freshdesk's articles are read from their description, and a status of 1 is a draft", async () => {
  const { articles, problems } = await load({
    "a.json": JSON.stringify([solution(1), solution(2, 1), solution(3, 7)]),
    "b.csv": `id,title,description,status\n4,Refunds,${BODY},2\n5,Later,Text,1`,
  });

  expect(articles).toMatchObject(["1", "4"].map((id) => ({ id, passages: ["Wait a week."], question: undefined })));
  expect(problems).toEqual([expect.stringContaining('item 3: "status" is 7')]);
});

const folder = (id: number, visibility: number) => ({ id, name: "Billing", description: "About bills", visibility });

test.for(
  [
    [
      {
        category: {
          name: "Help",
          all_folders: [
            { ...folder(1, 1), articles: [solution(1)] },
            { ...folder(9, 3), sub_folders: [{ ...folder(2, 1), articles: [solution(2)] }] },
            folder(3, 1),
          ],
        },
      },
    ],
    { folders: [folder(1, 1), folder(2, 2)], articles: [solution(1), solution(2)] },
    [1, 2].map((id) => ({ ...solution(id), folder: folder(id, id) })),
    [1, 2].map((id) => ({ ...solution(id), visibility: id })),
  ].map((content) => JSON.stringify(content)),
)("an article in a folder that is not for everyone is internal (%#)", async (json) => {
  expect(await load({ "a.json": json })).toMatchObject({
    articles: [
      { id: "1", internal: undefined },
      { id: "2", internal: true },
    ],
    problems: [],
  });
});

const german = { title: "Erstattung", body: "<p>Bitte warten.</p>" };

test.for(["a.json", "a.jsonl"])("each published Intercom translation in %s is an article of its own", async (name) => {
  const original = { title: "Refunds", body: BODY, url: URL, state: "published" };
  const translated_content = {
    type: "article_translated_content",
    en: original,
    de: { ...german, state: "published", url: `${URL}/de` },
    es: { ...german, state: "draft" },
    fr: null,
  };
  const article = { ...original, id: "1", default_locale: "en", translated_content };
  const data = [article, { ...article, id: "2", state: "draft", help_center_audience: "users" }];

  expect(await load({ [name]: JSON.stringify({ data }) })).toMatchObject({
    articles: [
      { id: "1", translationOf: undefined },
      { id: "1-de", translationOf: "1", title: "Erstattung", url: `${URL}/de`, internal: undefined },
      { id: "2-de", translationOf: "2", internal: true },
    ],
    problems: [],
  });
});

test("a Zendesk translation is as internal as its original, and does not borrow its link", async () => {
  const translations = [
    { id: 7, locale: "en-us", title: "Refunds", body: BODY },
    { ...german, id: 8, locale: "de", draft: false },
    { ...german, id: 9, locale: "es", draft: true },
  ];
  const articles = [{ id: 1, locale: "en-us", title: "[Internal] Refunds", body: BODY, html_url: URL, translations }];

  expect((await load({ "a.json": JSON.stringify({ articles, sections: [{ id: 1 }] }) })).articles).toMatchObject([
    { id: "1" },
    { id: "1-de", translationOf: "1", internal: true, url: undefined },
  ]);
});
