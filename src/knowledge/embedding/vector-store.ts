import { createHash, randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { MODEL, type Vector } from "./model.ts";

const KEY_BYTES = 16;
const RECORD_BYTES = KEY_BYTES + 4 * MODEL.dimensions;
const EXTENSION = ".vectors";

export function keyOf(text: string): string {
  return createHash("sha256").update(text).digest().toString("hex", 0, KEY_BYTES);
}

/** One model's vectors on disk, by the hash of their text. No file is ever changed, so processes can share the folder. */
export interface VectorStore {
  /** Those that it has, whoever wrote them. */
  read(keys: readonly string[]): Promise<Map<string, Vector>>;
  write(vectors: ReadonlyMap<string, Vector>): Promise<void>;
}

export function openVectorStore(folder: string): VectorStore {
  const listed = new Set<string>();
  const fileOf = new Map<string, string>();

  /** What cannot be read is computed again, so a missing or damaged file is no fault. */
  async function recordsIn(file: string): Promise<[string, Buffer][]> {
    const bytes = await readFile(join(folder, file)).catch(() => Buffer.alloc(0));
    if (bytes.length % RECORD_BYTES !== 0) return [];
    return Array.from({ length: bytes.length / RECORD_BYTES }, (_, index) => {
      const record = bytes.subarray(index * RECORD_BYTES, (index + 1) * RECORD_BYTES);
      return [record.toString("hex", 0, KEY_BYTES), record.subarray(KEY_BYTES)];
    });
  }

  async function noteNewFiles(): Promise<void> {
    for (const file of await readdir(folder).catch(() => [])) {
      if (listed.has(file) || !file.endsWith(EXTENSION)) continue;
      for (const [key] of await recordsIn(file)) fileOf.set(key, file);
      listed.add(file);
    }
  }

  return {
    async read(keys) {
      await noteNewFiles();
      const [wanted, found] = [new Set(keys), new Map<string, Vector>()];
      for (const file of new Set(keys.flatMap((key) => fileOf.get(key) ?? []))) {
        for (const [key, bytes] of await recordsIn(file))
          if (wanted.has(key)) found.set(key, new Float32Array(new Uint8Array(bytes).buffer));
      }
      return found;
    },
    async write(vectors) {
      const records = [...vectors].flatMap(([key, vector]) => [Buffer.from(key, "hex"), Buffer.from(vector.buffer)]);
      const path = join(folder, randomUUID());
      await mkdir(folder, { recursive: true });
      await writeFile(path, Buffer.concat(records), { flush: true });
      await rename(path, path + EXTENSION);
    },
  };
}
