import { Graph } from "./graph.ts";
import { MODEL, type Vector } from "./model.ts";
import { loadNetwork } from "./runtime.ts";

/** The table grows a block at a time, so it is never copied. */
const BLOCK_ROWS = 2_048;
const WIDTH = MODEL.dimensions;

/** The vectors that searches run against. A key keeps its row for as long as the process lives. */
export interface VectorTable {
  rowOf(key: string): number | undefined;
  add(key: string, vector: Vector): void;
  /** For each vector, its similarity to every row. */
  compare(vectors: readonly Vector[]): Promise<Float32Array[]>;
}

export async function createVectorTable(): Promise<VectorTable> {
  const graph = new Graph();
  const multiply = await loadNetwork(
    graph.encode(["queries", "rows"], graph.op("Gemm", ["queries", "rows"], { transB: 1 })),
    1,
  );
  const rows = new Map<string, number>();
  const blocks: Float32Array[] = [];

  return {
    rowOf: (key) => rows.get(key),
    add(key, vector) {
      if (rows.has(key)) return;
      const place = rows.size % BLOCK_ROWS;
      if (place === 0) blocks.push(new Float32Array(BLOCK_ROWS * WIDTH));
      blocks.at(-1)?.set(vector, place * WIDTH);
      rows.set(key, rows.size);
    },
    async compare(vectors) {
      const { size } = rows;
      const queries = { shape: [vectors.length, WIDTH], values: Float32Array.from(vectors.flatMap((one) => [...one])) };
      const results = vectors.map(() => new Float32Array(size));
      for (const [index, block] of blocks.slice().entries()) {
        const count = Math.min(BLOCK_ROWS, size - index * BLOCK_ROWS);
        const products = await multiply({
          queries,
          rows: { shape: [count, WIDTH], values: block.subarray(0, count * WIDTH) },
        });
        for (const [query, result] of results.entries())
          result.set(products.subarray(query * count, (query + 1) * count), index * BLOCK_ROWS);
      }
      return results;
    },
  };
}
