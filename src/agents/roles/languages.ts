import { languageName } from "../../common/words.ts";
import { languageOf } from "../../knowledge/language.ts";
import type { Library } from "../../knowledge/library.ts";
import { latestPlan } from "../../ticket/plans/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import type { Team } from "../team.ts";

/** How many articles, spread over the library, tell its language. */
const LANGUAGE_SAMPLE = 10;

const known = new WeakMap<Library, Promise<string>>();

export function languageOfArticles(library: Library): Promise<string> {
  const language = known.get(library) ?? sampledLanguage(library);
  known.set(library, language);
  return language;
}

async function sampledLanguage({ articles }: Library): Promise<string> {
  const originals = articles.filter(({ translationOf }) => !translationOf);
  const step = Math.ceil(originals.length / LANGUAGE_SAMPLE);
  const sample = originals
    .filter((_, index) => index % step === 0)
    .map(({ passages }) => passages[0]?.text.slice(0, 100));
  return languageName((await languageOf(sample.join("\n"))) ?? "en");
}

/** The language that findings and translations are written in. */
export async function deskLanguage({ company, library }: Team): Promise<string> {
  return company.language ?? languageOfArticles(library);
}

/** As a sentence for a prompt. Only triage can tell it from the language of a colleague who relays the ticket. */
export function customersLanguage(ticket: Ticket): string {
  const language = latestPlan(ticket)?.language;
  return language
    ? `The customer's language is ${language}.`
    : "The customer's language is the one that they wrote in.";
}
