import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { importText, importValue, LIMITS } from '../../src/formats/index.js';
import { A, B, cited, citedSentences, codes, envelope, url } from './helpers.js';

const ROWS = [
  { claim: 'Ore rose, by 14%.', url: A, quote: 'Output rose.' },
  { claim: 'Tin fell.', url: B },
];
const CLAIMS = [
  { claim: 'Ore rose, by 14%.', citations: [{ url: A, quote: 'Output rose.' }] },
  { claim: 'Tin fell.', citations: [{ url: B }] },
];
const unlocated = ({ claims }) => claims.map(({ location: _, ...claim }) => claim);
const lines = ({ claims }) => claims.map(({ location }) => location.line);
const jsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');

test.each([
  `claim,url,quote\n"Ore rose, by 14%.",${A},Output rose.\nTin fell.,${B},\n`,
  `\uFEFFClaim;URL;Quote\r\nOre rose, by 14%.;${A};Output rose.\r\n;;\r\nTin fell.;${B}\r\n`,
  `sep=;\nclaim;url;quote\nOre rose, by 14%.;${A};Output rose.\nTin fell.;${B};N/A`,
  `Q3 fact check,,\n,,\n"Claim text", "Source URL", "Quote (optional)"\n"Ore rose, by 14%.", ${A}, "“Output rose.”"\nTin fell., <${B}>`,
  `id\tsource\tquote\turl\tclaim\r1\tMill\tOutput rose.\t${A}\tOre rose, by 14%.\r2\tPort\t\t${B}\tTin fell.`,
  `claim,url,quote,,\n"Ore rose, by 14%.","=HYPERLINK(""${A}"",""Q3"")",Output rose.,,\nclaim,url,quote,,\nTin fell.,${B},,,`,
  jsonLines(ROWS),
  `# Exported today\n${jsonLines(ROWS)}`,
  `\`\`\`csv\nclaim,url,quote\n"Ore rose, by 14%.",${A},Output rose.\nTin fell.,${B}\n\`\`\``,
  `\uFEFF\n${jsonLines(ROWS).replace('\n', ',\r\n\r\n')}\n`,
  JSON.stringify(ROWS, null, 2),
  JSON.stringify({ claims: CLAIMS }),
  ROWS.map((row) => JSON.stringify(row, null, 2)).join('\n'),
  `\`\`\`json\n${JSON.stringify(ROWS, null, 2)}\n\`\`\`\n`,
])('reads %j with no file name', async (text) => {
  expect(unlocated(await importText(text))).toEqual(CLAIMS);
});

test('any cell survives CSV, with its line', () =>
  fc.assert(
    fc.property(
      fc.array(fc.record({ claim: fc.stringMatching(/^[A-Z][a-zé ,;"'\t\n|]{0,20}\.$/), url }), { minLength: 1 }),
      fc.constantFrom(',', ';', '\t'),
      fc.constantFrom('\n', '\r\n'),
      async (rows, delimiter, end) => {
        const written = rows.map(({ claim, url }) => `"${claim.replaceAll('"', '""')}"${delimiter}${url}${end}`);
        const submission = await importText(`claim${delimiter}url${end}${written.join('')}`);
        expect(cited(submission)).toEqual(rows.map(({ claim, url }) => [claim, url]));
        expect(lines(submission)).toEqual(written.map((_, at) => written.slice(0, at).join('').split('\n').length + 1));
      },
    ),
  ));

test('a damaged line of JSON Lines fails alone, wherever it is', () =>
  fc.assert(
    fc.property(citedSentences, fc.nat(), fc.integer({ min: 1, max: 20 }), async (rows, at, keep) => {
      const written = rows.map((row) => JSON.stringify(row));
      const position = at % (rows.length + 1);
      written.splice(position, 0, written[0].slice(0, keep + 1));
      expect(codes(await importText(written.join('\n')))).toEqual(
        written.map((_, index) => (index === position ? 'invalid_claim' : '')),
      );
    }),
  ));

test.each([
  [`Ore rose, by 14%.,${A},x`, /4 cells and the header 3/],
  [`,${A},x`, /nothing under "claim"/],
  [`"Ore rose.,${A},x`, /never closed/],
  [`Ore rose.,${A},"Output rose`, /never closed/],
])('the bad row %j fails alone', async (row, message) => {
  for (const last of [`Tin fell.,${B},Tin`, `Tin fell.,${B},"Tin"`, `"Tin fell.","${B}","Tin"`]) {
    const submission = await importText(`claim,url,quote\n${row}\n${last}\n`);
    expect(codes(submission), last).toEqual(['invalid_claim', '']);
    expect(lines(submission)).toEqual([2, 3]);
    expect(submission.claims[0].observations[0].message).toMatch(message);
  }
});

test('an item of the wrong shape fails alone, naming the field', async () => {
  const items = [
    7,
    { url: A },
    { claim: 7, url: A },
    { claim: 'x', url: A, quote: 7 },
    { claim: 'x', url: A, confidence: 90 },
    ROWS[1],
  ];
  const submission = await importText(`[\n${items.map((item) => JSON.stringify(item)).join(',\n')}\n]`, {
    file: 'c.json',
  });
  expect(codes(submission)).toEqual([...Array(5).fill('invalid_claim'), '']);
  expect(lines(submission)).toEqual([2, 3, 4, 5, 6, 7]);
  expect(submission.claims[4].observations[0].message).toBe('The field "confidence" must be a number from 0 to 1.');
});

test.each([
  ...['2026-10-22', '2026/10/22', '22.10.2026', '22/10/2026', '10/22/2026', '22-Oct-2026', 'October 22, 2026'].map(
    (date) => [date, '2026-10-22'],
  ),
  ...['01/02/2026', '46317', '31.02.2026', '22 Foo 2026'].map((date) => [date, undefined]),
])('the date %s reads as %s', async (date, iso) => {
  const submission = await importText(`claim;url;publication date\nOre rose.;${A};${date}`);
  expect(submission.claims[0].citations[0].publication_date).toBe(iso);
  expect(codes(submission)).toEqual([iso ? '' : 'invalid_claim']);
});

test('envelopes are passed on as they are, valid or not', async () => {
  const offered = [envelope(), { ...envelope(), confidence: '90%' }, { claim: 'x', sources: [] }];
  expect((await importValue(offered)).claims).toEqual(offered.map((each) => ({ envelope: each })));
});

describe('unreadable input', () => {
  test.each([
    ['{\n  "claim": "Ore rose.",\n  "url": oops\n}', /line 3: this is not valid JSON/],
    ['[\n  {"claim": "Ore rose."},\n]', /line 3: this is not valid JSON/],
    ['{"claim": "Ore rose.", "sources": [\n  {"url": "x"}\n', /line 2: this is not valid JSON/],
    ["{'claim': 'Ore rose.'}", /line 1: this is not valid JSON/],
    ['{claim: "Ore rose."}', /not valid JSON/],
    ['// my claims\n[\n  {"claim": "Ore rose."}\n]', /line 1: this is not valid JSON/],
    ['{"result": 3}', /expected an envelope.*found an object with "result"/],
    ['{"summary": {"verified": 1}, "claims": []}', /this is a report/],
    ['claim,url,url\nx,a,b', /line 1: two columns are headed "url"/],
    ['%PDF-1.7', /this is a PDF/],
    ['c\0l\0', /not UTF-8/],
  ])('%j', async (text, message) => {
    await expect(importText(text)).rejects.toMatchObject({
      code: 'invalid_input',
      message: expect.stringMatching(message),
    });
  });

  test('JSON cut off anywhere is never read as prose', async () => {
    for (const whole of [JSON.stringify([envelope()], null, 2), JSON.stringify(envelope())]) {
      for (let end = 1; end < whole.length; end++)
        await expect(importText(whole.slice(0, end))).rejects.toThrow(/not valid JSON/);
    }
  });

  test('a file named as a claim list is never read as prose', async () => {
    await expect(importText(`Ore rose.,${A}`, { file: 'c.csv' })).rejects.toThrow(/c\.csv, line 1: .*header row/);
  });

  test.each([
    `[Mill](${A}) says ore rose.`,
    '[1] says ore rose.',
    '{x} marks the spot.',
    'Claim, source and all were lost.',
  ])('%j is prose', async (text) => {
    expect((await importText(text)).answer).toBe(text);
  });

  test('any text gives a result or a clear error', () =>
    fc.assert(
      fc.property(
        fc.array(
          fc.constantFrom(
            ...'[]{}()<>"“\'`*_|#>-:,.!^\\ \n\t\r1²😀'.match(/./gsu),
            'claim',
            'url',
            'Sources',
            '[1]',
            A,
            '```',
            '<a href=x>',
            '|-|',
            'Ore rose',
          ),
          { maxLength: 40, size: 'max' },
        ),
        async (pieces) => {
          const { claims = [], answer } = await importText(pieces.join('')).catch((error) => {
            expect(error.name, error.stack).toBe('CitewireError');
            return {};
          });
          for (const { location } of answer ? claims : [])
            expect(0 <= location.start && location.start <= location.end && location.end <= answer.length).toBe(true);
        },
      ),
      { numRuns: 2000 },
    ));
});

describe('limits', () => {
  const refused = { code: 'limit_exceeded' };
  test('nesting', async () => {
    const deep = `${'{"a":'.repeat(100_000)}1${'}'.repeat(100_000)}`;
    await expect(importText(deep)).rejects.toMatchObject(refused);
    await expect(importText(`[${deep}]`)).rejects.toMatchObject(refused);
    await expect(importText(`${'> '.repeat(200)}Ore rose.`)).rejects.toMatchObject(refused);
    const cycle = { parts: [] };
    cycle.parts.push({ data: cycle });
    await expect(importValue(cycle)).rejects.toMatchObject(refused);
  });

  test('size, claims, and citations multiplied by sharing', async () => {
    await expect(importText('a'.repeat(LIMITS.markdownCharacters + 1))).rejects.toMatchObject(refused);
    await expect(importText('a\n\n'.repeat(LIMITS.markdownMarks))).rejects.toMatchObject(refused);
    await expect(importText(`[${'{},'.repeat(LIMITS.structures)}`)).rejects.toMatchObject(refused);
    await expect(importValue(Array(LIMITS.claims + 1).fill(ROWS[0]))).rejects.toMatchObject(refused);
    const links = Array.from({ length: 2000 }, (_, at) => `${A}/${at}`).join(' ');
    await expect(importText(`${'Ore rose. '.repeat(2000)}${links}`)).rejects.toMatchObject(refused);
  });
});
