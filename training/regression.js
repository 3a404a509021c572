// Multinomial logistic regression on examples that each have a `label` (a number), `words` and a `vector`.

/** Vectors lie close together, so their differences are scaled up to count as much as words do. */
const VECTOR_SCALE = 2.5;
const DESCENT = { passes: 60, rate: 0.5 };
const STRIDE = 7_919;

/** Each row lists its features' places and values. Gives a list of weights for each label, of which the first is the bias. */
function fit(rows, size, { labels, penalty }) {
  const weights = labels.map(() => new Float64Array(size));
  for (let pass = 0; pass < DESCENT.passes; pass++) {
    const rate = DESCENT.rate * (1 - pass / DESCENT.passes);
    for (let step = 0; step < rows.length; step++) {
      // The examples are sorted by label, and a prime stride mixes them the same way on every run.
      const { label, places, values } = rows[(step * STRIDE + pass) % rows.length];
      const odds = weights.map((own) => Math.exp(weighted(own, places, values)));
      const total = odds.reduce((sum, value) => sum + value);
      for (const [index, own] of weights.entries()) {
        const error = odds[index] / total - Number(index === label);
        for (let at = 0; at < places.length; at++) own[places[at]] -= rate * error * values[at];
      }
    }
    for (const own of weights) for (let place = 1; place < size; place++) own[place] *= 1 - rate * penalty;
  }
  return weights;
}

function weighted(weights, places, values) {
  let sum = 0;
  for (let at = 0; at < places.length; at++) sum += weights[places[at]] * values[at];
  return sum;
}

/** `mean` is the examples' mean vector, or empty to learn from words alone. */
export function learn(examples, vocabulary, mean, task) {
  const first = 1 + mean.length;
  const placeOf = new Map(vocabulary.map((word, index) => [word, first + index]));
  const rows = examples.map(({ label, words, vector }) => {
    const known = words.flatMap((word) => placeOf.get(word) ?? []);
    const centred = mean.map((middle, index) => VECTOR_SCALE * (vector[index] - middle));
    const places = Int32Array.from([...Array(first).keys(), ...known]);
    return { label, places, values: Float64Array.from([0.5, ...centred, ...known.map(() => known.length ** -0.5)]) };
  });
  const weights = fit(rows, first + vocabulary.length, task);

  const rounded = (value) => Number(value.toFixed(2));
  const meaning = weights.map((own) => mean.map((_, index) => rounded(VECTOR_SCALE * own[1 + index])));
  return {
    bias: weights.map((own, label) => rounded(0.5 * own[0] - weighted(meaning[label], [...mean.keys()], mean))),
    meaning,
    words: Object.fromEntries(vocabulary.map((word) => [word, weights.map((own) => rounded(own[placeOf.get(word)]))])),
  };
}

export function meanOf(examples) {
  return [...examples[0].vector.keys()].map(
    (index) => examples.reduce((sum, { vector }) => sum + vector[index], 0) / examples.length,
  );
}
