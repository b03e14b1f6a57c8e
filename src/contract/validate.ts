import { CONTRACT_VERSION, ENVELOPE, type Envelope } from './envelope.js';
import { describe, type Problem } from './problems.js';
import { isRecord } from './recognise.js';
import { problemsUnder } from './rules.js';

export type Validation =
  | { ok: true; envelope: Envelope }
  | { ok: false; code: 'invalid_envelope' | 'unsupported_version'; problems: Problem[] };

/** Checks a value against the schema of its contract version. A valid envelope comes back as the same object. */
export function validateEnvelope(value: unknown): Validation {
  const version = isRecord(value) ? value.citation_contract_version : undefined;
  if (typeof version === 'string' && version !== CONTRACT_VERSION) {
    const message = `citation_contract_version is ${describe(version)}: this receiver knows "${CONTRACT_VERSION}".`;
    return { ok: false, code: 'unsupported_version', problems: [{ path: 'citation_contract_version', message }] };
  }
  const problems = problemsUnder(ENVELOPE, value, 'The envelope');
  if (problems.length > 0) return { ok: false, code: 'invalid_envelope', problems };
  return { ok: true, envelope: value as Envelope };
}
