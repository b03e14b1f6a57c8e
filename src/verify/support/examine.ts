import { coverageOf, type Features, featuresOf, type Inference } from './features.js';
import { isUnmatched } from './figures/match.js';
import { type Pair, pairOf } from './pair.js';
import type { SourceView } from './source-view.js';
import { splitClaim } from './split-claim.js';

/** Runs a pair through an entailment model. Resolves to null if the pair is too long for it. */
export type Infer = (premise: string, hypothesis: string) => Promise<Inference | null>;

/** A statement, its evidence, and what the model made of the two. */
export interface Reading {
  pair: Pair;
  inference: Inference;
}

export interface Examination extends Reading {
  features: Features;
  /** The parts of a compound claim, each read on its own. Empty if the whole has plainly failed. */
  parts: Reading[];
}

/** Characters of evidence for a claim and for one part of it. More costs time and lowers accuracy. */
const [CLAIM_BUDGET, PART_BUDGET] = [800, 450];
/** Below these log odds of entailment nothing that the parts show can save a claim. */
export const HOPELESS = -6;

export const partPair = (part: string, views: SourceView[]): Pair => pairOf(part, views, PART_BUDGET);

export async function read(pair: Pair, infer: Infer): Promise<Reading | undefined> {
  const inference = await infer(pair.premise, pair.hypothesis);
  return inference ? { pair, inference } : undefined;
}

/** Reads a claim whole and then part by part. Resolves to nothing if it does not fit the model even with little evidence. */
export async function examine(claim: string, views: SourceView[], infer: Infer): Promise<Examination | undefined> {
  const whole =
    (await read(pairOf(claim, views, CLAIM_BUDGET), infer)) ??
    (await read(pairOf(claim, views, PART_BUDGET / 2), infer));
  if (!whole) return undefined;
  const { pair, inference } = whole;
  const statements = inference.entailment < HOPELESS || pair.figures.some(isUnmatched) ? [] : splitClaim(claim);
  const pairs = statements.length > 1 ? statements.map((part) => partPair(part, views)) : [];
  const readings = await Promise.all(pairs.map((part) => read(part, infer)));
  const parts = readings.filter((reading) => reading !== undefined);
  const weakest = parts.length > 0 ? Math.min(...parts.map((part) => part.inference.entailment)) : undefined;
  return { pair, inference, parts, features: featuresOf(pair, inference, weakest) };
}

/** The part of a compound claim whose words the evidence holds least. */
export function leastCovered(claim: string, views: SourceView[]): Pair | undefined {
  const parts = splitClaim(claim);
  if (parts.length < 2) return undefined;
  return parts.map((part) => partPair(part, views)).reduce((a, b) => (coverageOf(b) < coverageOf(a) ? b : a));
}
