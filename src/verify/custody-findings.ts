import { DEFAULT_EFFECTS, type FindingCode } from '../contract/codes.js';
import type { ClaimReport, Observation, Report, SourceReport } from '../contract/report.js';
import { summarise } from '../contract/summary.js';
import type { Chain, HopFault } from '../custody/chain.js';
import { shortDigest } from '../custody/fingerprint.js';
import type { Declaration, ReceiptInput } from '../custody/receipt.js';
import { append } from './multimap.js';
import type { Policy } from './policy.js';
import { withObservations } from './verdict.js';

export const isFlag = (code: string): code is FindingCode => DEFAULT_EFFECTS[code as FindingCode] === 'flagged';

function observationOf({ code, deed, hop }: HopFault): Observation {
  const name = hop.agent.replace(/^an (?=unsigned )/, 'An ');
  const doubt = hop.signed && !hop.trusted ? ' (untrusted key)' : '';
  const witness = hop.reported_by === undefined ? '' : `, according to ${hop.reported_by}`;
  return { code, message: `${name}${doubt} ${deed}${witness}.`, hop: hop.agent, hop_id: hop.id };
}

/** A report with what its chain of custody shows: each fault on the claim that it touched, and the flags of earlier hops. */
export function withCustody(
  report: Report,
  chain: Chain,
  inputs: ReceiptInput[],
  policy: Policy,
  declared: Declaration[] = [],
): Report {
  if (chain.hops.size === 0) return report;
  const claims = [...report.claims];
  const byEnvelope = new Map<string, number[]>();
  const byWords = new Map<string, number[]>();
  for (const [at, { envelope, claim }] of chain.faults.length > 0 ? claims.entries() : []) {
    if (envelope) append(byEnvelope, envelope, at);
    else append(byWords, shortDigest(claim), at);
  }

  const seen = new Map<number, Observation[]>();
  for (const fault of chain.faults) {
    const heirs = chain.heirsOf(fault.envelope);
    let places = heirs.flatMap((id) => byEnvelope.get(id) ?? []);
    // A claim that lost its envelope may live on as a bare sentence.
    if (places.length === 0) places = heirs.flatMap((id) => byWords.get(chain.claimOf(id) ?? '') ?? []);
    if (places.length === 0 && fault.code === 'claim_dropped') {
      // Receipts hold no content, so all that is left of the claim is its id.
      const lost: ClaimReport = {
        claim: '',
        verdict: 'unverified',
        flagged: false,
        support: null,
        sources: [],
        findings: [],
      };
      places = [claims.push({ ...lost, envelope: fault.envelope }) - 1];
      byEnvelope.set(fault.envelope, places);
    }
    for (const at of places) append(seen, at, observationOf(fault));
  }

  const raised = chain.flagsOn(inputs, declared);
  for (const [at, entry] of claims.entries()) {
    for (const [code, agent] of raised.get(entry.envelope ?? '') ?? []) {
      if (!isFlag(code) || entry.findings.some((finding) => finding.code === code)) continue;
      append(seen, at, { code, message: `${agent} flagged the claim so.`, hop: agent });
    }
    const observations = seen.get(at);
    if (observations) claims[at] = withObservations(entry, observations, policy);
  }
  return { ...report, summary: summarise(claims), claims, custody: { hops: [...chain.hops.values()] } };
}

const citationOf = ({ url, retrieved_at, source_type, quote }: SourceReport) =>
  JSON.stringify([url, retrieved_at, source_type, quote.cited ?? quote.text]);

/** A sentence that rewords an envelope borrows its citations, and so must not pass on one that a hop tampered with. */
export function withBorrowedFaults(report: Report, policy: Policy): Report {
  if (!report.custody?.hops.some(({ faults }) => faults.length > 0)) return report;
  const faultsOf = new Map<string, Observation[]>();
  for (const { envelope, sources, findings } of report.claims) {
    const faults = findings.flatMap(({ code, message, hop, hop_id }) =>
      hop_id && code !== 'claim_dropped' ? { code, message, hop, hop_id } : [],
    );
    // A citation that an untouched envelope also gives is sound.
    for (const citation of envelope ? sources.map(citationOf) : [])
      if (faultsOf.get(citation)?.length !== 0) faultsOf.set(citation, faults);
  }
  const claims = report.claims.map((entry) => {
    if (!entry.in_answer || entry.findings.some(({ hop_id }) => hop_id)) return entry;
    const borrowed = new Set(entry.sources.flatMap((source) => faultsOf.get(citationOf(source)) ?? []));
    return borrowed.size > 0 ? withObservations(entry, [...borrowed], policy) : entry;
  });
  return { ...report, summary: summarise(claims), claims };
}
