import * as z from 'zod';
import { CONTRACT_VERSION } from '../contract/envelope.js';
import { CitewireError } from '../contract/errors.js';
import { problemsOf } from '../contract/problems.js';
import type { Policy } from './policy.js';

const SHARE = 'a number from 0 to 1';
const DAYS = 'a number of days';
const share = z.number(SHARE).min(0, SHARE).max(1, SHARE).optional();
const days = z.number(DAYS).nonnegative(DAYS).optional();

export const citationRequestSchema = z.looseObject({
  citation_contract_version: z.literal(CONTRACT_VERSION, `the string "${CONTRACT_VERSION}"`),
  min_confidence: share,
  min_support: share,
  max_publication_age_days: days,
  max_retrieval_age_days: days,
  on_rejected: z.enum(['mark', 'reject'], '"mark" or "reject"').optional(),
});

/** A sender's wish for citations, with any thresholds that it wants stricter than the receiver's. */
export type CitationRequest = z.infer<typeof citationRequestSchema>;

export function parseCitationRequest(value: unknown): CitationRequest {
  const { data, error } = citationRequestSchema.safeParse(value, { reportInput: true });
  if (data) return data;
  const problems = problemsOf(error, 'The request').map(({ message }) => message);
  throw new CitewireError('invalid_input', `The citation request is not valid. ${problems.join(' ')}`);
}

/** A policy with the score that senders asked for. It is kept apart so that it cannot lower the judge's own bar. */
export type TightenedPolicy = Policy & { requested_support?: number };

/** The stricter of the policy and the request, threshold by threshold. */
export function tighten(policy: TightenedPolicy, request: CitationRequest): TightenedPolicy {
  return {
    ...policy,
    min_confidence: Math.max(policy.min_confidence, request.min_confidence ?? 0),
    requested_support: Math.max(policy.requested_support ?? 0, request.min_support ?? 0),
    max_publication_age_days: Math.min(policy.max_publication_age_days, request.max_publication_age_days ?? Infinity),
    max_retrieval_age_days: Math.min(policy.max_retrieval_age_days, request.max_retrieval_age_days ?? Infinity),
    on_rejected: request.on_rejected === 'reject' ? 'reject' : policy.on_rejected,
  };
}
