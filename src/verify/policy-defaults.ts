import { DEFAULT_EFFECTS, type Effect, type FindingCode } from '../contract/codes.js';
import type { Policy } from './policy.js';

/** The policy of an operator who sets none. It stands apart from the schema, which such a run need not load. */
export function defaultPolicy(): Policy {
  return {
    min_confidence: 0.6,
    max_publication_age_days: 1826,
    max_retrieval_age_days: 90,
    on_rejected: 'mark',
    effects: {},
    source_types: {},
    distrusted_publishers: [],
    interested_publishers: [],
  };
}

/** The effect of a code. Only a flag can be ignored: any other finding stays visible. */
export function effectOf(policy: Policy, code: FindingCode): Effect | 'ignored' {
  const effect = policy.effects[code] ?? DEFAULT_EFFECTS[code];
  return effect === 'ignored' && DEFAULT_EFFECTS[code] !== 'flagged' ? 'flagged' : effect;
}
