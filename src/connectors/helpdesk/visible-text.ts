import { escapeUTF8 } from "entities";
import { compile } from "html-to-text";
import { Parser } from "htmlparser2";
import { hidesAll, isReadable, type Look, lookOf, PLAIN, rulesIn, type Style, styleOf } from "./hidden-styles.ts";

const MAX_CHARACTERS = 500_000;
const MAX_ELEMENTS = 10_000;
/** Parsing costs the square of the depth. Emails that are laid out in tables reach some fifty levels. */
const MAX_DEPTH = 200;
/** Each level of quotation or list indents every line inside it again, so deeper ones are not shown as such. */
const MAX_INDENTS = 5;

const NEVER_SHOWN = new Set("head title script style template noscript svg iframe object datalist del".split(" "));
const BLOCKS = new Set("tr table h1 h2 h3 h4 h5 h6 dt dd section article header footer figure".split(" "));
const KEPT = new Set("p div pre li".split(" "));
const INDENTING = new Set(["blockquote", "ul", "ol"]);
/** Zero-width spaces, and the tag characters that can spell out a whole sentence unseen. */
const UNSEEN_CHARACTERS = /[\0\u00ad\u200b\u2060\ufeff\u{e0000}-\u{e007f}]/gu;

const toText = compile({
  wordwrap: false,
  whitespaceCharacters: " \t\r\n\f\u00a0",
  selectors: [
    { selector: "a", options: { hideLinkHrefIfSameAsText: true, linkBrackets: ["(", ")"] } },
    { selector: "ul", options: { itemPrefix: "• " } },
  ],
});

export interface VisibleText {
  text: string;
  /** The addresses of its pictures. */
  pictures: string[];
  isCutShort: boolean;
}

interface OpenElement {
  look: Look;
  isHidden: boolean;
  closing: string;
  indents: number;
  /** Set on a link until some of its words show, since the address of an empty link is hidden text too. */
  href?: string | undefined;
}

/** What a person would see of a message. Words that only a model would read are a way to give it orders. */
export function visibleText(whole: string): VisibleText {
  const html = whole.slice(0, MAX_CHARACTERS);
  const sheets = [...html.matchAll(/<style\b[^<>]*>([\s\S]*?)(?:<\/style|$)/gi)].map(([, sheet]) => sheet);
  const rules = rulesIn(sheets.join("\n").replace(/<!--|-->/g, ""));
  const page: OpenElement = { look: PLAIN, isHidden: false, closing: "", indents: 0 };
  const open: OpenElement[] = [];
  const shown: string[] = [];
  const pictures: string[] = [];
  let link: OpenElement | undefined;
  let elements = 0;
  let isCutShort = html.length < whole.length;

  const parser = new Parser({
    onopentag(name, attributes) {
      const parent = open.at(-1) ?? page;
      const style = styleFor(name, attributes, rules);
      const isHidden = parent.isHidden || NEVER_SHOWN.has(name) || "hidden" in attributes || hidesAll(style);
      const indents = parent.indents + Number(INDENTING.has(name));
      const [opening, closing] = isHidden ? ["", ""] : plainTags(name, indents <= MAX_INDENTS);
      const element: OpenElement = { look: lookOf(style, parent.look), isHidden, closing, indents };
      if (name === "a" && /^https?:\/\/\S+$/i.test(attributes.href ?? ""))
        link = Object.assign(element, { href: attributes.href });
      if (name === "img" && !isHidden && attributes.src) pictures.push(attributes.src);
      shown.push(opening);
      if (open.push(element) <= MAX_DEPTH && ++elements <= MAX_ELEMENTS) return;
      isCutShort = true;
      parser.pause();
    },
    ontext(text) {
      const { look, isHidden } = open.at(-1) ?? page;
      if (isHidden || !isReadable(look)) return;
      const words = text.replace(UNSEEN_CHARACTERS, "");
      if (link?.href && words.trim() !== "") {
        shown.push(`<a href="${escapeUTF8(link.href)}">`);
        Object.assign(link, { href: undefined, closing: "</a>" });
      }
      shown.push(escapeUTF8(words));
    },
    onclosetag() {
      const element = open.pop();
      if (element === link) link = undefined;
      shown.push(element?.closing ?? "");
    },
  });
  parser.end(html);
  return {
    text: toText(shown.join(""))
      .replace(/\n{3,}/g, "\n\n")
      .trim(),
    pictures,
    isCutShort,
  };
}

function styleFor(name: string, attributes: Record<string, string>, rules: ReadonlyMap<string, Style>): Style {
  const { id, class: classes = "", style = "", color, bgcolor } = attributes;
  const own = [...classes.split(/\s+/).map((one) => `.${one}`), `#${id}`].map((selector) => selector.toLowerCase());
  const selectors = [name, ...own.flatMap((selector) => [selector, name + selector])];
  return new Map([
    ...styleOf(`color:${(name === "font" && color) || ""};background:${bgcolor ?? ""}`),
    ...selectors.flatMap((selector) => [...(rules.get(selector) ?? [])]),
    ...styleOf(style),
  ]);
}

function plainTags(name: string, mayIndent: boolean): [opening: string, closing: string] {
  if (name === "br" || name === "hr") return ["<br>", ""];
  if (name === "td" || name === "th") return [" ", " "];
  if (BLOCKS.has(name) || (INDENTING.has(name) && !mayIndent)) return ["<div>", "</div>"];
  return KEPT.has(name) || INDENTING.has(name) ? [`<${name}>`, `</${name}>`] : ["", ""];
}
