import { sentencesAround, splitSentences } from '../text/sentences.js';
import type { Judge } from '../verify/support/types.js';
import { DEFAULT_JUDGE } from './model/checkpoints.js';
import { ModelPool, type PoolOptions } from './runtime/pool.js';

export type JudgeOptions = PoolOptions;

export interface ManagedJudge extends Judge {
  /** Loads the model now, and not on first need. Rejects if it cannot be loaded. */
  warm(): Promise<void>;
  close(): Promise<void>;
}

/** Returns at once; the model loads on first need. */
export function createJudge(spec = 'default', options: JudgeOptions = {}): ManagedJudge {
  const model = spec === 'default' ? DEFAULT_JUDGE : spec;
  const pool = new ModelPool(model, 'judge_unavailable', options);
  return {
    id: model,
    warm: async () => void (await pool.warm()),
    close: () => pool.close(),
    async judge({ claim, evidence, minSupport = 0.7, signal, caller }) {
      const words = new Set(claim.toLowerCase().match(/\w+/g));
      const passages = evidence.map(({ capture: { text }, span }) => {
        if (span) return sentencesAround(text, span).within;
        const shared = (s: string) => [...new Set(s.toLowerCase().match(/\w+/g))].filter((w) => words.has(w)).length;
        const ranked = splitSentences(text).map((s) => ({ s, shared: shared(text.slice(s.start, s.end)) }));
        return ranked
          .sort((a, b) => b.shared - a.shared)
          .slice(0, 3)
          .map(({ s }) => s);
      });
      const first = passages.flatMap((spans, i) => spans.map((s) => evidence[i]?.capture.text.slice(s.start, s.end)));
      const labels = await pool.warm();
      const outputs = await pool.classify({ first: first.join(' '), second: claim }, { signal, caller });
      if (!outputs) {
        const message = 'The claim and its passage are longer than the judge can read.';
        return { support: null, passages, observations: [{ code: 'too_long_to_judge', message }] };
      }
      const odds = [...outputs.logits].map(Math.exp);
      const chance = (label: string) => (odds[labels.indexOf(label)] ?? 0) / odds.reduce((a, b) => a + b);
      const score = chance('entailment');
      if (score >= minSupport) return { support: { label: 'supported', score }, passages, observations: [] };
      const message = 'The passage does not support the claim.';
      return { support: { label: 'unsupported', score }, passages, observations: [{ code: 'not_supported', message }] };
    },
  };
}
