import { openSync, readSync } from "node:fs";
import { z } from "zod";

const Entry = z.object({
  dtype: z.literal("BF16"),
  shape: z.array(z.number()),
  data_offsets: z.tuple([z.number(), z.number()]),
});

export interface Matrix {
  shape: number[];
  values: Float32Array;
}

/** A safetensors file. Nothing is read until it is asked for, as most of a multilingual model is its table of words. */
export interface Weights {
  tensor(name: string): Matrix;
  rows(name: string, indexes: readonly number[]): Matrix;
}

export function openWeights(path: string): Weights {
  const file = openSync(path, "r");
  function read(position: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    readSync(file, bytes, 0, length, position);
    return bytes;
  }
  const start = 8 + Number(read(0, 8).readBigUInt64LE());
  const header: Record<string, unknown> = JSON.parse(read(8, start - 8).toString());

  /** A bfloat16 is the upper half of a float32. */
  function numbers(offset: number, count: number): Float32Array {
    const halves = new Uint16Array(read(start + offset, 2 * count).buffer);
    const wholes = new Uint32Array(count);
    for (let index = 0; index < count; index++) wholes[index] = (halves[index] ?? 0) << 16;
    return new Float32Array(wholes.buffer);
  }

  return {
    tensor(name) {
      const { shape, data_offsets: offsets } = Entry.parse(header[name]);
      return { shape, values: numbers(offsets[0], (offsets[1] - offsets[0]) / 2) };
    },
    rows(name, indexes) {
      const { shape, data_offsets: offsets } = Entry.parse(header[name]);
      const [, width = 0] = shape;
      const values = new Float32Array(indexes.length * width);
      for (const [row, index] of indexes.entries())
        values.set(numbers(offsets[0] + 2 * index * width, width), row * width);
      return { shape: [indexes.length, width], values };
    },
  };
}
