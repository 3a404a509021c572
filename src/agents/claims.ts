import type { Action } from "../ticket/report.ts";
import { idsIn, type Support } from "./figures.ts";

// These patterns read English only, and err towards sending a report back.

const ADVERBS = "(?:(?:just|already|now|also|since|both|successfully|fully|gone ahead and|went ahead and) )*";
const DONE =
  "refunded|reimbursed|credited|reversed|voided|waived|cancell?ed|issued|processed|initiated|approved|" +
  "applied|reset|raised|increased|fixed|restored|restarted|re-?sent|re-?run|escalated|unlocked";
const LOOKED =
  "checked|looked|reviewed|investigated|confirmed|noticed|identified|verified|searched|examined|compared|" +
  "located|spotted|received|noted|need|traced|detected|recommended|proposed|suggested|cited|used";

const CLAIMS = [
  // "We have refunded", "I reset": anything that the writer did, other than look.
  `\\b(?:i|we)(?:'ve| have| had)? ${ADVERBS}(?!(?:${LOOKED})\\b)(?:\\w+ed|sent|re-?sent|reset|re-?ran|made|given|gave|paid)\\b`,
  `\\b(?:has|have|had|'s|'ve) ${ADVERBS}been ${ADVERBS}(?:${DONE})\\b`,
  `\\b(?:was|were|is now|are now|is being|are being|got) ${ADVERBS}(?:${DONE})\\b`,
  `\\b(?:i'm|i am|we're|we are) ${ADVERBS}(?:refunding|cancell?ing|issuing|processing|crediting|reversing)\\b`,
  `^(?:refunded|cancell?ed|issued|credited)\\b|\\b(?:refund|credit|cancellation) (?:issued|processed|complete|is on its way|is complete|went through)\\b`,
].map((pattern) => new RegExp(pattern, "i"));

const PROMISES: [Action["type"], RegExp][] = [
  [
    "refund",
    /(?:\bwill|'ll) (?:\w+ ){0,2}(?:refund|refunded|reimburse|(?:issue|process|get|receive) (?:\w+ ){1,2}refund)\b/i,
  ],
  ["cancel_subscription", /(?:\bwill|'ll) (?:\w+ ){0,2}cancel(?:l?ed)?\b/i],
];

/** Looks only at the claim's own clause, so "No problem, we have refunded it" is still a claim. */
const UNASSERTED = /\b(?:if|once|when|whether|until|unless|after|before|no|nothing|neither|none)\b[^,;:]*$/i;

/** Sentences that say something was done, or will be, when nothing records it. */
export function unsupportedClaims(text: string, support: Support): string[] {
  const sentences = text.split(/(?<=[.!?])\s+|\n/).map((sentence) => sentence.trim());
  return sentences
    .filter((sentence) => !support.facts.some(({ article, value }) => article && value.includes(sentence)))
    .flatMap((sentence) => faultIn(sentence.replaceAll("’", "'"), support) ?? []);
}

function faultIn(sentence: string, support: Support): string | undefined {
  const asserted = (pattern: RegExp): string[] =>
    Array.from(sentence.matchAll(new RegExp(pattern, "gi")))
      .filter(({ index }) => !UNASSERTED.test(sentence.slice(0, index)))
      .map(([words]) => words);

  const claim = CLAIMS.flatMap(asserted).find((words) => !recorded(words, sentence, support));
  if (claim) {
    return `"${claim}" says that something was done, and nothing has been. If a record shows it, name the record's id.`;
  }
  const unproposed = PROMISES.filter(([type]) => !support.actions.some((action) => action.type === type));
  const [promise] = unproposed.flatMap(([, pattern]) => asserted(pattern));
  return promise && `"${promise}" promises an action that you do not propose.`;
}

/** "INV-7 was refunded" is true when INV-7's own record says so, and any invoice was once issued. */
function recorded(claim: string, sentence: string, { facts }: Support): boolean {
  const verb = (claim.split(" ").at(-1) ?? "").toLowerCase().replace("cancelled", "canceled");
  const named = idsIn(sentence);
  return facts.some(({ article, source, value }) => {
    const [kind, id = ""] = source.toLowerCase().split(":");
    if (article || !named.includes(id)) return false;
    if (verb === "issued") return kind === "invoice" && !/refund|credit/i.test(sentence);
    return new RegExp(`(?<!un)${verb}`, "i").test(value);
  });
}
