import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { DomUtils, parseDocument } from 'htmlparser2';
import { describe, expect, test } from 'vitest';
import { passes } from '../../src/contract/summary.js';
import {
  applyExceptions,
  formatExceptions,
  parseExceptions,
  recordExceptions,
  renderJunit,
} from '../../src/report/index.js';
import { HOSTILE } from '../formats/helpers.js';
import { claim, finding, reportOf, source } from './reports.js';
import { filledWith, showcase } from './showcase.js';

const elements = (xml, name) => DomUtils.getElementsByTagName(name, parseDocument(xml, { xmlMode: true }));

describe('JUnit', () => {
  test('a case for each claim, with its place and reasons', () => {
    const xml = renderJunit(showcase.report);
    expect(elements(xml, 'testsuite')[0].attribs).toEqual({
      name: 'answer.md',
      tests: '8',
      failures: '3',
      errors: '0',
      skipped: '1',
    });
    const [failure] = elements(xml, 'failure');
    expect(failure.parent.attribs).toMatchObject({ file: 'answer.md', line: '3' });
    expect(DomUtils.textContent(failure)).toMatch(
      /quote_altered.*cited: Unit costs fell 8%.*found: Unit costs fell 3%/s,
    );
    expect(elements(xml, 'skipped')[0].attribs.message).toContain('Checked against the print edition.');
  });

  test('has a failure exactly when the run fails, and no two cases share a name', async () => {
    const anyClaim = fc.record({
      verdict: fc.constantFrom('verified', 'quoted', 'unverified', 'rejected'),
      flagged: fc.boolean(),
      exception: fc.constantFrom(undefined, { reason: 'Seen.' }),
    });
    const options = fc.record({ strict: fc.boolean(), failOn: fc.constantFrom('unverified', 'rejected') });
    await fc.assert(
      fc.property(fc.array(anyClaim, { maxLength: 3 }), options, (claims, flags) => {
        const report = reportOf(claims.map(claim));
        const xml = renderJunit(report, flags);
        expect(elements(xml, 'failure').length === 0).toBe(passes(report, flags));
        expect(new Set(elements(xml, 'testcase').map(({ attribs }) => attribs.name)).size).toBe(claims.length || 1);
      }),
    );
  });

  test.each(HOSTILE)('%j stays text', (text) => {
    const xml = renderJunit(filledWith(text).report);
    const names = DomUtils.findAll(() => true, parseDocument(xml, { xmlMode: true }).children).map(({ name }) => name);
    expect(names).toEqual(['testsuites', 'testsuite', 'testcase', 'failure', 'testcase', 'skipped']);
    expect(xml).not.toMatch(/[^\P{Cc}\n\t]|\p{Cs}|\uFFFF|\]\]>|&(?!\w+;|#39;)/u);
  });
});

describe('reviewed exceptions', () => {
  const walled = { url: 'https://port.example/news', quote: { match: 'unchecked', cited: 'Exports doubled.' } };
  const paywalled = claim({
    claim: 'Exports doubled.',
    verdict: 'unverified',
    sources: [walled],
    findings: [finding('source_unavailable', 'HTTP 403')],
  });
  const doubted = claim({ verdict: 'unverified', findings: [finding('not_supported')] });
  const rejected = claim({ claim: 'Tin fell.', verdict: 'rejected', findings: [finding('contradicted')] });
  const file = readFileSync(new URL('fixtures/exceptions-v1.json', import.meta.url), 'utf8');
  const covers = (changed) =>
    applyExceptions(reportOf([changed]), parseExceptions(file)).report.claims[0].exception !== undefined;

  test('a file of version 1 is what a review writes, and turns the run green with the verdicts still shown', () => {
    const before = reportOf([paywalled, doubted, claim()]);
    expect(formatExceptions(recordExceptions(before, { reason: 'Read in print.', by: 'desk' }))).toBe(file);
    const { report, lapsed } = applyExceptions(before, parseExceptions(`\uFEFF${file.replaceAll('\n', '\r\n')}`));
    expect([passes(before), passes(report), lapsed]).toEqual([false, true, []]);
    expect(report.summary).toMatchObject({ unverified: 2, excepted: 2 });
    expect(report.claims[0]).toEqual({ ...paywalled, exception: { reason: 'Read in print.', by: 'desk' } });
  });

  test.each(
    Object.entries({
      claim: { ...doubted, claim: 'Ore rose 41%.' },
      source: { ...doubted, sources: [source({ url: 'https://other.example/' })] },
      passage: { ...doubted, sources: [source({ quote: { match: 'exact', text: 'Output rose 11% in Q3.' } })] },
      'what the judge read': {
        ...doubted,
        sources: [source({ evidence: [{ text: 'Correction: it fell.', start: 0, end: 9 }] })],
      },
      quote: { ...paywalled, sources: [{ ...walled, quote: { match: 'unchecked', cited: 'Exports tripled.' } }] },
      findings: { ...doubted, findings: [...doubted.findings, finding('number_unmatched')] },
      verdict: { ...doubted, verdict: 'rejected' },
    }),
  )('lapses with a change of %s', (_, changed) => {
    expect(covers(changed)).toBe(false);
  });

  test.each(
    Object.entries({
      'the claim moves': { ...doubted, location: { file: 'b.md', line: 9 } },
      'the rest of the page changes': {
        ...doubted,
        sources: [source({ capture: 'other', retrieved_at: '2027-01-01T00:00:00Z' })],
      },
      'the source grows old': {
        ...doubted,
        flagged: true,
        findings: [...doubted.findings, finding('stale_publication')],
      },
      'the paywall shows a teaser': { ...paywalled, findings: [finding('capture_incomplete')] },
    }),
  )('holds when %s', (_, changed) => {
    expect(covers(changed)).toBe(true);
  });

  test('a rejection is accepted only when its code is named', () => {
    const report = reportOf([rejected, paywalled]);
    const accepted = (codes) => recordExceptions(report, { reason: 'Seen.', codes }).map((each) => each.claim);
    expect([accepted(undefined), accepted(['contradicted'])]).toEqual([['Exports doubled.'], ['Tin fell.']]);
  });

  test('a new review keeps the other exceptions, and replaces the one that lapsed', () => {
    const changed = { ...doubted, findings: [finding('number_unmatched')] };
    const renewed = recordExceptions(reportOf([changed, changed]), {
      reason: 'Again.',
      existing: parseExceptions(file),
    });
    expect(renewed.map(({ reason }) => reason)).toEqual(['Read in print.', 'Again.']);
  });

  test.each([
    ['{', /not valid JSON/],
    ['{"citewire_exceptions": 2, "exceptions": []}', /reads version 1/],
    [file.replace('Read in print.', ' '), /exceptions\[0\]\.reason: a reason is needed/],
  ])('a bad file is refused: %#', (text, message) => {
    expect(() => parseExceptions(text)).toThrow(message);
  });
});
