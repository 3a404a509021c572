// The model's network (ModernBERT; Warner et al. 2024), built for ONNX Runtime from the published weights.
import { Graph } from "./graph.ts";
import { MODEL } from "./model.ts";
import type { Matrix, Weights } from "./weights.ts";

// These are the pinned model's config.json.
const WIDTH = MODEL.dimensions;
const LAYERS = 12;
const HEADS = 12;
const HEAD_WIDTH = WIDTH / HEADS;
const INNER_WIDTH = 1_536;
const GLOBAL_EVERY = 3;
/** How many tokens away a layer can look, and the base of the angles that tell it their positions. */
const SPANS = { global: { reach: Infinity, base: 150_000 }, local: { reach: 64, base: 160_000 } };

const INPUTS = ["tokens", "globalAngles", "globalMask", "localAngles", "localMask"] as const;

export function buildNetwork(weights: Weights): Uint8Array {
  const graph = new Graph();
  const add = (a: string, b: string): string => graph.op("Add", [a, b]);
  const times = (a: string, b: string): string => graph.op("Mul", [a, b]);
  const linear = (input: string, name: string): string => graph.linear(input, weights.tensor(`${name}.weight`));
  // The runtime crashes on a normalisation that has no bias.
  const noBias = graph.floats({ shape: [WIDTH], values: new Float32Array(WIDTH) });
  const normalised = (input: string, name: string): string =>
    graph.op("LayerNormalization", [input, graph.floats(weights.tensor(`${name}.weight`)), noBias]);
  const scale = graph.floats({ shape: [], values: Float32Array.of(HEAD_WIDTH ** -0.5) });

  function rotated(heads: string, angles: string): string {
    const [front, back] = [graph.slice(heads, 2, 0, HEAD_WIDTH / 2), graph.slice(heads, 2, HEAD_WIDTH / 2, HEAD_WIDTH)];
    const turned = graph.op("Concat", [graph.op("Neg", [back]), front], { axis: 2 });
    return add(times(heads, graph.op("Cos", [angles])), times(turned, graph.op("Sin", [angles])));
  }

  function attention(input: string, layer: string, span: keyof typeof SPANS): string {
    const all = graph.op("Reshape", [linear(input, `${layer}.attn.Wqkv`), graph.integers(0, 3 * HEADS, HEAD_WIDTH)]);
    const byHead = graph.op("Transpose", [all], { perm: [1, 0, 2] });
    const part = (index: number): string => graph.slice(byHead, 0, index * HEADS, (index + 1) * HEADS);
    const queries = times(rotated(part(0), `${span}Angles`), scale);
    const keys = graph.op("Transpose", [rotated(part(1), `${span}Angles`)], { perm: [0, 2, 1] });
    const shares = graph.op("Softmax", [add(graph.op("MatMul", [queries, keys]), `${span}Mask`)]);
    const byToken = graph.op("Transpose", [graph.op("MatMul", [shares, part(2)])], { perm: [1, 0, 2] });
    return linear(graph.op("Reshape", [byToken, graph.integers(0, WIDTH)]), `${layer}.attn.Wo`);
  }

  function feedForward(input: string, layer: string): string {
    const both = linear(input, `${layer}.mlp.Wi`);
    const [value, gate] = [graph.slice(both, 1, 0, INNER_WIDTH), graph.slice(both, 1, INNER_WIDTH, 2 * INNER_WIDTH)];
    const inner = times(times(value, graph.op("Sigmoid", [value])), gate);
    // A few tokens have huge values here. Rounded on one scale with those, the rest would be lost.
    const peaks = graph.op("ReduceMax", [graph.op("Abs", [inner])], { axes: [1] });
    return times(linear(graph.op("Div", [inner, peaks]), `${layer}.mlp.Wo`), peaks);
  }

  let state = normalised("tokens", "embeddings.norm");
  for (let index = 0; index < LAYERS; index++) {
    const layer = `layers.${index}`;
    const input = index === 0 ? state : normalised(state, `${layer}.attn_norm`);
    state = add(state, attention(input, layer, index % GLOBAL_EVERY === 0 ? "global" : "local"));
    state = add(state, feedForward(normalised(state, `${layer}.mlp_norm`), layer));
  }
  return graph.encode(INPUTS, graph.op("LpNormalization", [normalised(state, "final_norm")]));
}

/** Several texts' tokens run as one sequence, in which no token sees another text's. */
export function inputsFor(texts: readonly number[][], weights: Weights): Record<(typeof INPUTS)[number], Matrix> {
  const positions = texts.flatMap((tokens) => tokens.map((_, position) => position));
  return {
    tokens: weights.rows("embeddings.tok_embeddings.weight", texts.flat()),
    globalAngles: anglesOf(positions, SPANS.global.base),
    globalMask: maskOf(texts, SPANS.global.reach),
    localAngles: anglesOf(positions, SPANS.local.base),
    localMask: maskOf(texts, SPANS.local.reach),
  };
}

function anglesOf(positions: readonly number[], base: number): Matrix {
  const half = Array.from({ length: HEAD_WIDTH / 2 }, (_, index) => base ** ((-2 * index) / HEAD_WIDTH));
  const steps = Float32Array.from([...half, ...half]);
  const values = new Float32Array(positions.length * HEAD_WIDTH);
  for (const [row, position] of positions.entries())
    values.set(
      steps.map((step) => step * position),
      row * HEAD_WIDTH,
    );
  return { shape: [positions.length, HEAD_WIDTH], values };
}

function maskOf(texts: readonly number[][], reach: number): Matrix {
  const size = texts.flat().length;
  const values = new Float32Array(size * size).fill(-1e9);
  let start = 0;
  for (const { length } of texts) {
    const end = start + length;
    for (let row = start; row < end; row++)
      values.fill(0, row * size + Math.max(start, row - reach), row * size + Math.min(end, row + reach + 1));
    start = end;
  }
  return { shape: [size, size], values };
}
