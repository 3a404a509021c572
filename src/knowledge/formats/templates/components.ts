import { GAP } from "../../../common/words.ts";
import { outsideCode } from "../code-spans.ts";

const BRACES = String.raw`\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}`;
const COMPONENT = new RegExp(String.raw`</?(?:[A-Z][\w.]*(?=[\s/>])((?:[^<>"'{}]|"[^"]*"|'[^']*'|${BRACES})*))?>`, "g");
const EXPRESSION = new RegExp(String.raw`(?<!\\)(=?)(${BRACES})`, "g");
const IMPORT = /^import\s(?:[^\n]*\sfrom\s|\{[^{}]*\}\s*from\s)?['"][^'"\n]+['"];?[ \t]*$/m;
/** In MDX, a statement runs to the next empty line. */
const STATEMENT = /^(?:import\s+[\w{*'"]|export\s+(?:const|let|default|function|\{))(?:.+\n?)*/gm;

/** `:::note Title`, `!!! note "Title"` and their closing lines. */
const CALLOUT = /^[ \t]*(?::{3,}|!!!|\?\?\?\+?)[ \t]*(?:([a-z][\w-]*)(.*))?$/gim;
const INDENTED_CALLOUT = /^(?:!!!|\?\?\?\+?) .*\n(?:(?: {4}.*)?\n)*(?: {4}.*)?/gm;
/** `{#anchor}` and `{: .class}`. */
const ATTRIBUTES = /[ \t]?(?<![{\\])\{(?:#[\w-]+|:[^{}\n]*)\}/g;

/** Some site generators treat a `.md` file as MDX too. */
export function looksLikeMdx(markdown: string): boolean {
  return IMPORT.test(markdown);
}

/** The title of a tab, step or accordion, which tells a reader whom the text under it is for. */
export function labelIn(attributes: string): string {
  const label = /\b(?:title|label)=(?:"([^"]+)"|'([^']+)')/.exec(attributes.replace(/aria-label=/g, ""));
  return label ? `\n\n${(label[1] ?? label[2] ?? "").replace(/(?<![?:.!])$/, ":")}\n\n` : "";
}

/** A component with alt text is an image, and the title of one that has content is that content's heading. */
function standInFor(attributes: string): string {
  const alt = /\salt=("[^"]*"|'[^']*'|(?=\{))/.exec(attributes);
  if (alt) return `<img alt=${alt[1] || '""'}>`;
  const label = attributes.endsWith("/") ? "" : labelIn(attributes).trim();
  return label && `\n\n**${label}**\n\n`;
}

/** MDX as Markdown. A component's text stays, and its tags go. */
export function withoutJsx(mdx: string): string {
  const edit = (prose: string): string =>
    prose
      .replace(STATEMENT, "")
      .replace(ATTRIBUTES, "")
      .replace(/\{\/\*[\s\S]*?(?:\*\/\}|$)/g, "")
      .replace(COMPONENT, (_, attributes = "") => standInFor(attributes))
      .replace(EXPRESSION, (_, equals, braces) =>
        equals ? '=""' : (/^\{\s*(["'])(.*)\1\s*\}$/.exec(braces)?.[2] ?? GAP),
      )
      // MDX has no indented code, and what was inside a component is often indented.
      .replace(/^[ \t]+/gm, "");
  return outsideCode(mdx, edit, { dedent: true });
}

/** Drops the marks that site generators add to Markdown. */
export function withoutDirectives(markdown: string): string {
  if (!/:::|!!!|\?\?\?|\{[#:]/.test(markdown)) return markdown;
  const flat = markdown.replace(INDENTED_CALLOUT, (callout) => callout.replace(/^ {4}/gm, ""));
  return outsideCode(flat, (prose) =>
    prose.replace(ATTRIBUTES, "").replace(CALLOUT, (_, kind = "", title = "") => {
      const label = title.replace(/\{[^{}]*\}|["[\]]/g, "").trim() || kind;
      return label && `\n${label.charAt(0).toUpperCase()}${label.slice(1).replace(/(?<![?:.!])$/, ":")}`;
    }),
  );
}
