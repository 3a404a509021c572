import { type ActionType, formatMoney } from "../../ticket/actions/index.ts";
import { amountsIn, idsIn, type Support } from "./figures.ts";

// These patterns read English only. They know the usual ways of saying that something was done, not every way.

const ADVERBS = "(?:(?:\\w+ly|just|already|now|also|since|both|then|gone ahead and|went ahead and|go ahead and) )*";
const MONEY_VERBS = "refunded|reimbursed|credited|reversed|voided|waived|cancell?ed";
const FIX_VERBS =
  "issued|processed|initiated|approved|reset|raised|increased|fixed|corrected|restored|restarted|re-?sent|re-?r[au]n|" +
  "escalated|unlocked|removed|deleted|returned|extended|closed";
/** These state something only when the writer did them: a filter can have been applied by anyone. */
const OWN_VERBS =
  "applied|updated|changed|sent|added|cleared|enabled|disabled|stopped|ended|submitted|requested|arranged";
const WRITER = "\\b(?:i|we)(?:'ve| have| had)?";

const pattern = (source: string): RegExp => new RegExp(source, "gi");

const BY_THE_WRITER = [
  `${WRITER} (?:[^.;]{1,120}? and )??${ADVERBS}(?:${MONEY_VERBS}|${FIX_VERBS}|${OWN_VERBS})\\b`,
  `\\b(?:i'm|i am|we're|we are) ${ADVERBS}(?:refunding|cancell?ing|issuing|processing|crediting|reversing)\\b`,
].map(pattern);

const BY_ANYONE = [
  `(?:\\b(?:has|have|had)|'s|'ve) ${ADVERBS}been ${ADVERBS}(?:${MONEY_VERBS}|${FIX_VERBS})\\b`,
  `\\b(?:is|are) (?:now|being) ${ADVERBS}(?:${MONEY_VERBS}|${FIX_VERBS})\\b`,
  `\\b(?:was|were|got) ${ADVERBS}(?:${MONEY_VERBS})\\b`,
  `\\b(?:refund|credit|cancellation)(?: of \\S+)? (?:was |is |has been |has )?(?:issued|processed|applied|sent|completed?|on (?:its|the) way|(?:went|gone) through)\\b`,
  "^(?:refunded|cancell?ed|issued|credited)\\b",
].map(pattern);

const WILL = `(?:\\bwill|'ll|\\bgoing to) ${ADVERBS}`;
const PROMISES = {
  refund: pattern(
    `${WILL}(?:refund|reimburse|be refunded|(?:issue|process|send|get|receive) (?:\\S+ ){1,3}refund)\\b|` +
      `\\brefund(?: of \\S+)? will be (?:issued|processed|sent)\\b`,
  ),
  cancel_subscription: pattern(`${WILL}(?:cancel|be cancell?ed)\\b`),
};

const DONE_BY: Partial<Record<ActionType, RegExp>> = { refund: /refund|reimburs/i, cancel_subscription: /cancel/i };

/** A condition governs only its own clause, and "no" only the subject that follows it. */
const CONDITION = /\b(?:if|once|when|whether|until|unless)\b[^,;:—–]*$/i;
const NOT_YET = /\b(?:(?:after|before) (?:the|your|a|it)\b[^,;:—–]*|no (?:\w+ ){0,2}|nothing )$/i;

/** Sentences that say something was done, or will be, when nothing records it. */
export function unsupportedStatements(text: string, support: Support): string[] {
  const sentences = text.split(/(?<=[.!?])\s+|\n/).map((sentence) => sentence.trim());
  return sentences
    .filter((sentence) => !support.facts.some(({ article, value }) => article && value.includes(sentence)))
    .map((sentence) => sentence.replaceAll("’", "'"))
    .flatMap((sentence) => falseStatement(sentence, support) ?? falsePromise(sentence, support) ?? []);
}

function asserted(sentence: string, statement: RegExp, ...hedges: RegExp[]): string[] {
  return Array.from(sentence.matchAll(statement))
    .filter(({ index }) => !hedges.some((hedge) => hedge.test(sentence.slice(Math.max(0, index - 200), index))))
    .map(([words]) => words);
}

function falseStatement(sentence: string, support: Support): string | undefined {
  const statement = [
    ...BY_THE_WRITER.flatMap((statement) => asserted(sentence, statement, CONDITION)),
    ...BY_ANYONE.flatMap((statement) => asserted(sentence, statement, CONDITION, NOT_YET)).filter(
      (words) => !onRecord(words, sentence, support),
    ),
  ].find((words) => !support.done.some(({ type }) => DONE_BY[type]?.test(words)));
  return (
    statement && `"${statement}" says that something was done, and nothing records it. If a record does, name its id.`
  );
}

function falsePromise(sentence: string, { actions }: Support): string | undefined {
  for (const [type, promise] of Object.entries(PROMISES)) {
    const [words] = asserted(sentence, promise, CONDITION);
    if (!words) continue;
    if (!actions.some((action) => action.type === type))
      return `"${words}" promises an action that you do not propose.`;

    const [promised] = type === "refund" ? amountsIn(sentence.slice(sentence.indexOf(words))) : [];
    const proposed = actions.flatMap((action) =>
      action.type === "refund" ? amountsIn(formatMoney(action.amount)) : [],
    );
    if (promised && !proposed.some(({ amount }) => amount === promised.amount)) {
      return `${promised.written} is not the amount that you propose to refund.`;
    }
  }
  return undefined;
}

/** "INV-7 was refunded" is true when INV-7's own record says so. */
function onRecord(statement: string, sentence: string, { facts }: Support): boolean {
  const verb = (statement.split(" ").at(-1) ?? "").toLowerCase().replace("cancelled", "canceled");
  const named = idsIn(sentence);
  return facts.some(({ article, source, value }) => {
    const id = source.slice(source.indexOf(":") + 1).toLowerCase();
    return !article && named.includes(id) && new RegExp(`\\b${verb}`, "i").test(value);
  });
}
