import type { Capture } from '../contract/capture.js';
import type { Delivery, Submission } from '../contract/claim.js';
import { isRecord } from '../contract/recognise.js';
import { sourceKey } from '../contract/url.js';
import { Ledger } from '../custody/ledger.js';
import type { Trust } from '../custody/signature.js';
import { withBorrowedFaults, withCustody } from './custody-findings.js';
import type { Policy } from './policy.js';
import { carriedEvidence, type EvidenceOptions } from './shared-evidence.js';
import { type Checked, type CheckOptions, checkSubmission } from './verifier.js';

/** The keys of all the sources that a submission cites. */
function citedSources({ claims, answerClaims = [] }: Submission): Set<string> {
  const urls = new Set<unknown>();
  for (const claim of [...claims, ...answerClaims]) {
    const sources = 'envelope' in claim ? isRecord(claim.envelope) && claim.envelope.sources : claim.citations;
    for (const source of Array.isArray(sources) ? sources : []) urls.add(source?.url);
  }
  return new Set([...urls].filter((url) => typeof url === 'string').map(sourceKey));
}

export interface CheckedWithLedger extends Checked {
  /** The captures that came with the claims, as against those that the checker read itself. */
  foreign: Set<Capture>;
  cited: Set<string>;
}

/** Checks a submission with the help of the captures that came with it. */
export async function checkWithLedger(
  submission: Submission,
  ledger: Ledger,
  options: CheckOptions & EvidenceOptions,
): Promise<CheckedWithLedger> {
  const cited = citedSources(submission);
  const { vouched, carried } = await carriedEvidence(ledger, cited, options, options.signal);
  // An operator who vouches for a provider's documents does not thereby vouch for an agent's unsigned captures.
  const checked = await checkSubmission(
    { ...submission, carried: [...(submission.carried ?? []), ...(options.trustCarried ? [] : carried)] },
    { ...options, vouched: [...(options.vouched ?? []), ...vouched] },
  );
  return { foreign: new Set(vouched), cited, ...checked };
}

/** Checks a submission that came in parcels, and its chain of custody, without being a hop of that chain. */
export async function checkParcels(
  submission: Delivery,
  trust: Trust,
  options: CheckOptions & EvidenceOptions & { policy: Policy },
): Promise<Checked> {
  const ledger = new Ledger(trust);
  for (const parcel of submission.parcels ?? []) await ledger.receive(parcel);
  const { report, captures } = await checkWithLedger(submission, ledger, options);
  const traced = withCustody(report, ledger.trace().chain, ledger.inputs, options.policy);
  return { report: withBorrowedFaults(traced, options.policy), captures };
}
