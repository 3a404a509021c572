/** The embedding model, pinned. Thresholds and learned weights elsewhere were fitted to it, and hold for no other. */
export const MODEL = {
  repository: "ibm-granite/granite-embedding-97m-multilingual-r2",
  revision: "d0638e6c9b1f30388df3fd3187951b547c422883",
  /** Names its folders in the cache. */
  name: "granite-embedding-97m-multilingual-r2-d0638e6",
  dimensions: 384,
} as const;

export interface ModelFile {
  name: string;
  bytes: number;
  sha256: string;
}

export const TOKENIZER_FILE: ModelFile = {
  name: "tokenizer.json",
  bytes: 25_301_672,
  sha256: "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f",
};

export const WEIGHTS_FILE: ModelFile = {
  name: "model.safetensors",
  bytes: 194_889_568,
  sha256: "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be",
};

/** A text's meaning, of length one. */
export type Vector = Float32Array;

export function similarity(a: Vector, b: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}
