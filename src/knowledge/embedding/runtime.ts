import ort from "onnxruntime-node";
import type { Matrix } from "./weights.ts";

/** Loads an ONNX network that has one output. */
export async function loadNetwork(
  bytes: Uint8Array,
  threads: number,
): Promise<(inputs: Record<string, Matrix>) => Promise<Float32Array>> {
  const session = await ort.InferenceSession.create(bytes, {
    intraOpNumThreads: threads,
    // Texts differ in length, so memory planned for one is no use to the next.
    enableMemPattern: false,
  });
  return async (inputs) => {
    const tensors = Object.entries(inputs).map(([name, { values, shape }]) => [name, new ort.Tensor(values, shape)]);
    const [output] = Object.values(await session.run(Object.fromEntries(tensors)));
    if (!(output?.data instanceof Float32Array)) throw new Error("The network gave no output.");
    return output.data;
  };
}
