import { EMAIL } from "../../common/emails.ts";
import { wordsOf } from "../../common/words.ts";
import type { Ticket } from "../state.ts";

const PLEASANTRIES = new Set(
  `a all and appreciate appreciated awesome backline bot brilliant cheers cool done excellent exactly fab fantastic for
  good got great haha help helped helpful helps hi hello i is it job lol looks lot lovely makes many much needed nice
  noted np ok okay one perfect quick reply s sense sent so sounds super ta team thank thanks that the this thx ty
  understood very was what will do work worked works wow you everyone folks guys both any update news bump can could
  approve please`.split(/\s+/),
);

/** An emoji, a mention, a vote, and a name that ends a thank-you. */
const NO_NEWS = /:[\w+-]+:|(?<!\S)@\w+|^\+1|(?<=(?:[Tt]hanks|[Tt]hank you|[Cc]heers),? )\p{Lu}\p{Ll}+[.!]*$/gu;

/** What code finds a customer by: an email, or an id such as cus_9f2 or INV-1042. */
const CLUE = new RegExp(`${EMAIL.source}|\\bcus_\\w+|\\b[a-z]+[-_]\\w*\\d\\w*`, "gi");

/** The phrase must be a whole clause: "I'll take it up with them" and "I got this error" take nothing over. */
const TAKE_OVER =
  /(?:^|[.!,;—–-] *|\n|\b(?:ok|okay|thanks) )(?:(?:i'?ll|i will|let me) (?:take|handle) (?:it|this|over)|i'?ve got (?:it|this)|i got this|(?:i'?m |i am )?taking (?:it|this|over)|leave (?:it|this) (?:to|with) me)(?: (?:one|ticket|over|now|myself|from here|thanks))* *(?:$|[.!,;:—–\n]|\p{Extended_Pictographic})/iu;

export function isSmallTalk(text: string): boolean {
  const words = wordsOf(text.replace(NO_NEWS, " "));
  return words.every((word) => PLEASANTRIES.has(word));
}

export function saysTakingOver(text: string): boolean {
  return TAKE_OVER.test(text.replaceAll("’", "'"));
}

/**
 * An app edits its post to show a new status or assignee, which is no news unless the customer may have changed. On what
 * was taken for no request it is news, since "solved" can become "reopened".
 */
export function isNews({ noRequest }: Ticket, was: string, is: string, byApp: boolean): boolean {
  if (byApp && noRequest === null) return (was.match(CLUE) ?? []).some((clue) => !is.includes(clue));
  const bare = (words: string): string => words.toLowerCase().replace(/[\s*_~`]+/g, "");
  return bare(is) !== bare(was);
}
