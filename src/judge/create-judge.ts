import type { LanguageModel } from 'ai';
import { CitewireError } from '../contract/errors.js';
import { entailmentAssessor } from '../verify/support/entailment-assessor.js';
import { judgeWith } from '../verify/support/judge.js';
import type { Judge, SupportResult } from '../verify/support/types.js';
import { type LanguageModelOptions, namesLanguageModel, resolveLanguageModel } from './language-model.js';
import { LocalModel } from './local-model.js';
import { DEFAULT_JUDGE, LARGE_JUDGE } from './model/checkpoints.js';
import type { PoolOptions } from './runtime/pool.js';
import { queued } from './runtime/queued.js';

export interface JudgeOptions extends PoolOptions, LanguageModelOptions {
  /** Declares that the local checkpoint reads languages other than English. */
  multilingual?: boolean;
  /** The most claims that one caller may have waiting, 100,000 by default. All callers may have four times as many. */
  maxQueue?: number;
}

export interface ManagedJudge extends Judge {
  /** Loads the model now, and not on first need. Rejects if it cannot be loaded. */
  warm(): Promise<void>;
  close(): Promise<void>;
}

const ALIASES = new Map([
  ['default', DEFAULT_JUDGE],
  ['local', DEFAULT_JUDGE],
  ['large', LARGE_JUDGE],
]);
/** Enough to keep every process fed, and few enough that a new caller's claim is soon at the front. */
const CLAIMS_FOR_EACH_WORKER = 3;
const LLM_CALLS_AT_ONCE = 4;
/** The scores between which the local model is wrong too often to have the last word. */
const [DOUBT_FROM, DOUBT_TO] = [0.2, 0.85];

function localJudge(name: string, options: JudgeOptions): ManagedJudge {
  const model = new LocalModel(ALIASES.get(name) ?? name, options);
  return {
    ...queued(judgeWith(entailmentAssessor(model)), CLAIMS_FOR_EACH_WORKER * (options.workers ?? 2), options.maxQueue),
    warm: async () => void (await model.warm()),
    close: () => model.close(),
  };
}

function llmJudge(spec: string | Exclude<LanguageModel, string>, options: JudgeOptions): ManagedJudge {
  // An address may carry a password or a key, and the id goes into records.
  const id =
    typeof spec === 'string' ? spec.replace(/(?<=\/\/)[^/]*@|\?[^#]*/g, '') : `${spec.provider}:${spec.modelId}`;
  let loading: Promise<Judge> | undefined;
  async function load(): Promise<Judge> {
    const { llmAssessor } = await import('./llm-assessor.js');
    return judgeWith(llmAssessor(id, typeof spec === 'string' ? await resolveLanguageModel(spec, options) : spec));
  }
  const loaded = () => {
    loading ??= load();
    return loading;
  };
  return {
    ...queued({ id, judge: async (request) => (await loaded()).judge(request) }, LLM_CALLS_AT_ONCE, options.maxQueue),
    warm: async () => void (await loaded()),
    close: async () => {},
  };
}

/** Figures are code's to decide, so a claim that fails on one is in no doubt. */
function isInDoubt({ support, observations }: SupportResult): boolean {
  if (observations.some(({ code }) => code === 'number_unmatched')) return false;
  return !support || (support.score >= DOUBT_FROM && support.score < DOUBT_TO);
}

function secondOpinion(local: ManagedJudge, llm: ManagedJudge): ManagedJudge {
  return {
    id: `${local.id}+${llm.id}`,
    async judge(request) {
      const first = await local.judge(request);
      return isInDoubt(first) ? llm.judge(request) : first;
    },
    warm: async () => void (await Promise.all([local.warm(), llm.warm()])),
    close: () => local.close(),
  };
}

/**
 * Makes the judge that a `--judge` value names: `default`, `large`, a DeBERTa-v3 checkpoint's hub name or folder, a
 * language model, or `LOCAL+LLM` to ask the language model only about doubtful claims. A model of the AI SDK is taken
 * too. It returns at once, and loads its model on first need.
 */
export function createJudge(spec: string | LanguageModel = 'default', options: JudgeOptions = {}): ManagedJudge {
  if (typeof spec !== 'string' || namesLanguageModel(spec)) return llmJudge(spec, options);
  if (spec.trim() === '') throw new CitewireError('invalid_option', 'The name of the judge is empty.');
  const plus = [...spec.matchAll(/\+/g)].find(({ index }) => namesLanguageModel(spec.slice(index + 1)))?.index;
  if (plus === undefined) return localJudge(spec, options);
  return secondOpinion(localJudge(spec.slice(0, plus) || 'default', options), llmJudge(spec.slice(plus + 1), options));
}
