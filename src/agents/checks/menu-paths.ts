import type { Sources } from "./details.ts";

/** Only the words that touch a separator are certain to be labels. A label in a script without spaces has no clear end. */
const WORD = String.raw`[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]+`;
const STEP = new RegExp(
  String.raw`(?<!\p{Script=Latin})(${WORD})[*"”»]{0,2} (?:>|->|→|›|») (?=[*"“«]{0,2}(${WORD}))`,
  "gu",
);

/** Steps such as "Settings > Billing" that name something which no source does. A source may give the path in prose. */
export function unsupportedMenuPaths(text: string, { cited }: Sources): string[] {
  const steps = Array.from(text.matchAll(STEP), ([, from = "", to = ""]) => [from, to]);
  if (steps.length === 0) return [];

  const known = new Set(cited.toLowerCase().match(new RegExp(WORD, "gu")));
  return steps
    .filter((step) => step.some((word) => !known.has(word.toLowerCase())))
    .map(
      (step) => `The menu path "${step.join(" > ")}" is not in anything that you cite. Keep the article's own labels.`,
    );
}
