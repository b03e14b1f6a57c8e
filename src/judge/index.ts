export type { Evidence, Judge, SupportRequest, SupportResult } from '../verify/support/types.js';
export { createJudge, type JudgeOptions, type ManagedJudge } from './create-judge.js';
export { type LanguageModelOptions, resolveLanguageModel } from './language-model.js';
export type { Progress } from './model/checkpoints.js';
export { createReader, type Reader } from './reader.js';
export { createReranker, loadReranker, type Reranker, type RerankerOptions } from './reranker.js';
