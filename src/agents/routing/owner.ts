import { summaryOf } from "../../knowledge/article.ts";
import { similarity } from "../../knowledge/embedding/model.ts";
import type { Searcher } from "../../knowledge/search/searcher.ts";
import { termsOf } from "../../knowledge/search/terms.ts";
import { reads, type SearchResult } from "../retrieval.ts";
import type { Specialist } from "../team.ts";

/** What a word that is also in the scope adds to a similarity. */
const SHARED_WORD = 0.03;
const OPENING_LENGTH = 300;

/** The specialist whose knowledge base holds the best article. Of several that do, the one whose scope is nearest. */
export async function ownerOf(
  { search, article }: SearchResult,
  specialists: readonly Specialist[],
  searcher: Searcher,
): Promise<Specialist | undefined> {
  const readers = article ? specialists.filter((specialist) => reads(specialist, article.kb)) : [];
  if (!article || readers.length < 2) return readers[0];

  const opening = summaryOf(article) || article.passages[0]?.text.slice(0, OPENING_LENGTH);
  const texts = [search.question, article.title, `${article.title}\n${opening}`];
  const nearness = await Promise.all(readers.map(({ scope }) => nearnessOf(texts, scope, searcher)));
  // A tie goes to the last. In the packaged team that is tech, as a question about money would have said so.
  return readers[nearness.lastIndexOf(Math.max(...nearness))];
}

/** A scope lists several things, and a text need only be near one of them. */
async function nearnessOf(texts: readonly string[], scope: string, { embed }: Searcher): Promise<number> {
  const terms = new Set(termsOf(scope));
  const byWords =
    SHARED_WORD * texts.flatMap((text) => [...new Set(termsOf(text))]).filter((term) => terms.has(term)).length;
  if (!embed) return byWords;

  const [asked, items] = await Promise.all([embed(texts), embed(scope.split(/[,.;、。]\s*/).filter(Boolean))]);
  return asked.reduce((sum, text) => sum + Math.max(0, ...items.map((item) => similarity(item, text))), byWords);
}
