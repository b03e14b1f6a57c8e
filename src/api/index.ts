export * from './core.js';
export { loadPolicy } from './policy-file.js';
export type { Audit, AuditOptions, Bundle, Erasure, Recheck, Records } from './records/index.js';
export { audit, exportBundle, openRecords, recheck } from './records/on-first-use.js';
export {
  createVerifier,
  type HopOptions,
  type Verifier,
  type VerifierOptions,
  type VerifyCallOptions,
  verify,
} from './verifier.js';
