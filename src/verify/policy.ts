import * as z from 'zod';
import { DEFAULT_EFFECTS, type Effect, FINDING_CODES, type FindingCode } from '../contract/codes.js';
import { CitewireError } from '../contract/errors.js';
import { formatPath } from '../contract/problems.js';
import { SOURCE_TYPES } from '../contract/source-type.js';

const share = z.number().min(0).max(1);
const days = z.number().nonnegative();

const policySchema = z.strictObject({
  /** A sender's confidence under this is flagged. */
  min_confidence: share.default(0.6),
  /** The lowest support score for `verified`. The default is the judge's own. */
  min_support: share.optional(),
  max_publication_age_days: days.default(1826),
  max_retrieval_age_days: days.default(90),
  /** What a receiving agent does about a rejected claim: carry on and mark it, or answer TASK_STATE_REJECTED. */
  on_rejected: z.enum(['mark', 'reject']).default('mark'),
  effects: z.partialRecord(z.enum(FINDING_CODES), z.enum(['rejected', 'unverified', 'flagged', 'ignored'])).default({}),
  /** Keyed by a site, a URL prefix or `tool:NAME`. */
  source_types: z.record(z.string(), z.enum(SOURCE_TYPES)).default({}),
  /** Publishers' names or sites. */
  distrusted_publishers: z.array(z.string()).default([]),
  interested_publishers: z.array(z.string()).default([]),
});

export type PolicyInit = z.input<typeof policySchema>;
export type Policy = z.output<typeof policySchema>;

/** Validates a policy and fills in the defaults. An unknown key is an error, since a typo would weaken it silently. */
export function createPolicy(init: unknown = {}): Policy {
  const { data, error } = policySchema.safeParse(init);
  if (data) return data;
  const problems = error.issues.map(({ path, message }) => (path.length ? `${formatPath(path)}: ${message}` : message));
  throw new CitewireError('invalid_policy', `The policy is not valid. ${problems.join('. ')}.`);
}

/** The effect of a code. Only a flag can be ignored: any other finding stays visible. */
export function effectOf(policy: Policy, code: FindingCode): Effect | 'ignored' {
  const effect = policy.effects[code] ?? DEFAULT_EFFECTS[code];
  return effect === 'ignored' && DEFAULT_EFFECTS[code] !== 'flagged' ? 'flagged' : effect;
}
