import { wordsOf } from "../../common/words.ts";
import type { Fact } from "../../ticket/facts/index.ts";

/** Fewer words than this are often shared by chance. */
const RUN = 6;

/** Catches a reply that copies from an internal article or links to it. It cannot catch a paraphrase. */
export function internalLeaks(reply: string, facts: readonly Fact[]): string[] {
  const said = spaced(reply);
  // What a public article or the customer's own record also says is no secret.
  const open = facts.filter(({ internal }) => !internal).map(({ value }) => spaced(value));
  const repeated = (run: string): boolean => said.includes(run) && !open.some((text) => text.includes(run));

  return facts
    .filter(
      ({ internal, value, url = "" }) => internal && [...runsOf(value), ...(url ? [spaced(url)] : [])].some(repeated),
    )
    .map(({ title }) => `The reply repeats the internal article "${title}". Leave out what only that article says.`);
}

function spaced(text: string): string {
  return ` ${wordsOf(text).join(" ")} `;
}

/** A passage shorter than a run is one run. */
function runsOf(text: string): string[] {
  const words = wordsOf(text);
  const starts = words.slice(0, Math.max(1, words.length - RUN + 1));
  return starts.map((_, start) => ` ${words.slice(start, start + RUN).join(" ")} `);
}
