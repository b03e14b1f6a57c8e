import type { ClaimReport } from '../contract/report.js';
import type { AnswerRecord } from './bundle.js';
import { idOf } from './digest.js';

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

/** What is to go from a record. */
export interface Erased {
  capture(url: string): boolean;
  claim(entry: ClaimReport, envelope: object | undefined): boolean;
}

/**
 * A record without its answer's text, and without some captures and claims, or all. The text goes whole, since only its
 * whole can be checked against the receipt. `claims` are the indexes of the claims that went.
 */
export function redact(record: AnswerRecord, erased: Erased | 'all') {
  const goes = (url: string) => erased === 'all' || erased.capture(url);
  const claims: number[] = [];
  const envelopes = new Map(record.envelopes.map((envelope) => [envelope, idOf(envelope)]));
  const byId = new Map(Array.from(envelopes, ([envelope, id]) => [id, envelope]));
  const gone = new Set<string | undefined>();
  const entries = record.report.claims.map((entry, at) => {
    const envelope = entry.envelope === undefined ? undefined : byId.get(entry.envelope);
    // A sentence or an envelope with no source may hold the erased one's words all the same.
    const isSourceless = entry.sources.length === 0 && (entry.claim !== '' || envelope !== undefined);
    if (erased !== 'all' && !isSourceless && !erased.claim(entry, envelope)) return entry;
    claims.push(at);
    gone.add(entry.envelope);
    return blanked(entry);
  });
  const { skipped: _, ...report } = record.report;
  const redacted: AnswerRecord = {
    ...record,
    answer: null,
    envelopes: record.envelopes.filter((envelope) => !gone.has(envelopes.get(envelope))),
    report: { ...report, claims: entries },
    captures: record.captures.filter(({ capture }) => !goes(capture.url)),
    consulted: record.consulted.filter(({ url }) => !goes(url)),
  };
  return { redacted, claims };
}
