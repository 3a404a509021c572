import { oneLine } from "../../common/words.ts";
import type { Doubt, Search } from "./searches.ts";

const QUESTION_LENGTH = 200;

const REASONS: Record<Doubt, (question: string) => string> = {
  unrelated: (question) => `No article was found that is about ${question}.`,
  unsure: (question) => `Some articles come close, but none clearly answers ${question}.`,
  rivals: (question) => `Several articles fit ${question} about equally, so a person should choose.`,
  internal: (question) => `The best match for ${question} is an internal article, so a person must word the reply.`,
};

/** Why a question got no answer. It is quoted when the ticket asks others too. */
export function whyUnanswered({ question, doubt }: Search, isOnlyQuestion: boolean): string {
  return REASONS[doubt ?? "unsure"](isOnlyQuestion ? "this" : `“${oneLine(question, QUESTION_LENGTH)}”`);
}

export function caveatOn({ by, doubt }: Search): string | undefined {
  if (by === "meaning" || doubt === "internal") return undefined;
  return "The search was by words only, so it can miss an article in other words or another language.";
}
