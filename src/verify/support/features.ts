import { isUnmatched } from './figures/match.js';
import type { Pair } from './pair.js';
import { strangeNamesOf } from './wording/index.js';
import { termsOf } from './words.js';

/** What an entailment model makes of a premise and a hypothesis. */
export interface Inference {
  /** The log odds of each against all other labels. */
  entailment: number;
  contradiction: number;
  /** How near the hypothesis's tokens come to tokens of the premise, as bare words and deep in the model. */
  alignment: ArrayLike<number>;
  /** The states of the hypothesis's tokens before the last layer, pooled. */
  summary: ArrayLike<number>;
}

export const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

const shareOf = <Item>(items: Item[], test: (item: Item) => boolean) => items.filter(test).length / (items.length || 1);

/** The share of the claim's content words that its evidence holds. */
export function coverageOf({ premise, hypothesis }: Pair): number {
  const present = termsOf(premise);
  return 1 - shareOf([...termsOf(hypothesis)], (term) => !present.has(term));
}

/** What the head weighs. None of it is a length, which in some data gives the label away. */
export function featuresOf(pair: Pair, inference: Inference, weakestPart = inference.entailment) {
  const unmatched = pair.figures.filter(isUnmatched);
  const names = strangeNamesOf(pair);
  return {
    entailment: inference.entailment,
    firmDoubt: Math.min(0, inference.entailment + 3),
    weakestPart,
    contradiction: inference.contradiction,
    contradictionChance: sigmoid(inference.contradiction),
    coverage: coverageOf(pair),
    strangeName: Number(names.some(({ isElsewhere }) => !isElsewhere)),
    displacedName: Number(names.some(({ fit, isExcusable }) => fit > 0 && !isExcusable)),
    figuresMatched: Number(pair.figures.length > 0 && unmatched.length === 0),
    figureUnmatched: Number(unmatched.length > 0),
    figureReplaced: Number(unmatched.some(({ isReplaced }) => isReplaced)),
    wordAlignment: inference.alignment[0] as number,
    deepAlignment: inference.alignment[1] as number,
  };
}

export type Features = ReturnType<typeof featuresOf>;

/** A logistic model that turns features into the probability of support. */
export interface Head {
  bias: number;
  weights: Partial<Features>;
  /** Weights for the summary. They mean something only for the checkpoint that they were fitted on. */
  probe: number[];
}

export function scoreOf({ bias, weights, probe }: Head, features: Features, summary: ArrayLike<number>): number {
  let sum = bias;
  for (const [name, weight] of Object.entries(weights)) sum += weight * features[name as keyof Features];
  for (const [index, weight] of probe.entries()) sum += weight * (summary[index] as number);
  return sigmoid(sum);
}
