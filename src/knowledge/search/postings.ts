/** The usual BM25 constants: how soon repeats stop counting, and how much a long document is marked down. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.7;

/** One field of every document, searchable by a term or by two terms side by side. */
export interface Postings {
  /** Adds each document's BM25 score for the term, or for the term followed by `next`, to `scores`. */
  score(scores: Float64Array, weight: number, term: number, next?: number): void;
}

interface Pairs {
  owners: Int32Array;
  next: Int32Array;
}

/**
 * Terms are numbers below `termCount`. Every use of a term is a slot in flat, sorted arrays: a search library that keeps
 * an object for each pair of words needs gigabytes for a few thousand articles.
 */
export function createPostings(documents: readonly Int32Array[], termCount: number): Postings {
  const starts = startsOf(documents, termCount);
  const { owners, previous } = usesByTerm(documents, starts);
  const pairs = usesByPair(owners, previous, starts);

  const lengths = lengthsOf(documents.length, starts, owners, pairs);
  const mean = lengths.reduce((total, length) => total + length, 0) / documents.length;
  const damping = lengths.map((length) => SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length) / mean));

  return {
    score(scores, weight, term, next) {
      const [from, to] = [at(starts, term), at(starts, term + 1)];
      const uses =
        next === undefined
          ? owners.subarray(from, to)
          : pairs.owners.subarray(
              firstAtLeast(next, pairs.next, from, to),
              firstAtLeast(next + 1, pairs.next, from, to),
            );
      addScores(scores, weight, uses, damping);
    },
  };
}

function at(array: Int32Array, index: number): number {
  return array[index] ?? 0;
}

/** Each term's uses take the slots from its start up to the next term's. */
function startsOf(documents: readonly Int32Array[], termCount: number): Int32Array {
  const starts = new Int32Array(termCount + 1);
  for (const terms of documents) for (const term of terms) starts[term + 1] = at(starts, term + 1) + 1;
  for (let term = 1; term <= termCount; term++) starts[term] = at(starts, term) + at(starts, term - 1);
  return starts;
}

/** For each use, its document and the term before it. Sorted by term, then document. */
function usesByTerm(
  documents: readonly Int32Array[],
  starts: Int32Array,
): { owners: Int32Array; previous: Int32Array } {
  const owners = new Int32Array(at(starts, starts.length - 1));
  const previous = new Int32Array(owners.length);
  const free = starts.slice();
  for (const [document, terms] of documents.entries()) {
    let before = -1;
    for (const term of terms) {
      const slot = at(free, term);
      free[term] = slot + 1;
      owners[slot] = document;
      previous[slot] = before;
      before = term;
    }
  }
  return { owners, previous };
}

/** Sorted by term, then the term after it, then document. A document's last word has `termCount` after it. */
function usesByPair(owners: Int32Array, previous: Int32Array, starts: Int32Array): Pairs {
  const termCount = starts.length - 1;
  const pairs = { owners: new Int32Array(owners.length), next: new Int32Array(owners.length).fill(termCount) };
  const free = starts.slice();
  for (let second = 0; second < termCount; second++) {
    for (let use = at(starts, second); use < at(starts, second + 1); use++) {
      const first = at(previous, use);
      if (first < 0) continue;
      const slot = at(free, first);
      free[first] = slot + 1;
      pairs.owners[slot] = at(owners, use);
      pairs.next[slot] = second;
    }
  }
  return pairs;
}

/** A document's length is its number of different terms and pairs. */
function lengthsOf(documentCount: number, starts: Int32Array, owners: Int32Array, pairs: Pairs): Float64Array {
  const termCount = starts.length - 1;
  const lengths = new Float64Array(documentCount);
  for (let term = 0; term < termCount; term++) {
    for (let start = at(starts, term), slot = start; slot < at(starts, term + 1); slot++) {
      const owner = at(owners, slot);
      if (slot === start || owner !== owners[slot - 1]) lengths[owner] = (lengths[owner] ?? 0) + 1;

      const pairOwner = at(pairs.owners, slot);
      const repeat = slot > start && pairOwner === pairs.owners[slot - 1] && pairs.next[slot] === pairs.next[slot - 1];
      if (pairs.next[slot] !== termCount && !repeat) lengths[pairOwner] = (lengths[pairOwner] ?? 0) + 1;
    }
  }
  return lengths;
}

function firstAtLeast(value: number, sorted: Int32Array, from: number, to: number): number {
  let [low, high] = [from, to];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (at(sorted, middle) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `uses` names a document once for each time that it holds the term. */
function addScores(scores: Float64Array, weight: number, uses: Int32Array, damping: Float64Array): void {
  let holders = Math.min(1, uses.length);
  for (let index = 1; index < uses.length; index++) holders += Number(uses[index] !== uses[index - 1]);
  const most = weight * (SATURATION + 1) * Math.log(1 + (scores.length - holders + 0.5) / (holders + 0.5));

  for (let index = 0; index < uses.length; ) {
    const document = at(uses, index);
    let count = 0;
    for (; index < uses.length && uses[index] === document; index++) count++;
    scores[document] = (scores[document] ?? 0) + (most * count) / (count + (damping[document] ?? 0));
  }
}
