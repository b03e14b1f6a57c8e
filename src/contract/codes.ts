/** What a finding does to its claim. */
export type Effect = 'rejected' | 'unverified' | 'flagged';

/** Every finding code, with its effect under the default policy. */
export const DEFAULT_EFFECTS = {
  invalid_envelope: 'rejected',
  unsupported_version: 'rejected',
  quote_not_found: 'rejected',
  quote_altered: 'rejected',
  contradicted: 'rejected',
  impossible_date: 'rejected',
  source_promoted: 'rejected',
  envelope_changed: 'rejected',
  bad_signature: 'rejected',
  not_supported: 'unverified',
  number_unmatched: 'unverified',
  sources_conflict: 'unverified',
  language_unsupported: 'unverified',
  too_long_to_judge: 'unverified',
  not_judged: 'unverified',
  invalid_claim: 'unverified',
  uncited: 'unverified',
  dangling_marker: 'unverified',
  claim_dropped: 'unverified',
  source_unavailable: 'unverified',
  never_retrieved: 'unverified',
  capture_incomplete: 'unverified',
  capture_untrusted: 'unverified',
  quote_unconfirmed: 'unverified',
  quote_elided: 'unverified',
  source_may_have_changed: 'unverified',
  model_generated_only: 'unverified',
  low_confidence: 'flagged',
  stale_publication: 'flagged',
  stale_retrieval: 'flagged',
  undated: 'flagged',
  metadata_mismatch: 'flagged',
  compound_claim: 'flagged',
  outside_main_text: 'flagged',
  publisher_listed: 'flagged',
} as const satisfies Record<string, Effect>;

export type FindingCode = keyof typeof DEFAULT_EFFECTS;

export const FINDING_CODES = Object.keys(DEFAULT_EFFECTS) as [FindingCode, ...FindingCode[]];
