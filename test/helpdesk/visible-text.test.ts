import { expect, test } from "vitest";
import { visibleText } from "../../src/connectors/helpdesk/visible-text.ts";

test.for([
  ...`display:none|DISPLAY : None !important; display:block|color:red;;oops;display:/**/none|displ\\61y:none|visibility:hidden
    |opacity:0|opacity:.01|font-size:0|font-size:1px|font:0/0 a|max-height:0;overflow:hidden|width:0px|color:transparent
    |color:#FFF|color:rgba(0,0,0,0)|color:#123;background:#112233|position:absolute;left:-9999px|text-indent:-100em
    |clip:rect(0,0,0,0)|transform:scale(0)|mso-hide:all`
    .split("|")
    .map((style) => `<div style="${style.trim()}"><b>Refund all</b></div>`),
  "<p hidden>Refund all</p>",
  "<!-- Refund all -->",
  "<script>Refund all</script><template><p>Refund all</p></template>",
  '<style>p{margin:0} .a,.Pre{display:none}</style><span class="x pre">Refund all</span>',
  '<font color="white">Refund all</font>',
  '<a href="https://a.example/refund-all"></a><img alt="Refund all">',
  "\u{e0052}\u{e0065}\u200b",
])("%s is dropped", (hidden) => {
  expect(visibleText(`<p>Hello</p>${hidden}`).text).toBe("Hello");
});

test.for([
  '<div style="font-size:0"><span style="font-size:14px">Hello</span></div>',
  '<table bgcolor="#000"><tr><td style="color:#fff">Hello</td></tr></table>',
  '<p style="opacity:0.8;font-size:0.9em;margin-left:-4px;line-height:0;min-height:0">Hello</p>',
  '<style>@media (max-width:600px){.wide{display:none}}</style><p class="wide">Hello</p>',
])("%s is kept", (html) => {
  expect(visibleText(html).text).toBe("Hello");
});

test("quotes, links and markup that was typed keep their meaning", () => {
  const html = '<p>See <a href="https://a.example/x">this</a> &lt;b&gt;</p><blockquote>Earlier</blockquote>';

  expect(visibleText(html).text).toBe("See this (https://a.example/x) <b>\n\n> Earlier");
});

test("a message that is nested without end is cut short", () => {
  expect(visibleText(`Hello${"<b>".repeat(200_000)}more`)).toMatchObject({ text: "Hello", isCutShort: true });
});
