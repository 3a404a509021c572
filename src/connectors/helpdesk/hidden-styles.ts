/** CSS properties and their values, in lower case. */
export type Style = ReadonlyMap<string, string>;

/** What an element passes on to its children, any of which may set it back. */
export interface Look {
  isInvisible: boolean;
  isTiny: boolean;
  colour: string;
  background: string;
}

export const PLAIN: Look = { isInvisible: false, isTiny: false, colour: "0,0,0", background: "255,255,255" };

const PIXELS: Record<string, number> = {
  pt: 4 / 3,
  em: 16,
  rem: 16,
  "%": 0.16,
  in: 96,
  cm: 38,
  mm: 3.8,
  vw: 10,
  vh: 10,
};
const SMALLEST_READABLE_PX = 3;
const OFF_SCREEN_PX = 500;
const FAINTEST = 0.05;
const NAMED_COLOURS = new Map([
  ["white", PLAIN.background],
  ["black", PLAIN.colour],
]);
const SHIFTS = ["text-indent", "left", "top", "right", "margin-left", "margin-top"];
/** No other property can hide text, so an element's style stays small however long its CSS is. */
const PROPERTIES = new Set([
  ...SHIFTS,
  ...`display visibility content-visibility mso-hide opacity font font-size color background background-color overflow
    overflow-x overflow-y height max-height width max-width clip clip-path transform`.split(/\s+/),
]);
const MAX_VALUE = 100;

function withoutComments(css: string): string {
  return css.replace(/\/\*[\s\S]*?(?:\*\/|$)/g, "");
}

/** CSS parsers give up at the first fault, where a browser skips it and still hides the text. */
export function styleOf(css: string): Style {
  const plain = withoutComments(css)
    .replace(/\\([\da-f]{1,6}) ?|\\(.)/gi, (_, hex, other) => other ?? String.fromCharCode(Number.parseInt(hex, 16)))
    .toLowerCase();
  const declarations = plain.split(";").map((declaration) => declaration.split(":"));
  const isImportant = ([, value = ""]: string[]): boolean => value.includes("!");
  return new Map(
    [...declarations.filter((one) => !isImportant(one)), ...declarations.filter(isImportant)]
      .map(([name = "", value = ""]) => [name.trim(), value.replace(/!.*/s, "").trim().slice(0, MAX_VALUE)] as const)
      .filter(([name, value]) => PROPERTIES.has(name) && value !== ""),
  );
}

/** By selector, as it was written. Rules inside `@media` are for other screens, and are left out. */
export function rulesIn(sheet: string): Map<string, Style> {
  const rules = new Map<string, Style>();
  let [depth, selectors] = [0, ""];
  for (const [, text = "", brace] of withoutComments(sheet).matchAll(/([^{}]*)([{}]|$)/g)) {
    if (brace === "{" && depth++ === 0) selectors = text.toLowerCase();
    if (brace !== "}" || depth === 0 || --depth > 0) continue;
    const style = styleOf(text);
    for (const selector of selectors.split(",").map((one) => one.trim()))
      rules.set(selector, new Map([...(rules.get(selector) ?? []), ...style]));
  }
  return rules;
}

/** Not a number when it is no length, so that every comparison is false. */
function pixels(length = ""): number {
  return Number.parseFloat(length) * (PIXELS[/[a-z%]+/.exec(length)?.[0] ?? ""] ?? 1);
}

function isFaint(opacity = ""): boolean {
  return Number.parseFloat(opacity) / (opacity.endsWith("%") ? 100 : 1) <= FAINTEST;
}

/** Whether nothing inside the element can be seen, whatever its children say. */
export function hidesAll(style: Style): boolean {
  const has = (name: string, value: RegExp): boolean => value.test(style.get(name) ?? "");
  const sizes = ["height", "max-height", "width", "max-width"].map((name) => pixels(style.get(name)));
  const clips = ["overflow", "overflow-x", "overflow-y"].some((name) => has(name, /hidden|clip/));
  return (
    has("display", /^none/) ||
    has("content-visibility", /^hidden/) ||
    has("mso-hide", /^all/) ||
    has("clip", /^rect\((?:[\s,]|[01](?:px)?)+\)/) ||
    has("clip-path", /^(?:inset\((?:[5-9]\d|100)%|circle\(0\D*\))/) ||
    has("transform", /scale[xy]?\(0(?:\.0+)?[,)]/) ||
    isFaint(style.get("opacity")) ||
    sizes.some((size) => size === 0 || (clips && size <= 1)) ||
    SHIFTS.some((name) => pixels(style.get(name)) <= -OFF_SCREEN_PX)
  );
}

/** One spelling for each colour that can be told. Undefined when it is left to the parent. */
function colourOf(value: string | undefined): string | undefined {
  if (value === undefined || /^(?:inherit|unset|none|currentcolor)/.test(value)) return undefined;
  const hex = /^#([\da-f]{3,8})$/.exec(value)?.[1];
  const pairs = hex && (hex.length <= 4 ? hex.replace(/./g, "$&$&") : hex).match(/../g);
  const parts = pairs
    ? pairs.map((pair, index) => String(Number.parseInt(pair, 16) / (index === 3 ? 255 : 1)))
    : /^rgba?\(/.test(value) && value.match(/[\d.]+%?/g);
  if (!parts) return NAMED_COLOURS.get(value) ?? value;
  return isFaint(parts[3]) ? "transparent" : parts.slice(0, 3).join();
}

export function lookOf(style: Style, parent: Look): Look {
  const size =
    style.get("font-size") ?? /(?:^|\s)(0|[\d.]+(?:px|pt|r?em|%))(?:[\s/]|$)/.exec(style.get("font") ?? "")?.[1];
  const followsParent = size === undefined || /\dem|%|inherit/.test(size);
  const background = colourOf(style.get("background-color") ?? style.get("background"));
  const visibility = style.get("visibility") ?? "";
  return {
    isInvisible: /^(?:hidden|collapse)/.test(visibility) || (parent.isInvisible && visibility !== "visible"),
    isTiny: pixels(size) < SMALLEST_READABLE_PX || (parent.isTiny && followsParent),
    colour: colourOf(style.get("color")) ?? parent.colour,
    background: background === undefined || background === "transparent" ? parent.background : background,
  };
}

export function isReadable({ isInvisible, isTiny, colour, background }: Look): boolean {
  return !isInvisible && !isTiny && colour !== "transparent" && colour !== background;
}
