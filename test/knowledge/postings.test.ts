import fc from "fast-check";
import { expect, test } from "vitest";
import { createPostings } from "../../src/knowledge/search/postings.ts";

const TERMS = 5;
const term = fc.nat(TERMS - 1);

/** BM25 as a textbook gives it, with each pair written out as a word. */
function plainScores(documents: number[][], wanted: string) {
  const words = documents.map((terms) => [
    ...terms.map(String),
    ...terms.slice(1).map((next, i) => `${terms[i]}+${next}`),
  ]);
  const lengths = words.map((all) => new Set(all).size);
  const mean = lengths.reduce((a, b) => a + b, 0) / words.length;
  const holders = words.filter((all) => all.includes(wanted)).length;
  const rarity = Math.log(1 + (words.length - holders + 0.5) / (holders + 0.5));
  return words.map((all) => {
    const count = all.filter((word) => word === wanted).length;
    return count && (rarity * count * 2.2) / (count + 1.2 * (0.3 + (0.7 * new Set(all).size) / mean));
  });
}

test("the index scores any term or pair as plain BM25 does", () => {
  fc.assert(
    fc.property(
      fc.array(fc.array(term)),
      term,
      fc.option(term, { nil: undefined, freq: 2 }),
      (documents, first, next) => {
        const scores = new Float64Array(documents.length);
        createPostings(
          documents.map((terms) => Int32Array.from(terms)),
          TERMS,
        ).score(scores, 1, first, next);

        const expected = plainScores(documents, next === undefined ? `${first}` : `${first}+${next}`);
        expect([...scores]).toEqual(expected.map((score) => expect.closeTo(score, 9)));
      },
    ),
  );
});
