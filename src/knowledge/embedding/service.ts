import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { errorCode } from "../../common/errors.ts";
import { loadEncoder } from "./encoder.ts";
import type { Vector } from "./model.ts";
import { keyOf, openVectorStore } from "./vector-store.ts";
import { createVectorTable } from "./vector-table.ts";

/** A popular passage's sentences are asked for again and again. A ticket's vectors must not linger once it is erased. */
const RECENT = { max: 2_000, ttl: 60_000, ttlAutopurge: true };

/** What the model's process does for the bot. */
export interface EmbeddingService {
  embed(texts: readonly string[]): Promise<Vector[]>;
  /** Each text's row in the index, or null if its vector has yet to be computed. */
  findRows(texts: readonly string[]): Promise<(number | null)[]>;
  /** Computes and stores the vectors that are missing. `unsaved` is why they could not be stored. */
  addRows(texts: readonly string[]): Promise<{ rows: number[]; unsaved?: string | undefined }>;
  /** For each vector, its similarity to every row. */
  compare(vectors: readonly Vector[]): Promise<Float32Array[]>;
}

export async function openEmbeddingService(modelFolder: string, vectorsFolder: string): Promise<EmbeddingService> {
  const encode = await loadEncoder(modelFolder);
  const table = await createVectorTable();
  const store = openVectorStore(vectorsFolder);
  // Lists what is stored now, while the bot is still reading its articles.
  await store.read([]);
  const recent = new LRUCache<string, Promise<Vector[]>>(RECENT);

  async function findRows(texts: readonly string[]): Promise<(number | null)[]> {
    const keys = texts.map(keyOf);
    for (const [key, vector] of await store.read(keys.filter((key) => table.rowOf(key) === undefined)))
      table.add(key, vector);
    return keys.map((key) => table.rowOf(key) ?? null);
  }

  return {
    embed(texts) {
      const key = keyOf(JSON.stringify(texts));
      const vectors = recent.get(key) ?? encode(texts);
      recent.set(key, vectors);
      return vectors;
    },
    findRows,
    async addRows(texts) {
      // Another worker may have stored some of them since they were found to be missing.
      const known = await findRows(texts);
      const computed = new Map<string, Vector>();
      for (const text of new Set(texts.filter((_, index) => known[index] === null))) {
        // Tickets get a turn between two passages.
        await setImmediate();
        for (const vector of await encode([text])) computed.set(keyOf(text), vector);
      }
      for (const [key, vector] of computed) table.add(key, vector);
      const unsaved = computed.size > 0 ? await store.write(computed).then(() => undefined, errorCode) : undefined;
      return { rows: texts.flatMap((text) => table.rowOf(keyOf(text)) ?? []), unsaved };
    },
    compare: table.compare,
  };
}
