import type { Work } from '../verify/support/types.js';
import { RERANKER } from './model/checkpoints.js';
import { ModelPool, type PoolOptions } from './runtime/pool.js';

export interface RerankerOptions extends PoolOptions {
  /** A BERT cross-encoder's hub name or folder. */
  model?: string;
}

export interface Reranker {
  /** How well each passage answers the query, as a logit: above 0 it probably does. */
  score(query: string, passages: string[], work?: Work): Promise<number[]>;
  /** Loads the model now, and not on first need. */
  warm(): Promise<void>;
  /** Also ends a download that is under way. */
  close(): Promise<void>;
}

/** Makes the model that ranks passages for a question. It returns at once, and loads on first need. */
export function createReranker(options: RerankerOptions = {}): Reranker {
  const pool = new ModelPool(options.model ?? RERANKER, 'model_unavailable', options);
  return {
    async score(query, passages, work) {
      const outputs = passages.map((second) => pool.classify({ first: query, second, truncate: true }, work));
      return (await Promise.all(outputs)).map((output) => output?.logits[0] as number);
    },
    warm: async () => void (await pool.warm()),
    close: () => pool.close(),
  };
}

/** A reranker whose model is loaded. */
export async function loadReranker(options?: RerankerOptions): Promise<Reranker> {
  const reranker = createReranker(options);
  await reranker.warm();
  return reranker;
}
