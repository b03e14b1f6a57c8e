import type { Graph } from './onnx.js';

/** A linear layer as PyTorch stores it: one row of `weight` for each output. */
export interface Linear {
  weight: Float32Array;
  bias: Float32Array;
}

/** Applies linear layers to one input, sharing the work of preparing it. */
export type Dense = (graph: Graph, input: string, layers: Linear[]) => string[];

export const exactDense: Dense = (graph, input, layers) =>
  layers.map(({ weight, bias }) => {
    const matrix = graph.constant(weight, [bias.length, weight.length / bias.length]);
    return graph.op('Gemm', [input, matrix, graph.constant(bias)], { transB: 1 });
  });

const BLOCK = Number(process.env.BLK ?? 64);
/** Without VNNI, x86 adds two byte products in 16 bits. With weights up to 64 that sum cannot saturate. */
const WEIGHT_LIMIT = 64;

/** Multiplies each block of values by the orthonormal Hadamard matrix, in place. */
function rotate(values: Float32Array): Float32Array {
  for (let half = 1; half < BLOCK; half *= 2) {
    for (let start = 0; start < values.length; start += 2 * half) {
      for (let i = start; i < start + half; i++) {
        const a = values[i] as number;
        const b = values[i + half] as number;
        values[i] = (a + b) * Math.SQRT1_2;
        values[i + half] = (a - b) * Math.SQRT1_2;
      }
    }
  }
  return values;
}

/** The rotated weights as bytes, one column for each output, with each column's scale. */
function quantise({ weight, bias }: Linear): { bytes: Int8Array; scales: Float32Array } {
  const outputs = bias.length;
  const inputs = weight.length / outputs;
  const bytes = new Int8Array(weight.length);
  const scales = new Float32Array(outputs);
  for (let output = 0; output < outputs; output++) {
    const row = rotate(weight.slice(output * inputs, (output + 1) * inputs));
    let largest = 1e-12;
    for (let i = 0; i < inputs; i++) largest = Math.max(largest, Math.abs(row[i] as number));
    const scale = largest / WEIGHT_LIMIT;
    for (let i = 0; i < inputs; i++) bytes[i * outputs + output] = Math.floor((row[i] as number) / scale + 0.5);
    scales[output] = scale;
  }
  return { bytes, scales };
}

/**
 * Linear layers in 8-bit arithmetic. A few activations of these models are far larger than the rest, and on one
 * shared scale the rest round to nothing. So each token has its own scale, and inputs and weights are both turned by
 * a Hadamard matrix, which spreads an outlier over its block and leaves their product as it was.
 */
export const quantisedDense: Dense = (graph, input, layers) => {
  const [{ weight, bias }] = layers as [Linear];
  const width = weight.length / bias.length;
  if (width % BLOCK !== 0) return exactDense(graph, input, layers);
  const identity = new Float32Array(BLOCK * BLOCK).map((_, i) => Number(i % (BLOCK + 1) === 0));
  const blocks = graph.op('Reshape', [input, graph.integers(-1, BLOCK)]);
  const turned = graph.op('MatMul', [blocks, graph.constant(rotate(identity), [BLOCK, BLOCK])]);
  const rows = graph.op('Reshape', [turned, graph.integers(-1, width)]);
  const largest = graph.op('ReduceMax', [graph.op('Abs', [rows])], { axes: [1] });
  const scale = graph.op('Add', [graph.op('Mul', [largest, graph.scalar(1 / 127)]), graph.scalar(1e-12)]);
  const zero = graph.constant(Uint8Array.of(128), []);
  const unit = graph.op('Mul', [rows, graph.op('Reciprocal', [scale])]);
  const bytes = graph.op('QuantizeLinear', [unit, graph.scalar(1), zero]);
  return layers.map((layer) => {
    const weights = quantise(layer);
    const matrix = graph.constant(weights.bytes, [width, layer.bias.length]);
    const inputs = [bytes, matrix, scale, graph.constant(weights.scales), zero];
    return graph.op('Add', [graph.op('com.microsoft.MatMulIntegerToFloat', inputs), graph.constant(layer.bias)]);
  });
};
