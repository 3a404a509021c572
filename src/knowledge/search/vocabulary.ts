/** An article's terms, in order. */
export interface Wording {
  title: readonly string[];
  text: readonly string[];
}

interface Term {
  id: number;
  uses: number;
  /** How many articles hold it. */
  holders: number;
  lastHolder: number;
}

export interface Vocabulary {
  terms: ReadonlyMap<string, Term>;
  uses: number;
  articles: number;
}

/** Counts a library's terms, and gives each article again with a number in place of each term. */
export function vocabularyOf(articles: readonly Wording[]): {
  vocabulary: Vocabulary;
  numbered: { title: Int32Array; text: Int32Array }[];
} {
  const terms = new Map<string, Term>();
  let uses = 0;

  function number(words: readonly string[], article: number): Int32Array {
    const ids = new Int32Array(words.length);
    uses += words.length;
    words.forEach((word, index) => {
      let term = terms.get(word);
      if (!term) {
        term = { id: terms.size, uses: 0, holders: 0, lastHolder: -1 };
        terms.set(word, term);
      }
      term.uses++;
      if (term.lastHolder !== article) term.holders++;
      term.lastHolder = article;
      ids[index] = term.id;
    });
    return ids;
  }

  const numbered = articles.map(({ title, text }, index) => ({
    title: number(title, index),
    text: number(text, index),
  }));
  return { vocabulary: { terms, uses, articles: articles.length }, numbered };
}

/** Up to 1, for a term that one article holds, or none. */
export function rarityOf(term: string, { terms, articles }: Vocabulary): number {
  return Math.log(1 + articles / (terms.get(term)?.holders ?? 1)) / Math.log(1 + articles);
}
