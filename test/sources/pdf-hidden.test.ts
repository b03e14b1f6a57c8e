import { describe, expect, it } from 'vitest';
import { pdfOf } from '../../bench/large/pdf-of.js';
import { verify } from '../../src/api/index.js';
import { readDocument } from '../../src/sources/index.js';
import { accepts, textsOf } from './documents.js';

const [SAID, WORDS] = ['Ore rose 14% in the third quarter.', 'Costs fell by half.'];
const words = (state, x = 172, y = 500, size = 10) => `q BT ${state} /F ${size} Tf ${x} ${y} Td (${WORDS}) Tj ET Q`;
const box = (colour) => `q ${colour} 160 490 200 30 re f Q`;
const image = (place, width, height, row) =>
  `q ${place} cm BI /W ${width} /H ${height} /CS /G /BPC 8 /F /AHx ID ${Array.from({ length: height }, (_, y) => row(y)).join('')}> EI Q`;
const PAPER = image('612 0 0 792 0 0', 1, 1, () => 'f8');
/** Marks of about the size of print, where the words stand. */
const SCAN = [PAPER, image('90 0 0 8 172 499', 44, 4, (y) => (y % 2 ? '20f8' : 'f820').repeat(22))];

const read = (pages, page?) => readDocument(pdfOf(pages, '', page), { url: 'file:///a.pdf' });

describe.each([
  ['a plain page', '/MediaBox[0 0 612 792]'],
  ['a turned page', '/MediaBox[0 0 612 792]/Rotate 90'],
  ['a cropped page', '/MediaBox[-200 -100 900 900]/CropBox[50 60 612 792]'],
])('on %s, text', (_, page) => {
  const hiddenIn = async (marks) => {
    const pdf = await read([[[72, 600, SAID], ...marks]], page);
    expect(accepts(pdf, WORDS)).toBe(true);
    return textsOf(pdf, 'hidden');
  };

  it.each([
    ['white', [words('1 g')]],
    ['nearly white', [words('0.99 0.98 0.99 rg')]],
    ['white in CMYK', [words('0 0 0 0 k')]],
    ['outlined in white', [words('1 G 1 Tr')]],
    ['white on a white box on a dark one', [box('0 g'), box('1 g'), words('1 g')]],
    ['white across a rule', ['100 503 300 0.5 re f', words('1 g')]],
    ['white across a border', ['200 400 0.5 200 re f', words('1 g')]],
    ['white across both', ['100 503 300 0.5 re 200 400 0.5 200 re f', words('1 g')]],
    ['white over other words', [[170, 501, 'The board expects more of it.'], words('1 g')]],
    ['black on black', [box('0 g'), words('')]],
    ['blue on blue', [box('0 0 1 rg'), words('0 0 1 rg')]],
    ['under a box', [words(''), box('1 g')]],
    ['unpainted', [words('3 Tr')]],
    ['only a clipping path', [words('7 Tr')]],
    ['unpainted over a blank image', [PAPER, words('3 Tr')]],
    ['left of the page', [words('', -150)]],
    ['above the page', [words('', 172, 820)]],
    ['tiny', [words('', 172, 500, 1)]],
    ['scaled down', [`q 0.1 0 0 0.1 150 450 cm ${words('')} Q`]],
  ])('is hidden when %s', async (_, marks) => {
    expect(await hiddenIn(marks)).toEqual([WORDS]);
  });

  it.each([
    ['white on a dark box', [box('0 0 0.4 rg'), words('1 g')]],
    ['small and white on a dark box', [box('0 g'), words('1 g', 172, 500, 4)]],
    ['white on a dark image', [image('200 0 0 30 160 490', 1, 1, () => '30'), words('1 g')]],
    ['pale grey', [words('0.85 g')]],
    ['outlined', [words('1 g 2 Tr')]],
    ['black on a tint', [box('0.9 g'), words('')]],
    ['inside a frame', [words(''), '160 490 200 30 re S']],
    ['an OCR layer over a scan', [...SCAN, words('3 Tr')]],
    ['an OCR layer under a scan', [words(''), ...SCAN]],
    ['scaled up from a tiny size', [`q 10 0 0 10 0 0 cm ${words('', 17, 50, 1)} Q`]],
  ])('is seen when %s', async (_, marks) => {
    expect(await hiddenIn(marks)).toEqual([]);
  });
});

it.each(['1 g', '3 Tr', '/F 1 Tf'])('flags a quote with a word hidden by %s, and lets one skip it', async (state) => {
  const line = `BT /F 10 Tf 72 600 Td (The mill is ) Tj ${state} (not ) Tj 0 g 0 Tr /F 10 Tf (safe. ${SAID}) Tj ET`;
  const pdf = await read([[line]]);
  expect(textsOf(pdf, 'hidden')).toEqual(['not']);
  expect(accepts(pdf, 'The mill is safe.')).toBe(true);
  const url = 'https://mill.example/a.pdf';
  const claims = ['The mill is not safe.', 'the mill is  not safe', 'The mill is safe.', SAID].map((quote) => ({
    claim: quote,
    quote,
    url,
  }));
  const report = await verify(claims, { sources: [{ url, text: pdf.text, regions: pdf.regions }], judge: 'none' });
  const flagged = report.claims.map(({ findings }) => findings.some(({ code }) => code === 'outside_main_text'));
  expect(flagged).toEqual([true, true, false, false]);
});

it('marks tiny text that outweighs the rest, and a hidden cell of a table', async () => {
  const row = (y, last) => [[72, y, 'Ore'], [200, y, '14'], `q ${last} BT /F 10 Tf 300 ${y} Td (${y}) Tj ET Q`];
  const tiny = [300, 290, 280].map((y) => words('', 72, y, 1));
  const pdf = await read([[...row(600, ''), ...row(588, '1 g'), ...row(576, ''), ...tiny]]);
  expect(textsOf(pdf, 'hidden')).toEqual(['588', WORDS, WORDS, WORDS]);
});

it('takes the OCR layer of a long scan as seen, and still looks at its other pages', async () => {
  const scans = Array.from({ length: 12 }, () => [...SCAN, words('3 Tr')]);
  const pdf = await read([...scans, [words('3 Tr')]]);
  expect(pdf.regions.filter(({ reason }) => reason === 'hidden')).toMatchObject([{ end: pdf.text.length }]);
});
