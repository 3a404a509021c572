import { GAP } from "../../../common/words.ts";
import { outsideCode, withoutCode } from "../code-spans.ts";
import { labelIn } from "./components.ts";

/** Liquid, Jinja, Markdoc and Hugo tags. `${{ }}` belongs to CI files, and is left alone. */
const TAG =
  /(\{\{[<%](?:(?!\{\{)[\s\S]){0,2000}?[>%]\}\}|\{%(?:(?!\{%)[\s\S]){0,2000}?%\}|(?<![$\\])\{\{\{?[^{}]{1,2000}\}\}\}?)/;
const CONDITIONS = new Set(["if", "ifversion", "unless", "case"]);
const ALTERNATIVES = new Set(["elsif", "elif", "else", "when"]);
/** Their content is not shown where it stands. */
const HIDDEN = new Set(["comment", "capture", "internal"]);
const INSERTS = new Set(["data", "indented_data_reference", "include", "include_relative", "render", "partial"]);
const PLATFORMS = new Map([
  ["mac", "Mac"],
  ["windows", "Windows"],
  ["linux", "Linux"],
]);
/** Values may use other values, and may do so in a circle. */
const MAX_LOOKUPS = 2_000;
const MAX_DEPTH = 6;

export interface Template {
  /** The site's value for a name such as `variables.product.name`. */
  lookUp(name: string): Promise<string | undefined>;
  /** The edition of the product that the page is first written for. */
  version: string | undefined;
}

interface Branch {
  condition: string;
  text: string;
}

interface Frame {
  opener: string;
  branches: Branch[];
}

/**
 * The text that a reader of the published page would see, as nearly as can be told without the site's own code. A
 * template engine would refuse the tags that each site adds, so this only looks for the shapes that they share.
 */
export async function withoutTemplates(text: string, template: Template): Promise<string> {
  if (!/\{[{%]/.test(text)) return text;
  // A site that runs Liquid runs it in code samples too. Elsewhere, a sample may be showing a template.
  if (/\{%-?\s*(?:raw|data)\b/.test(text) || /\{%|\{\{[<%]|site\.data\./.test(withoutCode(text))) {
    const rendered = await render(text, template, { lookups: 0 }, 0);
    return rendered.replace(/\[…\](?:\s*\[…\])+/g, GAP);
  }
  return outsideCode(text, (prose) => prose.replace(new RegExp(TAG, "g"), GAP));
}

async function render(text: string, template: Template, spent: { lookups: number }, depth: number): Promise<string> {
  const root: Branch = { condition: "", text: "" };
  const open: Frame[] = [];
  const write = (part: string): void => {
    (open.at(-1)?.branches.at(-1) ?? root).text += part;
  };
  const close = (): void => {
    const frame = open.pop();
    if (frame) write(shown(frame, template.version));
  };
  async function inserted(name: string): Promise<string> {
    const value = depth < MAX_DEPTH && spent.lookups++ < MAX_LOOKUPS ? await template.lookUp(name) : undefined;
    return value === undefined ? GAP : (await render(value, template, spent, depth + 1)).trim();
  }

  for (const [index, part] of text.split(TAG).entries()) {
    const frame = open.at(-1);
    const { name, rest, output } = index % 2 === 1 ? parsed(part) : { name: undefined, rest: "", output: false };
    if (frame && !output && name === `end${CONDITIONS.has(frame.opener) && name === "endif" ? "if" : frame.opener}`)
      close();
    else if (name === undefined || frame?.opener === "raw") write(part);
    else if (output) write(name.startsWith("site.data.") ? await inserted(name.slice("site.data.".length)) : GAP);
    else if (CONDITIONS.has(name) || HIDDEN.has(name) || name === "raw") {
      // A tag that closes itself has no content to hide.
      if (!rest.endsWith("/")) open.push({ opener: name, branches: [{ condition: rest, text: "" }] });
    } else if (ALTERNATIVES.has(name)) frame?.branches.push({ condition: name === "else" ? name : rest, text: "" });
    else if (INSERTS.has(name)) write(name.includes("data") ? await inserted(rest.split(/\s/, 1)[0] ?? "") : GAP);
    else write(standIn(name, rest));
  }
  while (open.length > 0) close();
  return root.text;
}

function parsed(tag: string): { name: string; rest: string; output: boolean } {
  const inside = tag.replace(/^\{+[%<]?-?|-?[%>]?\}+$/g, "").trim();
  // Markdoc and Hugo close a tag with a slash, as HTML does.
  const name = (inside.split(/[\s|]/, 1)[0] ?? "").replace(/^\//, "end");
  return { name, rest: inside.replace(/^\S*\s*/, ""), output: !/^\{(?:%|\{[<%])/.test(tag) || name.startsWith("$") };
}

/** Alternatives contradict one another, so only one is kept. */
function shown({ opener, branches }: Frame, version: string | undefined): string {
  if (HIDDEN.has(opener)) return "";
  const otherwise = branches.find(({ condition }) => condition === "else");
  if (opener === "ifversion" && version) {
    return (branches.find(({ condition }) => holds(condition, version)) ?? otherwise)?.text ?? "";
  }
  const first = branches[opener === "case" ? 1 : 0];
  return (opener === "unless" ? first : (otherwise ?? first))?.text ?? "";
}

function holds(condition: string, version: string): boolean {
  const matches = (test: string): boolean => {
    const [first, second] = test.trim().split(/\s+/);
    return first === "not" ? second !== version : first === version;
  };
  return condition.split(/\sor\s/).some((either) => either.split(/\sand\s/).every(matches));
}

function standIn(name: string, attributes: string): string {
  const platform = PLATFORMS.get(name);
  if (platform) return `On ${platform}:`;
  // "Click {% icon %}" needs the icon's name to make sense.
  if (name.endsWith("icon")) return /"([^"]+)"/.exec(attributes)?.[1]?.concat(" icon") ?? "";
  return labelIn(attributes);
}
