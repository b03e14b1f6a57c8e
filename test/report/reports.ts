import { DEFAULT_EFFECTS } from '../../src/contract/codes.js';
import type { ClaimReport, Finding, Report, SourceReport } from '../../src/contract/report.js';

export const source = (fields = {}): SourceReport => ({
  url: 'https://mill.example/q3',
  title: 'Q3 report',
  publisher: 'Mill',
  publication_date: '2026-10-02',
  retrieved_at: '2026-11-01T08:00:00Z',
  source_type: 'secondary',
  quote: { match: 'exact', text: 'Output rose 14% in Q3.', start: 0, end: 22 },
  ...fields,
});

export const finding = (code, message = `A finding of ${code}.`): Finding => {
  const effect = DEFAULT_EFFECTS[code];
  return { code, message, effect, severity: effect === 'flagged' ? 'warning' : 'error' };
};

export const claim = (fields = {}): ClaimReport => ({
  claim: 'Ore rose 14%.',
  verdict: 'verified',
  flagged: false,
  support: { label: 'supported', score: 0.97 },
  sources: [source()],
  findings: [],
  ...fields,
});

export function reportOf(claims: ClaimReport[]): Report {
  const summary = { claims: claims.length, verified: 0, quoted: 0, unverified: 0, rejected: 0, flagged: 0 };
  for (const { verdict, flagged } of claims) {
    summary[verdict]++;
    if (flagged) summary.flagged++;
  }
  return { summary, claims };
}
