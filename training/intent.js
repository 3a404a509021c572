// Fits the weights with which the rules engine tells a request from a threat, a notice or chatter: multinomial logistic
// regression on intent.tsv, once with each message's vector and its words, and once with its words alone.
import { readFile, writeFile } from "node:fs/promises";
import { featuresOf, INTENTS } from "../dist/src/agents/routing/intent.js";
import { withCleanup } from "../dist/src/cli/cleanup.js";
import { readEnvironment } from "../dist/src/cli/environment.js";
import { searchAccess } from "../dist/src/cli/search-access.js";
import { withoutEmails } from "../dist/src/common/emails.js";
import { similarity } from "../dist/src/knowledge/embedding/model.js";
import { createLibrary } from "../dist/src/knowledge/library.js";
import { sentencesOf } from "../dist/src/knowledge/search/sentences.js";

const EXAMPLES = new URL("intent.tsv", import.meta.url);
const WEIGHTS = new URL("../src/agents/routing/intent-weights.json", import.meta.url);
/** A rarer word would only be learned by heart. */
const FEWEST_USES = 3;
/** Vectors lie close together, so their differences are scaled up to count as much as words do. */
const VECTOR_SCALE = 2.5;
const PENALTY = 0.1;
const DESCENT = { passes: 60, rate: 0.5 };
const STRIDE = 7_919;
const [REQUEST, THREAT] = ["request", "threat"].map((intent) => INTENTS.indexOf(intent));

async function readExamples(embed) {
  const example = async (intent, text) => ({ intent, text, words: featuresOf(text), vector: (await embed([text]))[0] });
  const examples = [];
  for (const line of (await readFile(EXAMPLES, "utf8")).trim().split("\n")) {
    const [label, text] = line.split("\t");
    examples.push(await example(INTENTS.indexOf(label), withoutEmails(text)));
  }
  for (const { complaint, threat } of await partsOfThreats(examples, example))
    examples.push({ ...complaint, intent: REQUEST }, threat);
  return examples;
}

/**
 * Most threats come with a complaint, which would be learned as a sign of one. So each is also taught in two parts: the
 * sentence that is most like the threats that stand alone, and the one that is least like them, as a request.
 */
async function partsOfThreats(examples, example) {
  const alone = examples.filter(
    ({ intent, text }) => intent === REQUEST || (intent === THREAT && sentencesOf(text).length === 1),
  );
  const { meaning } = learn(alone, [], meanOf(alone));
  const menace = ({ vector }) => similarity(vector, meaning[THREAT]) - similarity(vector, meaning[REQUEST]);

  const parts = [];
  for (const { text } of examples.filter(({ intent, text }) => intent === THREAT && sentencesOf(text).length > 1)) {
    const sentences = await Promise.all(sentencesOf(text).map((sentence) => example(THREAT, sentence)));
    sentences.sort((a, b) => menace(a) - menace(b));
    parts.push({ complaint: sentences[0], threat: sentences.at(-1) });
  }
  return parts;
}

function meanOf(examples) {
  return [...examples[0].vector.keys()].map(
    (index) => examples.reduce((sum, { vector }) => sum + vector[index], 0) / examples.length,
  );
}

/** Each row lists its features' places and values. Gives a list of weights for each intent, of which the first is the bias. */
function fit(rows, size) {
  const weights = INTENTS.map(() => new Float64Array(size));
  for (let pass = 0; pass < DESCENT.passes; pass++) {
    const rate = DESCENT.rate * (1 - pass / DESCENT.passes);
    for (let step = 0; step < rows.length; step++) {
      // The examples are sorted by label, and a prime stride mixes them the same way on every run.
      const { intent, places, values } = rows[(step * STRIDE + pass) % rows.length];
      const odds = weights.map((own) => Math.exp(weighted(own, places, values)));
      const total = odds.reduce((sum, value) => sum + value);
      for (const [index, own] of weights.entries()) {
        const error = odds[index] / total - Number(index === intent);
        for (let at = 0; at < places.length; at++) own[places[at]] -= rate * error * values[at];
      }
    }
    for (const own of weights) for (let place = 1; place < size; place++) own[place] *= 1 - rate * PENALTY;
  }
  return weights;
}

function weighted(weights, places, values) {
  let sum = 0;
  for (let at = 0; at < places.length; at++) sum += weights[places[at]] * values[at];
  return sum;
}

/** `mean` is the examples' mean vector, or empty to learn from words alone. */
function learn(examples, vocabulary, mean) {
  const first = 1 + mean.length;
  const placeOf = new Map(vocabulary.map((word, index) => [word, first + index]));
  const rows = examples.map(({ intent, words, vector }) => {
    const known = words.flatMap((word) => placeOf.get(word) ?? []);
    const centred = mean.map((middle, index) => VECTOR_SCALE * (vector[index] - middle));
    const places = Int32Array.from([...Array(first).keys(), ...known]);
    return { intent, places, values: Float64Array.from([0.5, ...centred, ...known.map(() => known.length ** -0.5)]) };
  });
  const weights = fit(rows, first + vocabulary.length);

  const rounded = (value) => Number(value.toFixed(2));
  const meaning = weights.map((own) => mean.map((_, index) => rounded(VECTOR_SCALE * own[1 + index])));
  return {
    bias: weights.map((own, intent) => rounded(0.5 * own[0] - weighted(meaning[intent], [...mean.keys()], mean))),
    meaning,
    words: Object.fromEntries(vocabulary.map((word) => [word, weights.map((own) => rounded(own[placeOf.get(word)]))])),
  };
}

const examples = await withCleanup(async (defer) => {
  const meaning = searchAccess(await readEnvironment("."), defer).startMeaning(undefined);
  const library = createLibrary([]);
  const failure = await meaning.whenIndexed(library);
  if (failure) throw new Error(failure);
  return readExamples((await meaning.indexOf(library)).embed);
});
const uses = new Map();
for (const word of examples.flatMap(({ words }) => words)) uses.set(word, (uses.get(word) ?? 0) + 1);
const vocabulary = [...uses.keys()].filter((word) => uses.get(word) >= FEWEST_USES).sort();
const learned = { meaning: learn(examples, vocabulary, meanOf(examples)), words: learn(examples, vocabulary, []) };
await writeFile(WEIGHTS, `${JSON.stringify(learned)}\n`);
console.log(
  `Learned from ${examples.length} examples and ${vocabulary.length} words. Run npm run build to use the weights.`,
);
