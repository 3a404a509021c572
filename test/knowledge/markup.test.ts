import { expect, test } from "vitest";
import { htmlBlocks } from "../../src/knowledge/formats/html.ts";
import { markdownBlocks } from "../../src/knowledge/formats/markdown.ts";
import { load, quoted } from "./shelf.ts";

test.for([
  ["{% note %}\n\n**Note:** Wait.\n\n{% endnote %}", "Note: Wait."],
  ["Pay {% if trial %}later{% else %}now{% endif %}.", "Pay now."],
  ["A{% comment %} Ask legal. {% endcomment %}.", "A."],
  ["Hello {{ user.name | upcase }}.", "Hello […]."],
  ["Type {% raw %}{{ name }}{% endraw %}.", "Type {{ name }}."],
  ["Type `{{ name }}` or `{% if a %}`.", "Type {{ name }} or {% if a %}."],
  ['{% tab title="Android" %}\nTap it.\n{% endtab %}', "Android:\nTap it."],
  ["{{< hint info >}}\nWait.\n{{< /hint >}}", "Wait."],
  ["## Steps {#steps}\n\n:::tip\nWait.\n:::", "Steps:\nTip:\nWait."],
  ['!!! note "Cards"\n    Wait **a day**.', "Cards:\nWait a day."],
  ["1. Run:\n   ```\n   sync\n  ```\n\nThen **wait**.", "1. Run: sync\nThen wait."],
  ["##\u00a0Fees\n\nPay ~~$9~~$5.", "Fees:\nPay $5."],
  ["> [!WARNING]\n> Wait.\n\n![Screenshot](a.png)", "Warning: Wait."],
  ["<details>\n<summary>Why?</summary>\nIt is **late**.\n</details>", "Why?\nIt is late."],
  [
    "---\nversions: { cloud: '*', server: '*' }\n---\n{% ifversion server %}Ask IT. {% endif %}{% ifversion server or cloud %}Pay{% else %}No{% endif %}.",
    "Pay.",
  ],
] as const)("%j is quoted as %j", async ([markdown, text]) => {
  expect(await quoted("a.md", markdown)).toBe(text);
});

test("a site's values and snippets are filled in from its data folder, even when one includes itself", async () => {
  const data = {
    "variables/plans.yml": "top: Growth",
    "snippets/open.md": "Open {% data variables.plans.top %}.",
    "snippets/loop.md": "{% data snippets.loop %}{% data snippets.loop %}",
  };

  expect(await quoted("a.md", "{% data snippets.open %} {{ site.data.variables.plans.top }}!", data)).toBe(
    "Open Growth. Growth!",
  );
  expect(await quoted("a.md", "See {% data snippets.loop %}", data)).toBe("See […]");
});

test("a missing value leaves a visible gap, and a warning that says how to fill it", async () => {
  const { articles, problems } = await load({ "a.md": "Buy {% data variables.plans.top %}." });

  expect(articles[0]?.passages).toEqual(["Buy […]."]);
  expect(problems).toEqual([expect.stringMatching(/variables\.plans\.top\. Copy the site's data folder/)]);
});

test("MDX keeps its words and code, and loses its imports, components and expressions", async () => {
  const mdx = `import { Tabs } from "@theme";
export const meta = {
  a: 1,
};

{/* Check this. */}
<Tabs style={{ gap: 2 }} onPick={(tab) => save(tab)}>
  <Tab label="CLI">
    Run **this**, {props.name}:

    \`\`\`jsx
    <Pay plan={plan}>
      now
    </Pay>
    \`\`\`
  </Tab>
</Tabs>
<Video id="a" />`;

  expect(await quoted("a.mdx", mdx)).toBe("CLI:\nRun this, […]:\n<Pay plan={plan}>\n  now\n</Pay>");
});

test("HTML keeps its headings, steps, rows and links", async () => {
  const html = `<h2>Fees</h2><script>track()</script><p>See&nbsp;<a href="https://x.example/f">the list</a>, {{dc.name}}.</p>
    <ol><li>Open</li><li><p>Pay</p></li></ol><table><tr><th>Plan</th><th>Fee</th></tr><tr><td><p>Pro</p></td><td>$5</td></tr></table>`;

  expect(await quoted("a.html", html)).toBe(
    "Fees:\nSee the list (https://x.example/f), […].\n1. Open\n2. Pay\nPlan | Fee\nPro | $5",
  );
});

test.for([
  ["a.html", '<ol><li><p>Click <img alt="Add">.</p></li><li><img alt="Save"></li></ol>', "1. Click Add.\n2. Save"],
  [
    "a.html",
    '<table><tr><td>EU</td><td><div><p><img alt="Yes"></p></div></td><td><img></td></tr></table>',
    "EU | Yes | […]",
  ],
  ["a.html", '<p>Click <img alt="image 2.png"> or <svg aria-label="Add"></svg>.</p>', "Click […] or Add."],
  ["a.md", 'Click ![Add](a.png), <img alt="Save"> or ![](b.png).', "Click Add, Save or […]."],
  ["a.md", "Click\n![Add](a.png)\nto go on.", "Click\nAdd\nto go on."],
  ["a.md", "| Plan |\n|-|\n| ![Yes](a.png) |", "Plan\nYes"],
  ["a.md", "1. Click **Edit**.\n  ![The form](a.png)\n2. Save.", "1. Click Edit.\n2. Save."],
  ["a.md", "1. Click **Edit**. ![The form](a.png)", "1. Click Edit."],
  ["a.md", "<table><tr><td>Run `sync`</td><td>**Now**</td></tr></table>", "Run sync | Now"],
  ["a.mdx", 'Click <Image src={add} alt="Add" /> or <img src={b} alt={c} />.', "Click Add or […]."],
  ["a.md", '* Open\n<div><img alt="Form"></div>\n* Click **Save**', "• Open\n• Click Save"],
  ["a.mdx", '<Plan label="Goals" />\n\n<Accordion title="Why?">\nIt is late.\n</Accordion>', "Why?\nIt is late."],
] as const)("%s holding %j is quoted as %j", async ([name, content, text]) => {
  expect(await quoted(name, content)).toBe(text);
});

test("a picture that stands alone is a block of its own", () => {
  const blocks = [{ text: "Open it." }, { text: "The form", picture: true }];

  expect(markdownBlocks("Open it.\n\n[![The form](a.png)](https://x.example/a.png)\n\n![](b.png)")).toEqual(blocks);
  expect(htmlBlocks('<p>Open it.<br><img alt="The form"></p><p><img alt=""></p>')).toEqual(blocks);
});

test.for([
  "<details>\n<summary>Why?</summary>\nIt is late.\n</details>",
  "<details>\n\n<summary>\n\nWhy?\n\n</summary>\n\nIt is late.\n\n</details>",
  "<details>\n\n<summary>\n\n### Why?\n\n</summary>\n\nIt is late.\n\n</details>",
  "<h3>Why?</h3>\n\nIt is late.",
  "**Why?**\n\nIt is late.",
  "**Why?**\nIt is late.",
  "<p><strong>Why?</strong></p><p>It is late.</p>",
  "<dl><dt>Why?</dt><dd>It is late.</dd></dl>",
])("%j has a heading under the section's", (markdown) => {
  expect(markdownBlocks(`## Fees\n\n${markdown}`)).toEqual([
    { text: "Fees", depth: 2 },
    { text: "Why?", depth: 3 },
    { text: "It is late." },
  ]);
});

test.for(["**Never do this.**\n\nText", "**Save** or **Quit**\n\nText", "Text\n\n**Call us**", "- **Pro**\n\nText"])(
  "%j has no heading",
  (markdown) => expect(markdownBlocks(markdown).filter(({ depth }) => depth)).toEqual([]),
);
