// What a reply in the thread is, read without a language model.

import { emailsIn } from "../../common/emails.ts";
import { idsIn } from "../../common/ids.ts";
import { wordsOf } from "../../common/words.ts";
import type { Searcher } from "../../knowledge/search/searcher.ts";
import { sentencesOf, shortened } from "../../knowledge/search/sentences.ts";
import type { EscalationOf } from "../../ticket/escalations/index.ts";
import type { ThreadReply } from "../../ticket/intake/index.ts";
import type { ReplyMeaning } from "../../ticket/replies/index.ts";
import { readMessage } from "../../tools/reading/message.ts";
import { type Classifier, classify, likeliest, pairFeatures } from "./classifier.ts";
import { wordsToSearch } from "./request.ts";
import weights from "./weights/replies.json" with { type: "json" };

const LABELS = ["question", "detail", "instruction", "retry", "rewrite", "take_over", "remark", "yes", "no"] as const;
type Label = (typeof LABELS)[number];

export const REPLY: Classifier<Label> = { labels: LABELS, featuresOf: pairFeatures, weights };

/** Taking over closes the ticket, and a harmless reply lets money move, so both must be surer than the rest. */
const SURE = { takeOver: 0.6, harmless: 0.9 };
/** Of a long reply, this many sentences at each end are read on their own. */
const SENTENCES_AT_EACH_END = 3;
/** A longer reply that names a choice may be saying something else about it. */
const MAX_WORDS_IN_A_CHOICE = 8;

export type Understood = Pick<ReplyMeaning, "kind" | "isHarmless" | "answers">;

export async function understandByCode(
  reply: Pick<ThreadReply, "text" | "mentionsBot">,
  questions: readonly EscalationOf<"question">[],
  searcher: Pick<Searcher, "embed">,
): Promise<Understood> {
  const words = wordsToSearch(readMessage(reply.text));
  const hasClue = emailsIn(reply.text).length + idsIn(reply.text).length > 0;
  if (wordsOf(words).length === 0)
    return hasClue ? { kind: "detail", isHarmless: false } : { kind: "remark", isHarmless: true };

  const all = sentencesOf(shortened(words));
  const sentences = [...new Set([...all.slice(0, SENTENCES_AT_EACH_END), ...all.slice(-SENTENCES_AT_EACH_END)])];
  const [whole, ...parts] = await classify(REPLY, all.length > 1 ? [words, ...sentences] : [words], searcher);
  if (!whole) throw new Error("The classifier gave no result.");

  const [label, chance] = likeliest(whole);
  const answers = hasClue ? undefined : answerIn(words, label, questions);
  if (answers) return { kind: "answer", isHarmless: false, answers };

  // "Thanks! By the way, they have disputed it" is mostly thanks, so each sentence must be harmless too.
  const harmless = (chances: typeof whole): number =>
    chances.remark + chances.retry + chances.rewrite + chances.take_over;
  const isHarmless = !hasClue && [whole, ...parts].every((chances) => harmless(chances) >= SURE.harmless);
  // A question that mentions a colleague and not Backline is for the colleague.
  const isForColleague = label === "question" && !reply.mentionsBot && /^@[UWS][A-Z0-9]{4,}/.test(reply.text);
  if (label === "remark" || label === "yes" || isForColleague)
    return { kind: hasClue ? "detail" : "remark", isHarmless };
  if (label === "no" || (label === "take_over" && chance < SURE.takeOver)) return { kind: "detail", isHarmless: false };
  return { kind: label, isHarmless };
}

/** With several questions open, code cannot tell which a reply is for. */
function answerIn(
  words: string,
  label: Label,
  [question, another]: readonly EscalationOf<"question">[],
): Understood["answers"] {
  if (!question || another) return undefined;

  const { id: escalationId, choices, cause } = question;
  const answer = (text: string | undefined): Understood["answers"] => (text ? { escalationId, text } : undefined);
  if (cause === "confirm_account" && (label === "yes" || label === "no"))
    return answer(choices.at(label === "yes" ? 0 : -1));
  if (choices.length === 0)
    return answer(cause !== "follow_up" && ["detail", "yes", "no"].includes(label) ? words : undefined);

  const exact = choices.find((choice) => wordsOf(choice).join() === wordsOf(words).join());
  const said = wordsOf(words);
  if (exact || !["detail", "yes", "remark"].includes(label) || said.length > MAX_WORDS_IN_A_CHOICE)
    return answer(exact);
  // A choice is named by its first word, where no other choice has that word.
  const named = choices.filter((choice) => {
    const [first = ""] = wordsOf(choice);
    return said.includes(first) && choices.filter((other) => wordsOf(other).includes(first)).length === 1;
  });
  return named.length === 1 && named[0] !== choices.at(-1) ? answer(named[0]) : undefined;
}
