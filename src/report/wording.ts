import type { FindingCode } from '../contract/codes.js';
import type { ClaimReport } from '../contract/report.js';

/** Each finding in a few plain words, for a reader who has never seen the codes. */
const FINDINGS: Partial<Record<FindingCode, string>> = {
  invalid_envelope: 'malformed citation',
  unsupported_version: 'unknown citation format',
  quote_not_found: 'quote not in the source',
  quote_altered: 'quote altered',
  contradicted: 'the source says otherwise',
  impossible_date: 'impossible date',
  source_promoted: 'source type inflated on the way',
  envelope_changed: 'citation changed on the way',
  bad_signature: 'broken signature',
  not_supported: 'not supported by the source',
  number_unmatched: 'figure not in the source',
  sources_conflict: 'the sources disagree',
  language_unsupported: 'language not supported',
  too_long_to_judge: 'too long to judge',
  not_judged: 'support not judged',
  invalid_claim: 'unreadable claim',
  uncited: 'no source cited',
  dangling_marker: 'marker without a source',
  claim_dropped: 'claim dropped on the way',
  source_unavailable: 'source unavailable',
  never_retrieved: 'source never retrieved',
  capture_incomplete: 'only part of the source was read',
  capture_untrusted: 'source text not vouched for',
  quote_unconfirmed: 'quote could not be confirmed',
  quote_elided: 'words left out of the quote',
  source_may_have_changed: 'the source may have changed',
  model_generated_only: 'only model-generated sources',
  low_confidence: 'low confidence',
  stale_publication: 'old source',
  stale_retrieval: 'retrieved long ago',
  undated: 'undated source',
  metadata_mismatch: 'source details differ',
  compound_claim: 'several claims in one',
  outside_main_text: 'quote outside the main text',
  publisher_listed: 'publisher listed in the policy',
};

export const findingInWords = (code: FindingCode): string => FINDINGS[code] ?? code.replaceAll('_', ' ');

export const passes = ({ verdict }: ClaimReport): boolean => verdict === 'verified' || verdict === 'quoted';

/** Why a claim failed or, if it passed, why it is flagged. */
export function reasonsOf(claim: ClaimReport): string {
  const errors = claim.findings.filter(({ severity }) => severity === 'error');
  const codes = new Set((errors.length > 0 ? errors : claim.findings).map(({ code }) => code));
  return Array.from(codes, findingInWords).join('; ');
}

/** A claim's text on one line. A malformed claim may have none, and must still be seen. */
export function claimText({ claim, findings }: ClaimReport): string {
  const text = claim.replace(/\s+/g, ' ').trim();
  if (text) return text;
  return findings.some(({ code }) => code === 'claim_dropped')
    ? '(a claim that was lost on the way)'
    : '(no claim text)';
}

/** Where a claim stands in the input, as `file:line`. */
export function placeOf({ location }: ClaimReport): string {
  const { file, line } = location ?? {};
  return file && line ? `${file}:${line}` : (file ?? (line ? `line ${line}` : ''));
}
