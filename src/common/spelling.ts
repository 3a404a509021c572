import { distance } from "fastest-levenshtein";

export const DID_YOU_MEAN = "Did you mean";

function bare(word: string): string {
  return word
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]/g, "");
}

/** Capitals and separators are free, and two swapped letters, the likeliest slip, cost less than a wrong one. */
function slipsBetween(typed: string, valid: string): number {
  const [a, b] = [bare(typed), bare(valid)];
  const edits = distance(a, b);
  return edits === 2 && [...a].sort().join("") === [...b].sort().join("") ? 0.5 : edits;
}

/** Undefined when none is close enough to be what was meant. */
export function nearest(
  typed: string,
  choices: readonly string[],
  mostSlips = (choice: string): number => Math.ceil(choice.length / 3),
): string | undefined {
  return choices
    .map((choice) => ({ choice, slips: slipsBetween(typed, choice) }))
    .filter(({ choice, slips }) => slips <= mostSlips(choice))
    .sort((a, b) => a.slips - b.slips)[0]?.choice;
}

/** A sentence to follow a refusal: the nearest valid spelling, or failing that all of them. */
export function spellingAdvice(typed: string, choices: readonly string[]): string {
  const meant = nearest(typed, choices);
  return meant === undefined ? `Choose from: ${choices.join(", ")}.` : `${DID_YOU_MEAN} "${meant}"?`;
}
