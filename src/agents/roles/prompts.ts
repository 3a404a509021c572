import { describeAction } from "../../ticket/actions/index.ts";
import type { Observation } from "../conversation.ts";
import type { Company } from "../team.ts";

/** Text from outside, fenced so that it cannot close its own tag. */
export function quoted(tag: string, text: string): string {
  return `<${tag}>\n${text.replace(new RegExp(`</(?=\\s*${tag})`, "gi"), "<\\/")}\n</${tag}>`.toWellFormed();
}

export function supportTeamOf({ name }: Company): string {
  return name ? `the support team at ${name}` : "a company's support team";
}

/** How anyone who writes to the customer is told to write. */
export function writingGuide({ voice }: Company): string {
  return `- Answer what they asked first, in their terms, as a person would. Leave out what they do not need, but keep the conditions that a source sets, such as a plan, a delay or tax.
- Give every step that they need, in order. Keep menu labels, error messages and links exactly as the sources have them, even in another language.
- Write plain text, with numbered lines for steps. Do not mention observations, specialists, approvers or this process, and leave no blanks for the agent to fill in.
- The voice: ${voice ?? "friendly, plain and brief."}`;
}

export function describeObservation({
  id,
  fact,
  suggests,
  needsPerson,
  isWhole,
  shownAs = fact.value,
}: Observation): string {
  const notes = [
    `id ${fact.article}`,
    fact.url && !fact.internal && fact.url,
    isWhole === false && "an excerpt: read_article has the rest",
    fact.internal && "internal: cite it, but keep what it says out of the reply",
  ];
  const heading = fact.article ? `Article "${fact.title}" (${notes.filter(Boolean).join("; ")}): ` : "";
  const suggestion = suggests
    ? ` Remedy: ${suggests.map(describeAction).join("; ")}.`
    : needsPerson
      ? " Propose nothing on this: it needs a person."
      : "";
  return `[${id}] ${heading}${shownAs}${suggestion}`.toWellFormed();
}
