export * from './core.js';
export { loadPolicy } from './policy-file.js';
export {
  createVerifier,
  type HopOptions,
  type Verifier,
  type VerifierOptions,
  type VerifyCallOptions,
  verify,
} from './verifier.js';
