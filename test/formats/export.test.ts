import { validateUIMessages } from 'ai';
import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import markdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { FINDING_CODES } from '../../src/contract/codes.js';
import { EXPORTERS, importText, renderAnswer, toAiSdkMessage, toCslJson } from '../../src/formats/index.js';
import { claim, finding, reportOf, source } from '../report/reports.js';
import { A, B, cited, citedSentences, HOSTILE } from './helpers.js';

const altered = source({
  url: B,
  title: 'Port',
  quote: { match: 'altered', text: 'Tin fell 3%.', cited: 'Tin fell 8%.' },
});
const report = reportOf([
  claim(),
  claim({ claim: 'Tin fell 8%.', verdict: 'rejected', sources: [altered], findings: [finding('quote_altered')] }),
  claim({ claim: 'Zinc held.', verdict: 'unverified', sources: [], findings: [finding('uncited')] }),
  claim({
    claim: 'Ore is up.',
    flagged: true,
    sources: [source({ url: `${A}?utm_source=x` })],
    findings: [finding('undated')],
  }),
]);

test('the writer’s text marks every claim that failed or is flagged', () => {
  expect(renderAnswer(report)).toBe(
    [
      'Ore rose 14%.[1]',
      'Tin fell 8%.[2] [rejected: quote altered]',
      'Zinc held. [unverified: no source cited]',
      'Ore is up.[1] [flagged: undated source]',
      'Sources:',
      `1. Q3 report, Mill, 2026-10-02: <${A}>\n2. Port, Mill, 2026-10-02: <${B}>`,
    ].join('\n\n'),
  );
});

test.each(['markdown', 'ai-sdk', 'csv'])('%s reads back with each quote as it was cited', async (name) => {
  const { claims } = await importText(EXPORTERS[name](report));
  expect(claims.map((each) => [each.claim, each.citations[0]?.quote])).toEqual([
    ['Ore rose 14%.', 'Output rose 14% in Q3.'],
    ['Tin fell 8%.', 'Tin fell 8%.'],
    ['Zinc held.', undefined],
    ['Ore is up.', 'Output rose 14% in Q3.'],
  ]);
});

test.each(Object.entries({ answer: renderAnswer, ...EXPORTERS }).filter(([name]) => name !== 'csl-json'))(
  '%s keeps each claim with its own source',
  (_, write) =>
    fc.assert(
      fc.property(citedSentences, async (rows) => {
        const written = write(
          reportOf(rows.map((row) => claim({ claim: row.claim, sources: [source({ url: row.url })] }))),
        );
        const read = cited(await importText(written)).map(([text, ...urls]) => [
          text,
          ...urls.map((url) => url.split('#')[0]),
        ]);
        expect(read).toEqual(rows.map((row) => [row.claim, row.url]));
      }),
      { numRuns: 30 },
    ),
);

test('the mark of every finding is taken off when the text is read back', async () => {
  const marked = FINDING_CODES.map((code) => claim({ verdict: 'unverified', findings: [finding(code)] }));
  expect(cited(await importText(renderAnswer(reportOf(marked))))).toEqual(marked.map(() => ['Ore rose 14%.', A]));
});

test('an answer keeps its headings, paragraphs, lists and code', async () => {
  const answer = `# Mill\n\nOre rose (${A}). Tin\nfell. Why?\n\n- Zinc held.\n- Lead held.\n\n\`\`\`sh\nls\n\`\`\``;
  const { claims, skipped } = await importText(answer);
  const checked = claims.map((each) =>
    claim({ claim: each.claim, location: each.location, sources: each.citations.map(({ url }) => source({ url })) }),
  );
  expect(renderAnswer({ ...reportOf(checked), skipped }, { answer }).split('\n\nSources')[0]).toBe(
    '## Mill\n\nOre rose.[1] Tin fell. Why?\n\n- Zinc held.\n- Lead held.\n\n```\nls\n```',
  );
});

test('the AI SDK accepts its message', async () => {
  const message = toAiSdkMessage(reportOf([claim(), claim({ sources: [source({ url: 'file:///docs/q3.pdf' })] })]));
  const [valid] = await validateUIMessages({ messages: [message] });
  expect(valid.parts.map(({ type }) => type)).toEqual(['text', 'source-url', 'source-document']);
});

test('CSL-JSON has an item for each source, with dates as written and none invented', () => {
  const late = source({ retrieved_at: '2026-11-01T23:30:00-08:00', publication_date: null });
  expect(toCslJson(reportOf([claim({ sources: [late] }), claim()]))).toEqual([
    {
      id: 'source-1',
      type: 'webpage',
      title: 'Q3 report',
      publisher: 'Mill',
      'container-title': 'Mill',
      accessed: { 'date-parts': [[2026, 11, 1]] },
      URL: `${A}#:~:text=Output%20rose%2014%25%20in%20Q3.`,
    },
  ]);
});

const hostileReport = (text) =>
  reportOf([
    claim({
      claim: text,
      sources: [
        source({ title: text, publisher: text, quote: { match: 'exact', text } }),
        source({ url: `javascript:${text}` }),
        source({ url: `${B}/${text}` }),
      ],
    }),
  ]);

test.each(HOSTILE)('%j stays text in Markdown', (text) => {
  const parser = markdownIt({ html: true, linkify: true });
  parser.linkify.set({ fuzzyLink: false });
  for (const write of [renderAnswer, EXPORTERS.markdown]) {
    const written = write(hostileReport(text)).replace(/^\[\^(\d)\]:/gm, '$1.');
    const html = parser.render(written);
    expect(html.match(/<(?!\/|p>|ol>|li>|a href="https:\/\/(?:mill|port)\.example\/).*/)).toBeNull();
    expect(written).not.toMatch(/[^\P{Cc}\n]|\u202E/u);
  }
});

test.each(HOSTILE.slice(0, 9))(
  '%j reads back from the writer’s text as one claim with its own source',
  async (text) => {
    const { claims } = await importText(
      renderAnswer(reportOf([claim({ claim: `Ore ${text} rose`.replace('1. I', 'i') })])),
    );
    expect(cited({ claims })).toEqual([[`Ore ${text} rose`.replace('1. I', 'i'), A]]);
  },
);

test.each(HOSTILE)('%j stays text in a spreadsheet', (text) => {
  const rows = parse(EXPORTERS.csv(hostileReport(text)), { bom: true });
  expect(rows).toHaveLength(4);
  expect(rows.flat().filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual([]);
});
