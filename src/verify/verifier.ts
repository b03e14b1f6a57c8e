import type { Capture } from '../contract/capture.js';
import type { Submission } from '../contract/claim.js';
import { CitewireError } from '../contract/errors.js';
import type { ClaimReport, Observation, Report } from '../contract/report.js';
import { summarise } from '../contract/summary.js';
import { claimsOfAnswer } from './answer.js';
import { CLAIM_CHECKS, SOURCE_CHECKS } from './checks/index.js';
import type { TightenedPolicy } from './citation-request.js';
import { type Consulted, consultAll } from './consult.js';
import { type LookupOptions, lookUpAll } from './lookups.js';
import { mapFairly } from './map-fairly.js';
import { defaultPolicy } from './policy-defaults.js';
import { sourceReportOf } from './source-report.js';
import { type Subject, subjectOf } from './subject.js';
import type { Judge } from './support/types.js';
import { findingsOf, verdictOf } from './verdict.js';
import { type Weighed, weighQuotes, weighSupport } from './weigh.js';

export const MAX_CLAIMS = 1_000_000;
/** Enough to keep a judge busy, and few enough to leave room in its queue for other callers. */
const CONCURRENT_JUDGEMENTS = 8;

export interface CheckOptions extends Omit<LookupOptions, 'carried'> {
  /** Null checks quotes only. */
  judge: Judge | null;
  policy?: TightenedPolicy;
  /** The time that dates are judged against. Default: the present. */
  now?: Date;
  /** Whose work this is, so that a busy judge can be fair. */
  caller?: string;
  /** Called as each claim is done. */
  onClaim?: (done: number, total: number) => void;
}

export interface Checked {
  report: Report;
  /** The captures that the report's offsets point into. */
  captures: Capture[];
}

function entryOf(
  subject: Subject,
  sources: Consulted[],
  weighed: Weighed,
  context: { policy: TightenedPolicy; now: number },
) {
  const observations: Observation[] = [...(subject.observations ?? []), ...weighed.observations];
  for (const check of subject.malformed ? [] : CLAIM_CHECKS) {
    const seen = check(subject, context);
    if (seen) observations.push(seen);
  }
  for (const [source, consulted] of sources.entries()) {
    if (consulted.failure) observations.push({ ...consulted.failure, source });
    for (const check of SOURCE_CHECKS) {
      const seen = check(consulted, context);
      if (seen) observations.push({ ...seen, source });
    }
  }
  const findings = findingsOf(observations, context.policy, weighed.earned !== undefined, subject.location);
  const { verdict, flagged } = verdictOf(findings, weighed.earned);
  const entry: ClaimReport = {
    claim: subject.claim,
    verdict,
    flagged,
    support: weighed.support,
    sources: sources.map((source, index) => sourceReportOf(source, weighed.read?.get(index))),
    findings,
  };
  if (subject.envelope) entry.envelope = subject.envelope;
  if (subject.inAnswer) entry.in_answer = true;
  if (subject.location) entry.location = subject.location;
  return entry;
}

/** Applies every rule to every claim of a submission. It does no I/O but through the resolver and the judge. */
export async function checkSubmission(submission: Submission, options: CheckOptions): Promise<Checked> {
  const { judge, signal, caller, policy = defaultPolicy() } = options;
  const count = submission.claims.length + (submission.answerClaims?.length ?? 0);
  if (count > MAX_CLAIMS) {
    throw new CitewireError(
      'limit_exceeded',
      `The input has ${count} claims. The limit for one call is ${MAX_CLAIMS}.`,
    );
  }
  const context = { policy, now: (options.now ?? new Date()).getTime() };

  const given = await mapFairly(submission.claims, (claim) => ({ ...subjectOf(claim) }), { signal });
  const subjects = given.concat(submission.answerClaims ? claimsOfAnswer(given, submission.answerClaims) : []);
  const citations = subjects.flatMap((subject) => (subject.malformed ? [] : subject.citations));
  const lookups = await lookUpAll(citations, { ...options, carried: submission.carried });

  const captures = new Set<Capture>();
  let done = 0;
  const checkOne = (subject: Subject): ClaimReport | Promise<ClaimReport> => {
    const sources: Consulted[] = subject.malformed
      ? subject.citations.map((citation) => ({ citation, captures: [] }))
      : consultAll(subject.citations, lookups, context.now);
    for (const source of sources) for (const capture of source.captures) captures.add(capture);
    const finish = (weighed: Weighed) => {
      options.onClaim?.(++done, subjects.length);
      return entryOf(subject, sources, weighed, context);
    };
    const weighed = judge
      ? weighSupport(subject, sources, policy, judge, { signal, caller })
      : weighQuotes(subject, sources, policy);
    return weighed instanceof Promise ? weighed.then(finish) : finish(weighed);
  };
  const claims = await mapFairly(subjects, checkOne, { signal, concurrency: judge ? CONCURRENT_JUDGEMENTS : 1 });

  const report: Report = { summary: summarise(claims), claims };
  if (submission.skipped?.length) report.skipped = submission.skipped;
  return { report, captures: [...captures] };
}
