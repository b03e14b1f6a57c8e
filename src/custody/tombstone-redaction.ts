import type { ClaimReport } from '../contract/report.js';
import type { AnswerRecord } from './bundle.js';
import { idOf } from './fingerprint.js';

/** What a receipt says of a claim anyway. A finding's message may quote the source. */
function blanked({ verdict, flagged, findings, envelope }: ClaimReport): ClaimReport {
  return {
    claim: '',
    verdict,
    flagged,
    support: null,
    sources: [],
    findings: findings.map(({ code, severity, effect, hop, hop_id }) => ({
      code,
      severity,
      effect,
      message: 'Erased.',
      hop,
      hop_id,
    })),
    envelope,
  };
}

/**
 * A record without its answer's text, and without the captures and claims of some sources, or of all. The text goes
 * whole, since only its whole can be checked against the receipt. `claims` are the indexes of the claims that went.
 */
export function redact(record: AnswerRecord, isErased: ((url: string) => boolean) | 'all') {
  const goes = (url: string) => isErased === 'all' || isErased(url);
  const claims: number[] = [];
  const envelopes = new Set<string | undefined>();
  const entries = record.report.claims.map((entry, at) => {
    const { claim, sources } = entry;
    // A sentence with no source may be the erased one's words all the same.
    if (isErased !== 'all' && !(sources.length === 0 ? claim !== '' : sources.some(({ url }) => goes(url))))
      return entry;
    claims.push(at);
    envelopes.add(entry.envelope);
    return blanked(entry);
  });
  const { skipped: _, ...report } = record.report;
  const redacted: AnswerRecord = {
    ...record,
    answer: null,
    envelopes: record.envelopes.filter((envelope) => !envelopes.has(idOf(envelope))),
    report: { ...report, claims: entries },
    captures: record.captures.filter(({ capture }) => !goes(capture.url)),
    consulted: record.consulted.filter(({ url }) => !goes(url)),
  };
  return { redacted, claims };
}
