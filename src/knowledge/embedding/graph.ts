import protobuf from "protobufjs";
import type { Matrix } from "./weights.ts";

/** The fields of ONNX's file format that are written here, under the numbers that its specification gives them. */
const ModelProto = protobuf
  .parse(`syntax = "proto2";
    message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
    message Opset { optional string domain = 1; optional int64 version = 2; }
    message Graph {
      repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
      repeated Value inputs = 11; repeated Value outputs = 12;
    }
    message Node {
      repeated string inputs = 1; repeated string outputs = 2; optional string op = 4;
      repeated Attribute attributes = 5; optional string domain = 7;
    }
    message Attribute {
      optional string name = 1; optional float float = 2; optional int64 int = 3; repeated int64 ints = 8;
      optional int32 type = 20;
    }
    message Tensor { repeated int64 shape = 1; optional int32 type = 2; optional string name = 8; optional bytes data = 9; }
    message Value { optional string name = 1; optional Type type = 2; }
    message Type { optional TensorType tensor = 1; }
    message TensorType { optional int32 type = 1; }`)
  .root.lookupType("Model");

const ELEMENT = { float: 1, int8: 3, int64: 7 };
const ATTRIBUTE = { float: 1, int: 2, ints: 7 };
const MICROSOFT = "com.microsoft";
const QUANTIZED_PRODUCT = "DynamicQuantizeMatMul";
/** Seven bits, because processors without VNNI overflow when they multiply by eight-bit weights. */
const LARGEST_WEIGHT = 63;

type Attributes = Record<string, number | number[]>;

/** A network for ONNX Runtime, built a step at a time. Each method gives the name of the value that it makes. */
export class Graph {
  readonly #nodes: object[] = [];
  readonly #constants: object[] = [];

  op(op: string, inputs: string[], attributes: Attributes = {}): string {
    const output = `value${this.#nodes.length}`;
    const domain = op === QUANTIZED_PRODUCT ? MICROSOFT : "";
    this.#nodes.push({ op, domain, inputs, outputs: [output], attributes: Object.entries(attributes).map(attribute) });
    return output;
  }

  floats({ shape, values }: Matrix): string {
    return this.#constant(ELEMENT.float, shape, values);
  }

  integers(...values: number[]): string {
    return this.#constant(ELEMENT.int64, [values.length], BigInt64Array.from(values, BigInt));
  }

  /** `input` times the transpose of `weight`, in whole numbers, which is faster and takes a quarter of the memory. */
  linear(input: string, weight: Matrix): string {
    const [outputs = 0, inputs = 0] = weight.shape;
    const [whole, scales] = [new Int8Array(inputs * outputs), new Float32Array(outputs)];
    for (let output = 0; output < outputs; output++) {
      const row = weight.values.subarray(output * inputs, (output + 1) * inputs);
      const scale = largestMagnitude(row) / LARGEST_WEIGHT || 1;
      scales[output] = scale;
      for (let index = 0; index < inputs; index++)
        whole[index * outputs + output] = Math.round((row[index] ?? 0) / scale);
    }
    return this.op(QUANTIZED_PRODUCT, [
      input,
      this.#constant(ELEMENT.int8, [inputs, outputs], whole),
      this.floats({ shape: [outputs], values: scales }),
    ]);
  }

  slice(input: string, axis: number, from: number, to: number): string {
    return this.op("Slice", [input, this.integers(from), this.integers(to), this.integers(axis)]);
  }

  /** The finished network, as the bytes of an ONNX file. */
  encode(inputs: readonly string[], output: string): Uint8Array {
    const value = (name: string): object => ({ name, type: { tensor: { type: ELEMENT.float } } });
    const graph = {
      nodes: this.#nodes,
      constants: this.#constants,
      inputs: inputs.map(value),
      outputs: [value(output)],
    };
    const opsets = [{ version: 17 }, { domain: MICROSOFT, version: 1 }];
    return ModelProto.encode({ irVersion: 8, opsets, graph: { name: "model", ...graph } }).finish();
  }

  #constant(type: number, shape: number[], { buffer, byteOffset, byteLength }: ArrayBufferView): string {
    const name = `constant${this.#constants.length}`;
    this.#constants.push({ name, type, shape, data: new Uint8Array(buffer, byteOffset, byteLength) });
    return name;
  }
}

/** A plain loop, because a callback for each of the model's 28 million weights slows every start. */
function largestMagnitude(values: Float32Array): number {
  let largest = 0;
  for (let index = 0; index < values.length; index++) largest = Math.max(largest, Math.abs(values[index] ?? 0));
  return largest;
}

function attribute([name, value]: [string, number | number[]]): object {
  if (Array.isArray(value)) return { name, type: ATTRIBUTE.ints, ints: value };
  return Number.isInteger(value)
    ? { name, type: ATTRIBUTE.int, int: value }
    : { name, type: ATTRIBUTE.float, float: value };
}
