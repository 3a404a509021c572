// Fits the weights of the rules engine's classifiers, each from the examples in NAME.tsv: once with each text's vector and
// its words, and once with its words alone. Give names to fit only those.
import { readFile, writeFile } from "node:fs/promises";
import { FAULT } from "../dist/src/agents/routing/faults.js";
import { INTENT } from "../dist/src/agents/routing/intent.js";
import { REPLY } from "../dist/src/agents/routing/replies.js";
import { WISH } from "../dist/src/agents/routing/wishes.js";
import { withCleanup } from "../dist/src/cli/cleanup.js";
import { readEnvironment } from "../dist/src/cli/environment.js";
import { searchAccess } from "../dist/src/cli/search-access.js";
import { withoutEmails } from "../dist/src/common/emails.js";
import { similarity } from "../dist/src/knowledge/embedding/model.js";
import { createLibrary } from "../dist/src/knowledge/library.js";
import { sentencesOf } from "../dist/src/knowledge/search/sentences.js";
import { learn, meanOf } from "./regression.js";

/** A word with fewer uses would only be learned by heart. `more` derives further examples, and `centreOn` stores a label's mean vector. */
const TASKS = {
  intent: { ...INTENT, fewestUses: 3, penalty: 0.1, more: partsOfThreats },
  faults: { ...FAULT, fewestUses: 2, penalty: 0.1, centreOn: "outage" },
  replies: { ...REPLY, fewestUses: 2, penalty: 0.02 },
  wishes: { ...WISH, fewestUses: 2, penalty: 0.02 },
};

/**
 * Most threats come with a complaint, which would be learned as a sign of one. So each is also taught in two parts: the
 * sentence that is most like the threats that stand alone, and the one that is least like them, as a request.
 */
async function partsOfThreats(examples, example) {
  const [REQUEST, THREAT] = ["request", "threat"].map((name) => INTENT.labels.indexOf(name));
  const alone = examples.filter(
    ({ label, text }) => label === REQUEST || (label === THREAT && sentencesOf(text).length === 1),
  );
  const { meaning } = learn(alone, [], meanOf(alone), TASKS.intent);
  const menace = ({ vector }) => similarity(vector, meaning[THREAT]) - similarity(vector, meaning[REQUEST]);

  const parts = [];
  for (const { text } of examples.filter(({ label, text }) => label === THREAT && sentencesOf(text).length > 1)) {
    const sentences = await Promise.all(sentencesOf(text).map((sentence) => example(THREAT, sentence)));
    sentences.sort((a, b) => menace(a) - menace(b));
    parts.push({ ...sentences[0], label: REQUEST }, sentences.at(-1));
  }
  return parts;
}

function centreOf(examples) {
  return meanOf(examples).map((value) => Number(value.toFixed(4)));
}

async function train(name, embed) {
  const task = TASKS[name];
  const example = async (label, text) => ({
    label,
    text,
    words: task.featuresOf(text),
    vector: (await embed([text]))[0],
  });
  const examples = [];
  for (const line of (await readFile(new URL(`${name}.tsv`, import.meta.url), "utf8")).trim().split("\n")) {
    const [label, text] = line.split("\t");
    examples.push(await example(task.labels.indexOf(label), withoutEmails(text)));
  }
  examples.push(...((await task.more?.(examples, example)) ?? []));

  const uses = new Map();
  for (const word of examples.flatMap(({ words }) => words)) uses.set(word, (uses.get(word) ?? 0) + 1);
  const vocabulary = [...uses.keys()].filter((word) => uses.get(word) >= task.fewestUses).sort();
  const weights = {
    meaning: learn(examples, vocabulary, meanOf(examples), task),
    words: learn(examples, vocabulary, [], task),
    centre: task.centreOn && centreOf(examples.filter(({ label }) => task.labels[label] === task.centreOn)),
  };
  await writeFile(
    new URL(`../src/agents/routing/weights/${name}.json`, import.meta.url),
    `${JSON.stringify(weights)}\n`,
  );
  console.log(`Learned ${name} from ${examples.length} examples and ${vocabulary.length} words.`);
}

await withCleanup(async (defer) => {
  const meaning = searchAccess(await readEnvironment("."), defer).startMeaning(undefined);
  const library = createLibrary([]);
  const failure = await meaning.whenIndexed(library);
  if (failure) throw new Error(failure);
  const { embed } = await meaning.indexOf(library);
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TASKS)) await train(name, embed);
});
console.log("Run npm run build to use the weights.");
