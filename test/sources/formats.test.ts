import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pdfOf } from '../../bench/large/pdf-of.js';
import { decodeText, MAX_SOURCE_BYTES, readDocument, readSourceFile } from '../../src/sources/index.js';
import { accepts, docxOf, folderWith, textsOf } from './documents.js';

const read = (name, content) => readDocument(Buffer.from(content), { url: `file:///${name}` });

describe('PDF', () => {
  const furniture = (page) => [
    [72, 760, 'Mill Quarterly, volume 3'],
    [300, 30, String(page)],
  ];
  const report = pdfOf(
    [
      [
        ...furniture(1),
        [72, 680, 'The third quarter', 20],
        [72, 650, 'Published: 4 March 2021'],
        [72, 600, 'The mill runs an efficient pro-'],
        [72, 588, 'cess that cut waste by a'],
        [320, 600, 'tenth. It stores 10'],
        [398, 604, '2', 7],
        [405, 600, 'tonnes and is'],
        [320, 588, 'not cleared to'],
        [72, 110, '1 A note in small type.', 7],
      ],
      [
        ...furniture(2),
        [72, 680, 'reopen before the spring inspection.'],
        [72, 600, 'Table 1. Results in thousands'],
        ...[
          ['Item', '2025', '2026'],
          ['Revenue', '4,200', '3,900'],
          ['Costs', '', '700'],
        ].flatMap((row, y) => row.map((cell, x) => [72 + 100 * x, 580 - 14 * y, cell])),
      ],
    ],
    '/Title(Microsoft Word - q3.docx)/CreationDate(D:20260501000000Z)',
  );

  it('is quoted across lines, columns and pages, with nothing left out', async () => {
    const pdf = await read('q3.pdf', report);
    expect(
      accepts(pdf, 'an efficient process that cut waste by a tenth. It stores 10² tonnes and is not cleared to reopen'),
    ).toBe(true);
    for (const quote of ['It stores 102 tonnes', 'and is cleared to reopen', 'and is reopen'])
      expect(accepts(pdf, quote)).toBe(false);
    expect(textsOf(pdf, 'page').map((page) => page.includes('reopen'))).toEqual([false, true]);
    expect(pdf).toMatchObject({
      title: 'The third quarter',
      publication_date: '2021-03-04',
      publisher: null,
      complete: true,
    });
    expect(textsOf(pdf, 'table_row')).toEqual([
      'Table 1. Results in thousands. Item: Revenue; 2025: 4,200; 2026: 3,900',
      'Table 1. Results in thousands. Item: Costs; 2026: 700',
    ]);
  });

  it.each([
    ['inches', false],
    ['rising', true],
  ])('lets a quote skip a raised figure after "%s": %s', async (word, skipped) => {
    const pdf = await read(
      'a.pdf',
      pdfOf([
        [
          [72, 600, `It is 4 ${word}`],
          [132, 604, '2', 7],
          [142, 600, 'in all.'],
        ],
      ]),
    );
    expect(accepts(pdf, `It is 4 ${word} in all.`)).toBe(skipped);
  });

  it('takes no date from the making of the file, and no sentence for a running header', async () => {
    const pages = [14, 11].map((rise) => [[72, 740, `Output rose ${rise}% in the year.`]]);
    const pdf = await read('a.pdf', pdfOf(pages, '/CreationDate(D:20260501000000Z)'));
    expect([pdf.publication_date, textsOf(pdf, 'interruption')]).toEqual([null, []]);
  });

  it('is unavailable as a scan or when damaged, and partial with a scanned page', async () => {
    const picture = ['0 0 612 792 re f'];
    await expect(read('a.pdf', pdfOf([picture]))).rejects.toThrow('OCR');
    await expect(read('a.pdf', '%PDF-1.4 and no more')).rejects.toThrow('damaged');
    expect((await read('a.pdf', pdfOf([[[72, 600, 'Ore output rose 14%.']], picture]))).complete).toBe(false);
  });

  it('is read after another read was aborted', async () => {
    const controller = new AbortController();
    const aborted = readDocument(report, { url: 'a.pdf', signal: controller.signal });
    controller.abort(new Error('stop'));
    await expect(aborted).rejects.toThrow('stop');
    expect((await read('no-extension', report)).media_type).toBe('application/pdf');
  });
});

describe('DOCX', () => {
  const p = (text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;
  const row = (...cells) => `<w:tr>${cells.map((cell) => `<w:tc>${p(cell)}</w:tc>`).join('')}</w:tr>`;

  it('keeps footnotes, line breaks and tables, and leaves out deleted words', async () => {
    const body = `<w:p><w:r><w:t>Ore</w:t><w:br/><w:t>rose</w:t><w:footnoteReference w:id="1"/></w:r>
      <w:del><w:r><w:delText> barely</w:delText></w:r></w:del><w:r><w:t xml:space="preserve"> 14%.</w:t></w:r></w:p>
      ${p('In thousands')}<w:tbl>${row('Item', '2025', '2026')}${row('Revenue', '4,200', '3,900')}</w:tbl>`;
    const docx = await read(
      'q3.docx',
      await docxOf(body, {
        'word/footnotes.xml': `<w:footnotes NAMESPACE><w:footnote w:id="1">${p('Unaudited.')}</w:footnote></w:footnotes>`,
        'docProps/core.xml': '<c><dc:title>Q3 &amp; after</dc:title><dcterms:created>2020-01-01</dcterms:created></c>',
      }),
    );
    expect(['Ore rose 14%.', 'Unaudited.'].map((quote) => accepts(docx, quote))).toEqual([true, true]);
    expect(textsOf(docx, 'table_row')).toEqual(['In thousands. Item: Revenue; 2025: 4,200; 2026: 3,900']);
    expect([docx.title, docx.publication_date]).toEqual(['Q3 & after', undefined]);
  });

  it('marks hidden text', async () => {
    const body = `${p('Ore rose.')}<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>It fell.</w:t></w:r></w:p>`;
    expect(textsOf(await read('a.docx', await docxOf(body)), 'hidden')).toEqual(['It fell.']);
  });

  it('is refused if it unpacks past the limit', async () => {
    for (const body of [' '.repeat(MAX_SOURCE_BYTES), '<w:p/>'.repeat(1_000_001)]) {
      await expect(read('a.docx', await docxOf(body))).rejects.toThrow('over the limit');
    }
  });
});

describe('Markdown and JSON', () => {
  const markdown =
    '---\ntitle: "Q3: results"\ndate: 2021-03-04\nurl: https://mill.example/q3\n---\n# Ore\n\n<!-- a\nnote -->\n```\n# code <!--\n```\nIn thousands:\n\n| Item | 2026 |\n|---|--:|\n| Revenue | 3,900 |\n';

  it.each(['\n', '\r\n', '\r'])('keeps the text of Markdown, with line ends %j', async (end) => {
    const text = markdown.replaceAll('\n', end);
    const page = await read('q3.md', text);
    expect(page).toMatchObject({
      text,
      title: 'Q3: results',
      publication_date: '2021-03-04',
      canonical: ['https://mill.example/q3'],
    });
    expect(textsOf(page, 'heading')).toEqual(['Ore']);
    expect(textsOf(page, 'hidden').slice(1)).toEqual([`<!-- a${end}note -->`]);
    expect(textsOf(page, 'table_row')).toEqual(['In thousands. Item: Revenue; 2026: 3,900']);
  });

  it('keeps the numbers of JSON as written, and decodes its strings', async () => {
    const json = await read(
      'a.json',
      '{"title":"Q3","rows":[{"id":12345678901234567890,"rate":1.10,"note":"caf\\u00e9 \\"A\\""}]}',
    );
    expect(textsOf(json, 'table_row')).toEqual(['rows. id: 12345678901234567890; rate: 1.10; note: café "A"']);
    expect([json.title, accepts(json, 'café "A"')]).toEqual(['Q3', true]);
  });

  it('finds each object of any JSON between its braces', () =>
    fc.assert(
      fc.property(fc.json(), async (json) => {
        const { text, regions } = await read('a.json', json);
        for (const { start, end } of regions) expect(text[start] + text[end - 1]).toBe('{}');
      }),
    ));
});

it.each([
  ['a.json', '// note\n{"a": 1,}'],
  ['a.txt', 'Ore rose.\0'],
])('reads an untidy %s as text', async (name, text) => {
  expect((await read(name, text)).text).toBe(text);
});

it.each([
  ['Item,2026\r\n"Net\nrevenue","3,9"\r\n', 'Item: Net\nrevenue; 2026: 3,9'],
  ['Results;\n\nItem;2026\nRevenue;3,9\n', 'Results. Item: Revenue; 2026: 3,9'],
])('restates the rows of CSV: %j', async (csv, reading) =>
  expect(textsOf(await read('a.csv', csv), 'table_row')).toEqual([reading]),
);

it.each([
  ['a.html', '<h2>Hours</h2><ul><li>Dogs allowed</ul><table><tr><th>Day<th>Closes<tr><td>Friday<td>8</table>'],
  ['a.md', '## Hours\n\n- Dogs allowed\n\n| Day | Closes |\n|-|-|\n| Friday | 8 |'],
])('takes no list item for the caption of a table in %s', async (name, text) => {
  expect(textsOf(await read(name, text), 'table_row')).toEqual(['Hours. Day: Friday; Closes: 8']);
});

it('decodes text as Windows saves it', () => {
  const saved = [Buffer.from('\uFEFF“é”'), Buffer.from('\uFEFF“é”', 'utf16le'), Buffer.from([0x93, 0xe9, 0x94])];
  expect(saved.map(decodeText)).toEqual(['“é”', '“é”', '“é”']);
});

it('names the cause for a file that cannot be read', async () => {
  const folder = folderWith({ 'empty.md': '', 'huge.txt': '', 'a.png': Buffer.from([137, 80, 26, 0]) });
  truncateSync(join(folder, 'huge.txt'), MAX_SOURCE_BYTES + 1);
  const causes = {
    'empty.md': 'empty',
    'huge.txt': 'limit',
    'a.png': 'not HTML',
    gone: 'no such file',
    '.': 'a folder',
  };
  for (const [name, cause] of Object.entries(causes)) {
    await expect(readSourceFile(join(folder, name))).rejects.toMatchObject({
      code: 'source_unavailable',
      message: expect.stringContaining(cause),
    });
  }
});
