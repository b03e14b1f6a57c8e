import type { FindingCode } from '../contract/codes.js';
import type { ClaimReport, Finding, Location, Observation, Verdict } from '../contract/report.js';
import type { Policy } from './policy.js';
import { effectOf } from './policy-defaults.js';

/** A source that could not be consulted only flags a claim that its other sources carry. */
const SPARED = new Set<FindingCode>([
  'source_unavailable',
  'capture_incomplete',
  'capture_untrusted',
  'source_may_have_changed',
  'not_judged',
]);

const WORST_FIRST = ['rejected', 'unverified', 'flagged'];

export function findingsOf(
  observations: Observation[],
  policy: Policy,
  carried: boolean,
  location?: Location,
): Finding[] {
  const findings: Finding[] = [];
  for (const observation of observations) {
    const { code, ...detail } = observation;
    const spared = carried && SPARED.has(code) && policy.effects[code] === undefined;
    const effect = spared ? 'flagged' : effectOf(policy, code);
    if (effect === 'ignored') continue;
    const finding: Finding = { code, severity: effect === 'flagged' ? 'warning' : 'error', effect, ...detail };
    if (location?.file !== undefined) finding.file = location.file;
    if (location?.line !== undefined) finding.line = location.line;
    findings.push(finding);
  }
  return findings.sort((a, b) => WORST_FIRST.indexOf(a.effect) - WORST_FIRST.indexOf(b.effect));
}

/** A pass is earned by evidence. No policy can give one by making a failure a mere flag. */
export function verdictOf(findings: Finding[], earned: Verdict | undefined): Pick<ClaimReport, 'verdict' | 'flagged'> {
  const has = (effect: Finding['effect']) => findings.some((finding) => finding.effect === effect);
  const verdict = has('rejected') ? 'rejected' : has('unverified') ? 'unverified' : (earned ?? 'unverified');
  return { verdict, flagged: has('flagged') };
}

/** A claim's entry with more findings, such as those of comparing two hops. They can only lower its verdict. */
export function withObservations(entry: ClaimReport, observations: Observation[], policy: Policy): ClaimReport {
  const findings = [...findingsOf(observations, policy, false, entry.location), ...entry.findings];
  return { ...entry, findings, ...verdictOf(findings, entry.verdict) };
}
