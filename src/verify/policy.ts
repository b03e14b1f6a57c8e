import * as z from 'zod';
import { FINDING_CODES } from '../contract/codes.js';
import { CitewireError } from '../contract/errors.js';
import { formatPath } from '../contract/problems.js';
import { SOURCE_TYPES } from '../contract/source-type.js';
import { defaultPolicy } from './policy-defaults.js';

const share = z.number().min(0).max(1);
const days = z.number().nonnegative();

const policySchema = z.strictObject({
  /** A sender's confidence under this is flagged. */
  min_confidence: share.optional(),
  /** The lowest support score for `verified`. The default is the judge's own. */
  min_support: share.optional(),
  max_publication_age_days: days.optional(),
  max_retrieval_age_days: days.optional(),
  /** What a receiving agent does about a rejected claim: carry on and mark it, or answer TASK_STATE_REJECTED. */
  on_rejected: z.enum(['mark', 'reject']).optional(),
  effects: z.partialRecord(z.enum(FINDING_CODES), z.enum(['rejected', 'unverified', 'flagged', 'ignored'])).optional(),
  /** Keyed by a site, a URL prefix or `tool:NAME`. */
  source_types: z.record(z.string(), z.enum(SOURCE_TYPES)).optional(),
  /** Publishers' names or sites. */
  distrusted_publishers: z.array(z.string()).optional(),
  interested_publishers: z.array(z.string()).optional(),
});

export type PolicyInit = z.input<typeof policySchema>;
export type Policy = Required<Omit<PolicyInit, 'min_support'>> & Pick<PolicyInit, 'min_support'>;

/** Validates a policy and fills in the defaults. An unknown key is an error, since a typo would weaken it silently. */
export function createPolicy(init: unknown = {}): Policy {
  const { data, error } = policySchema.safeParse(init);
  if (data)
    return { ...defaultPolicy(), ...Object.fromEntries(Object.entries(data).filter(([, set]) => set !== undefined)) };
  const problems = error.issues.map(({ path, message }) => (path.length ? `${formatPath(path)}: ${message}` : message));
  throw new CitewireError('invalid_policy', `The policy is not valid. ${problems.join('. ')}.`);
}
