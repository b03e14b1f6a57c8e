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

const BLOCK = 64;
/**
 * Without VNNI, x86 adds the products of two neighbouring weights with their inputs, each up to 255, in 16 bits.
 * While no two neighbours add up to more than 128 that sum cannot saturate, and every processor gets the same
 * integers. One is kept in hand for rounding.
 */
const PAIR_LIMIT = 127;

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

/** For each input, a factor to move from its weights to its values, so that unusually large weights shrink. */
function balance(layers: Linear[], width: number): Float32Array {
  const shares = new Float64Array(width).fill(1e-6);
  for (const { weight } of layers) {
    const squares = new Float64Array(width);
    for (let i = 0; i < weight.length; i++) (squares[i % width] as number) += (weight[i] as number) ** 2;
    const total = squares.reduce((a, b) => a + b, 1e-12);
    for (let i = 0; i < width; i++) (shares[i] as number) += ((squares[i] as number) / total) * width;
  }
  return Float32Array.from(shares, (share) => Math.sqrt(share));
}

/** The balanced and rotated weights as bytes, one column for each output, with each column's scale. */
function quantise({ weight, bias }: Linear, factors: Float32Array): { bytes: Int8Array; scales: Float32Array } {
  const outputs = bias.length;
  const inputs = factors.length;
  const bytes = new Int8Array(weight.length);
  const scales = new Float32Array(outputs);
  const row = new Float32Array(inputs);
  for (let output = 0; output < outputs; output++) {
    for (let i = 0; i < inputs; i++) row[i] = (weight[output * inputs + i] as number) / (factors[i] as number);
    rotate(row);
    let largest = 1e-12;
    for (let i = 0; i < inputs; i += 2) {
      const a = row[i] as number;
      const b = row[i + 1] as number;
      largest = Math.max(largest, Math.abs(a), Math.abs(b), Math.abs(a + b));
    }
    const scale = largest / PAIR_LIMIT;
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
  const factors = balance(layers, width);
  const balanced = graph.op('Mul', [input, graph.constant(factors)]);
  const blocks = graph.op('Reshape', [balanced, graph.integers(-1, BLOCK)]);
  const turned = graph.op('MatMul', [blocks, graph.constant(rotate(identity), [BLOCK, BLOCK])]);
  const rows = graph.op('Reshape', [turned, graph.integers(-1, width)]);
  const largest = graph.op('ReduceMax', [graph.op('Abs', [rows])], { axes: [1] });
  const scale = graph.op('Add', [graph.op('Mul', [largest, graph.scalar(1 / 127)]), graph.scalar(1e-12)]);
  const zero = graph.constant(Uint8Array.of(128), []);
  const unit = graph.op('Mul', [rows, graph.op('Reciprocal', [scale])]);
  const bytes = graph.op('QuantizeLinear', [unit, graph.scalar(1), zero]);
  return layers.map((layer) => {
    const weights = quantise(layer, factors);
    const matrix = graph.constant(weights.bytes, [width, layer.bias.length]);
    const inputs = [bytes, matrix, scale, graph.constant(weights.scales), zero];
    return graph.op('Add', [graph.op('com.microsoft.MatMulIntegerToFloat', inputs), graph.constant(layer.bias)]);
  });
};
