import type { ClaimReport, Report } from '../contract/report.js';
import { type PassOptions, passes as reportPasses } from '../contract/summary.js';
import { escapeText } from './markup.js';
import { claimText, reasonsOf } from './wording.js';

const LONGEST_NAME = 200;

const attributes = (values: Record<string, string | number | undefined>) =>
  Object.entries(values)
    .map(([name, value]) => (value === undefined ? '' : ` ${name}="${escapeText(`${value}`)}"`))
    .join('');

function detailsOf({ claim, findings, sources }: ClaimReport): string {
  const lines = [
    claim,
    ...findings.map(({ code, message }) => `${code}: ${message}`),
    ...sources.flatMap(({ url, quote }) => [
      `source: ${url}`,
      ...(quote.cited ? [`  cited: ${quote.cited}`] : []),
      ...(quote.text ? [`  ${quote.match === 'not_found' ? 'nearest' : 'found'}: ${quote.text}`] : []),
    ]),
  ];
  // Jenkins and GitLab attach the file that a line of this form names.
  return escapeText(lines.join('\n').replaceAll('[[ATTACHMENT|', '[ [ATTACHMENT|'));
}

interface Case {
  outcome: 'passed' | 'failure' | 'skipped';
  xml: string;
}

function caseOf(claim: ClaimReport, name: string, fails: boolean): Case {
  const { file, line } = claim.location ?? {};
  const open = `    <testcase${attributes({ name, classname: file ?? 'citewire', file, line })}`;
  const message = `${claim.verdict}: ${reasonsOf(claim)}`;
  const wrap = (outcome: Case['outcome'], body: string) => ({
    outcome,
    xml: `${open}>\n      ${body}\n    </testcase>\n`,
  });
  if (fails)
    return wrap('failure', `<failure${attributes({ type: claim.verdict, message })}>${detailsOf(claim)}</failure>`);
  if (claim.exception)
    return wrap('skipped', `<skipped${attributes({ message: `${message}. Accepted: ${claim.exception.reason}` })}/>`);
  if (claim.verdict === 'unverified') return wrap('skipped', `<skipped${attributes({ message })}/>`);
  return claim.flagged
    ? wrap('passed', `<system-out>${detailsOf(claim)}</system-out>`)
    : { outcome: 'passed', xml: `${open}/>\n` };
}

const NOTHING_CHECKED: Case = {
  outcome: 'failure',
  xml: '    <testcase name="At least one claim is checked" classname="citewire">\n      <failure message="No claims were found."/>\n    </testcase>\n',
};

function counts(cases: Case[]) {
  const count = (outcome: Case['outcome']) => cases.filter((each) => each.outcome === outcome).length;
  return { tests: cases.length, failures: count('failure'), errors: 0, skipped: count('skipped') };
}

/** JUnit XML with a suite for each file and a case for each claim. It has a failure exactly when the report does not pass. */
export function renderJunit(report: Report, options: PassOptions = {}): string {
  const suites = new Map<string, Case[]>();
  const uses = new Map<string, number>();
  for (const claim of report.claims) {
    const suite = claim.location?.file ?? 'citewire';
    // CI services track a case by its name, so the name holds no line number, and no two are alike.
    const name = claimText(claim).slice(0, LONGEST_NAME);
    const use = (uses.get(`${suite}\n${name}`) ?? 0) + 1;
    uses.set(`${suite}\n${name}`, use);
    const fails = !reportPasses({ ...report, claims: [claim] }, options);
    if (!suites.has(suite)) suites.set(suite, []);
    suites.get(suite)?.push(caseOf(claim, use > 1 ? `${name} (${use})` : name, fails));
  }
  if (suites.size === 0) suites.set('citewire', [NOTHING_CHECKED]);
  const body = Array.from(
    suites,
    ([name, cases]) =>
      `  <testsuite${attributes({ name, ...counts(cases) })}>\n${cases.map(({ xml }) => xml).join('')}  </testsuite>\n`,
  );
  const total = attributes({ name: 'citewire', ...counts(Array.from(suites.values()).flat()) });
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites${total}>\n${body.join('')}</testsuites>\n`;
}
