import { LRUCache } from 'lru-cache';
import { CitewireError } from '../contract/errors.js';
import type { EntailmentModel } from '../verify/support/entailment-assessor.js';
import type { Inference } from '../verify/support/features.js';
import { FITTED_FINGERPRINT, FITTED_HEAD, GENERAL_HEAD } from '../verify/support/heads.js';
import type { Work } from '../verify/support/types.js';
import type { ModelInfo } from './model/classifier.js';
import { ModelPool, type PoolOptions } from './runtime/pool.js';

/** Each entry holds about 10 KB. */
const CACHED_PAIRS = 3000;
/** What a model with no label for contradiction is taken to say about it. */
const NO_CONTRADICTION = -5;

function logOdds(logits: Float32Array, index: number): number {
  const others = logits.reduce((sum, logit, at) => (at === index ? sum : sum + Math.exp(logit)), 0);
  return (logits[index] as number) - Math.log(others);
}

/** A DeBERTa-v3 checkpoint as a model of entailment. It loads on first need. */
export class LocalModel implements EntailmentModel {
  readonly #pool: ModelPool;
  /** By the very text that the model read, so an entry can never go stale, and by caller, so none can time another's. */
  readonly #inferences = new LRUCache<string, Inference>({ max: CACHED_PAIRS });
  readonly multilingual?: boolean;
  #info?: ModelInfo;

  constructor(
    readonly id: string,
    options: PoolOptions & { multilingual?: boolean } = {},
  ) {
    this.#pool = new ModelPool(id, 'judge_unavailable', options);
    this.multilingual = options.multilingual;
  }

  async warm(): Promise<ModelInfo> {
    const info = await this.#pool.warm();
    if (info.family !== 'deberta' || !info.labels.includes('entailment')) {
      const problem = `A judge must be a DeBERTa-v3 with the label "entailment"; this is a ${info.family} with: ${info.labels.join(', ')}`;
      throw new CitewireError('judge_unavailable', `The model ${this.id} cannot judge. ${problem}.`);
    }
    this.#info = info;
    return info;
  }

  async head() {
    const { fingerprint } = this.#info ?? (await this.warm());
    return fingerprint === FITTED_FINGERPRINT ? FITTED_HEAD : GENERAL_HEAD;
  }

  async infer(first: string, second: string, work: Work): Promise<Inference | null> {
    const key = JSON.stringify([work.caller, first, second]);
    const known = this.#inferences.get(key);
    if (known) return known;
    const outputs = await this.#pool.classify({ first, second }, work);
    const { labels } = this.#info ?? (await this.warm());
    if (!outputs) return null;
    const { logits, alignment, summary } = outputs;
    if (![logits, alignment, summary].every((values) => values.every(Number.isFinite))) {
      throw new CitewireError('judge_unavailable', `The model ${this.id} gave no number. Its files may be damaged.`);
    }
    const contradiction = labels.includes('contradiction')
      ? logOdds(logits, labels.indexOf('contradiction'))
      : NO_CONTRADICTION;
    const inference = { entailment: logOdds(logits, labels.indexOf('entailment')), contradiction, alignment, summary };
    this.#inferences.set(key, inference);
    return inference;
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}
