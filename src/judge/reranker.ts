import { RERANKER } from './model/checkpoints.js';
import { ModelPool, type PoolOptions } from './runtime/pool.js';

export interface Reranker {
  /** How well each passage answers the query, as a logit: above 0 it probably does. */
  score(query: string, passages: string[], options?: { signal?: AbortSignal; caller?: string }): Promise<number[]>;
  close(): Promise<void>;
}

/** Loads the model that ranks passages for a question. `model` is a BERT cross-encoder's hub name or folder. */
export async function loadReranker(options: PoolOptions & { model?: string } = {}): Promise<Reranker> {
  const pool = new ModelPool(options.model ?? RERANKER, 'model_unavailable', options);
  await pool.warm();
  return {
    score(query, passages, { signal, caller } = {}) {
      return Promise.all(
        passages.map(async (second) => {
          // A signal of its own for each passage: Node warns of a leak when many listen to one.
          const work = { caller, signal: signal && AbortSignal.any([signal]) };
          return (await pool.classify({ first: query, second, truncate: true }, work))?.logits[0] as number;
        }),
      );
    },
    close: () => pool.close(),
  };
}
