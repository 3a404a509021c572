import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { MODEL, TOKENIZER_FILE, type Vector, WEIGHTS_FILE } from "./model.ts";
import { buildNetwork, inputsFor } from "./network.ts";
import { loadNetwork } from "./runtime.ts";
import { openWeights } from "./weights.ts";

/** A model this small gains little from more. */
const MAX_THREADS = 4;
const MAX_TOKENS = 512;
/** Text past this would be cut anyway, so it is not tokenised. */
const MAX_CHARACTERS = 6 * MAX_TOKENS;
/** Short texts run faster together, until attention's cost, which grows with the square, takes over. */
const BATCH_TOKENS = 160;

/** Rounding makes a vector depend slightly on the texts beside it. The same list always gives the same vectors. */
export type Encode = (texts: readonly string[]) => Promise<Vector[]>;

export async function loadEncoder(folder: string): Promise<Encode> {
  const weights = openWeights(join(folder, WEIGHTS_FILE.name));
  const run = await loadNetwork(buildNetwork(weights), Math.min(MAX_THREADS, availableParallelism()));
  const tokenizer = new Tokenizer(JSON.parse(await readFile(join(folder, TOKENIZER_FILE.name), "utf8")), {});

  function tokensOf(text: string): number[] {
    const { ids } = tokenizer.encode(text.slice(0, MAX_CHARACTERS));
    // The last token marks the end, so it stays.
    return ids.toSpliced(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
  }

  return async (texts) => {
    const vectors: Vector[] = [];
    for (const batch of batchesOf(texts.map(tokensOf))) {
      const states = await run(inputsFor(batch, weights));
      // A text's vector is the state of its first token.
      let start = 0;
      for (const { length } of batch) {
        vectors.push(states.slice(start * MODEL.dimensions, (start + 1) * MODEL.dimensions));
        start += length;
      }
    }
    return vectors;
  };
}

function batchesOf(texts: readonly number[][]): number[][][] {
  const batches: number[][][] = [];
  for (const tokens of texts) {
    const last = batches.at(-1);
    if (last && last.flat().length + tokens.length <= BATCH_TOKENS) last.push(tokens);
    else batches.push([tokens]);
  }
  return batches;
}
