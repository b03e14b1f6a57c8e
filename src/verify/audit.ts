import * as z from 'zod';
import { formatPath } from '../contract/problems.js';
import type { ClaimReport, Finding, Observation, Report } from '../contract/report.js';
import { summarise } from '../contract/summary.js';
import { type AuditProblem, type AuditSigner, Signatures } from '../custody/audit.js';
import { type Bundle, bundleSchema, checkIsBundle, parseBundle } from '../custody/bundle.js';
import { Chain } from '../custody/chain.js';
import { fingerprintOf } from '../custody/fingerprint.js';
import type { Trust } from '../custody/signature.js';
import type { Tombstone } from '../custody/tombstone.js';
import { ClaimAudit } from './audit-claims.js';
import { withCustody } from './custody-findings.js';
import { append } from './multimap.js';
import { createPolicy, type Policy } from './policy.js';
import { withObservations } from './verdict.js';

export interface Audit {
  /** Nothing was changed since it was signed, and the evidence bears out every claim that passed. */
  intact: boolean;
  /** Every key that signed a part of it is trusted for the time of signing. */
  trusted: boolean;
  /** The recorded verdicts, lowered by what the audit found. Its offsets point into the bundle's captures. */
  report: Report;
  problems: Omit<AuditProblem, 'finding'>[];
  signers: AuditSigner[];
  tombstones: Tombstone[];
}

const compiledSchema = z.compile(bundleSchema);

/** So many causes say enough on one claim. `problems` has them all. */
const MOST_CAUSES = 3;

const nameOf = ({ code, hop_id, message }: Finding) => (hop_id ? `${code} ${hop_id}` : `${code} ${message}`);

function recordedPolicy({ policy: { effects } }: Bundle): Policy {
  try {
    return createPolicy({ effects });
  } catch {
    return createPolicy();
  }
}

/** Follows the receipts again. A fault that the last hop reported is part of an honest record, and one that it hid is not. */
function withChain(report: Report, signatures: Signatures, audit: ClaimAudit, policy: Policy, trust: Trust): Report {
  const atHand = new Map(Array.from(audit.envelopes, ([id, envelope]) => [id, fingerprintOf(envelope)]));
  const chain = new Chain(atHand, trust);
  for (const receipt of signatures.receipts) chain.addReceipt(receipt);
  const traced = withCustody(report, chain, [], policy);

  const claims = traced.claims.map((entry, at) => {
    const recorded = report.claims[at];
    // A hop's fault that no receipt shows, such as a claim that its wrapper put back, is known from the report alone.
    for (const { hop_id = '', code } of recorded?.findings ?? []) {
      const faults = chain.hops.get(hop_id)?.faults;
      if (faults && !faults.includes(code)) faults.push(code);
    }
    if (entry === recorded) return entry;
    const known = new Set(recorded?.findings.map(nameOf));
    const hidden = entry.findings.filter((finding) => !known.has(nameOf(finding)));
    if (recorded && hidden.length === 0) return recorded;
    // The words that tied a dropped claim to its bare sentence are gone once that is erased.
    if (!recorded && signatures.tombstones.length > 0) return entry;
    if (entry.verdict !== recorded?.verdict) {
      const message = `The report leaves out a fault that the receipts show. ${hidden[0]?.message}`;
      audit.problems.push({ code: 'chain', claim: at, message });
    }
    return { ...entry, findings: [...hidden, ...(recorded?.findings ?? [])] };
  });
  return { ...traced, claims };
}

/** No receipt covers a reviewer's exception, so none is taken from a bundle. Nor does a finding's effect undo a rejection. */
function lowered({ exception: _, ...entry }: ClaimReport, observations: Observation[], policy: Policy): ClaimReport {
  const result = withObservations(entry, observations, policy);
  return entry.verdict === 'rejected' ? { ...result, verdict: 'rejected' } : result;
}

/**
 * Checks a bundle, or its text, as of the time of its receipts. It needs no network, database or model: the judge's
 * verdicts are taken as signed, and all else is checked again.
 */
export async function auditBundle(input: unknown, trust: Trust): Promise<Audit> {
  const value = typeof input === 'string' ? parseBundle(input) : input;
  checkIsBundle(value);
  const [issue] = z.validate(compiledSchema, value) ? [] : (bundleSchema.safeParse(value).error?.issues ?? []);
  if (issue) {
    const problems = [{ code: 'malformed' as const, message: `${formatPath(issue.path)}: ${issue.message}.` }];
    const report = { summary: summarise([]), claims: [] };
    return { intact: false, trusted: false, report, problems, signers: [], tombstones: [] };
  }
  const bundle = value as unknown as Bundle;
  const signatures = await Signatures.check(bundle, trust);
  const audit = new ClaimAudit(bundle, signatures);
  const audited = audit.run();
  const { skipped } = bundle.report;
  const recorded = { summary: summarise([]), claims: audited.map(({ entry }) => entry), ...(skipped && { skipped }) };
  const report = withChain(recorded, signatures, audit, recordedPolicy(bundle), trust);

  const problems = [...signatures.problems, ...audit.problems];
  const causes = new Map<number | undefined, Observation[]>();
  for (const { code, claim, message, finding = 'bad_signature' } of problems) {
    // The chain's own finding is on the claim already.
    if (code !== 'chain') append(causes, claim, { code: finding, message });
  }
  // The audit's findings have their default effects, whatever the bundle's policy says.
  const policy = createPolicy();
  const ofAll = causes.get(undefined)?.slice(0, MOST_CAUSES) ?? [];
  const claims = report.claims.map((entry, at) =>
    lowered(entry, [...(causes.get(at) ?? []), ...ofAll, ...(audited[at]?.doubts ?? [])], policy),
  );
  const signers = [...signatures.signers.values()];
  return {
    intact: problems.length === 0,
    trusted: signatures.verdictsTrusted && signers.every(({ trusted }) => trusted),
    report: { ...report, summary: summarise(claims), claims },
    problems: problems.map(({ finding: _, ...problem }) => problem),
    signers,
    tombstones: signatures.tombstones,
  };
}
