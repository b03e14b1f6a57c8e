import type { Work } from '../verify/support/types.js';
import { RERANKER } from './model/checkpoints.js';
import { ModelPool, type PoolOptions } from './runtime/pool.js';

export interface Reranker {
  /** How well each passage answers the query, as a logit: above 0 it probably does. */
  score(query: string, passages: string[], work?: Work): Promise<number[]>;
  close(): Promise<void>;
}

/** Loads the model that ranks passages for a question. `model` is a BERT cross-encoder's hub name or folder. */
export async function loadReranker(options: PoolOptions & { model?: string } = {}): Promise<Reranker> {
  const pool = new ModelPool(options.model ?? RERANKER, 'model_unavailable', options);
  await pool.warm();
  return {
    async score(query, passages, work) {
      const outputs = passages.map((second) => pool.classify({ first: query, second, truncate: true }, work));
      return (await Promise.all(outputs)).map((output) => output?.logits[0] as number);
    },
    close: () => pool.close(),
  };
}
