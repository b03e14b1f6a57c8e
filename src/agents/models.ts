import type { LanguageModel } from 'ai';
import {
  createJudge,
  createReader,
  createReranker,
  type Progress,
  type Reader,
  type Reranker,
} from '../judge/index.js';
import type { Judge } from '../verify/support/types.js';

export interface ModelOptions {
  /** `'none'` checks quotes only. Default: the local model, downloaded on first use. */
  judge?: string | Judge;
  /** A language model that writes the claims: one of the AI SDK, or a name such as `ollama:llama3.2`. */
  model?: string | LanguageModel;
  /** Told about downloads and indexing. */
  onProgress?: (progress: Progress) => void;
}

/** The local models. Each loads on first need, in a process of its own. */
export interface Models {
  judge: Judge | 'none';
  reranker: Pick<Reranker, 'score'>;
  reader: Pick<Reader, 'read' | 'warm'>;
  /** Starts loading those that a question needs. One that cannot load fails the call that needs it. */
  warm(): void;
  close(): Promise<void>;
}

export function openModels({ judge = 'default', model, onProgress }: ModelOptions): Models {
  const own = typeof judge === 'string' && judge !== 'none' ? createJudge(judge, { onProgress }) : undefined;
  const reranker = createReranker({ onProgress });
  const reader = createReader({ onProgress });
  return {
    judge: own ?? (judge as Judge | 'none'),
    reranker,
    reader,
    warm() {
      // The judge passes a source's own whole sentences without its model, which is then not even downloaded.
      for (const started of [reranker.warm(), model ? own?.warm() : reader.warm()]) started?.catch(() => {});
    },
    close: async () => void (await Promise.all([own?.close(), reranker.close(), reader.close()])),
  };
}
