import type { Work } from '../verify/support/types.js';
import { READER } from './model/checkpoints.js';
import { ModelPool, type PoolOptions } from './runtime/pool.js';

export interface Reader {
  /** For each sentence of a passage, the log-odds that it holds the answer against the passage holding none. */
  read(question: string, sentences: string[], work?: Work): Promise<number[]>;
  /** Loads the model now, and not on first need. */
  warm(): Promise<void>;
  /** Also ends a download that is under way. */
  close(): Promise<void>;
}

/** Makes the model that finds the answer to a question in a passage. It returns at once, and loads on first need. */
export function createReader(options: PoolOptions = {}): Reader {
  const pool = new ModelPool(READER, 'model_unavailable', options);
  return {
    async read(question, sentences, work) {
      const second = sentences.map((sentence) => sentence.replaceAll('\n', ' ')).join('\n');
      return [...((await pool.classify({ first: question, second }, work))?.logits ?? [])];
    },
    warm: async () => void (await pool.warm()),
    close: () => pool.close(),
  };
}
