import { type Features, type Head, sigmoid } from '../../src/verify/support/features.js';

export interface Example {
  features: Features;
  summary: ArrayLike<number>;
  supported: boolean;
  weight: number;
}

/** The spread of the Gaussian prior on the weight of a standardised feature, and on one of the probe's. */
const [FEATURE_PRIOR, PROBE_PRIOR] = [0.6, 0.024];
const STEPS = 200;

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] as number) * (b[i] as number);
  return sum;
}

/** Minimises the weighted log loss plus half the squared weights, by Nesterov's method. */
function descend(rows: Float64Array[], examples: Example[]): Float64Array {
  const gradientAt = (point: Float64Array, errorOf: (logOdds: number, example: Example) => number) => {
    const gradient = point.slice();
    for (const [at, row] of rows.entries()) {
      const example = examples[at] as Example;
      const error = example.weight * errorOf(dot(row, point), example);
      for (let i = 0; i < row.length; i++) (gradient[i] as number) += error * (row[i] as number);
    }
    return gradient;
  };
  // The loss curves at most as the largest eigenvalue says, which the power method finds.
  let direction = (rows[0] as Float64Array).slice();
  let curvature = 1;
  for (let step = 0; step < 15; step++) {
    const next = gradientAt(direction, (logOdds) => logOdds / 4);
    curvature = Math.sqrt(dot(next, next));
    direction = next.map((value) => value / curvature);
  }
  const momentum = (Math.sqrt(curvature) - 1) / (Math.sqrt(curvature) + 1);
  let weights = new Float64Array(direction.length);
  let ahead = weights;
  for (let step = 0; step < STEPS; step++) {
    const gradient = gradientAt(ahead, (logOdds, { supported }) => sigmoid(logOdds) - Number(supported));
    const next = ahead.map((value, i) => value - (gradient[i] as number) / (1.05 * curvature));
    ahead = next.map((value, i) => value + momentum * (value - (weights[i] as number)));
    weights = next;
  }
  return weights;
}

/** Fits a logistic head on the named features and, with `probe`, on the model's summary too. */
export function fit(examples: Example[], names: (keyof Features)[], probe: boolean): Head {
  const raw = examples.map(({ features, summary }) => [
    ...names.map((name) => features[name]),
    ...(probe ? Array.from(summary) : []),
  ]);
  const mean = (value: (row: number[]) => number) => raw.reduce((sum, row) => sum + value(row), 0) / raw.length;
  const columns = (raw[0] as number[]).map((_, i) => {
    const centre = mean((row) => row[i] as number);
    const spread = Math.sqrt(mean((row) => ((row[i] as number) - centre) ** 2)) || 1;
    return { centre, scale: (i < names.length ? FEATURE_PRIOR : PROBE_PRIOR) / spread };
  });
  const rows = raw.map((row) =>
    Float64Array.from([...columns.map(({ centre, scale }, i) => ((row[i] as number) - centre) * scale), 1]),
  );
  const fitted = descend(rows, examples);
  const rounded = (value: number) => Number(value.toPrecision(4));
  const weights = columns.map(({ scale }, i) => rounded((fitted[i] as number) * scale));
  const bias = columns.reduce((sum, { centre }, i) => sum - centre * (weights[i] as number), fitted.at(-1) as number);
  return {
    bias: rounded(bias),
    weights: Object.fromEntries(names.map((name, i) => [name, weights[i]])),
    probe: weights.slice(names.length),
  };
}
