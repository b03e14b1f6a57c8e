import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { readDocument } from '../../src/sources/index.js';
import { accepts, docxOf, textsOf } from './documents.js';

const read = (html) => readDocument(Buffer.from(html), { url: 'file:///a.html' });
const items = (...attributes) => attributes.map((each, at) => `<li ${each}>Step ${'xyz'[at]}</li>`).join('');
const THREE = items('', '', '');

it.each([
  [`<ol>${THREE}</ol>`, '1. 2. 3.'],
  [`<ol start="9">${THREE}</ol>`, '9. 10. 11.'],
  [`<ol start="-1">${THREE}</ol>`, '-1. 0. 1.'],
  [`<ol start="soon">${THREE}</ol>`, '1. 2. 3.'],
  [`<ol>${items('', 'value=7', '')}</ol>`, '1. 7. 8.'],
  [`<ol reversed>${THREE}</ol><ol reversed>${items('', '')}</ol>`, '3. 2. 1. 2. 1.'],
  [`<ol reversed start=10>${items('', '', 'value=2')}</ol>`, '10. 9. 2.'],
  [`<ol reversed><li>x<ol reversed>${THREE}</ol><li>y<ul>${THREE}</ul></ol>`, '2. 3. 2. 1. 1.'],
  [`<ol type=a start=26>${THREE}</ol>`, 'z. aa. ab.'],
  [`<ol type=A start=0>${items('', '', 'type=i')}</ol>`, '0. A. ii.'],
  [`<ol type=I start=1998>${items('', '', 'value=4000')}</ol>`, 'MCMXCVIII. MCMXCIX. 4000.'],
  [`<ol type=A style="list-style: inside lower-roman" start=3>${THREE}</ol>`, 'iii. iv. v.'],
  [`<ol>${items('', 'hidden', '')}</ol>`, '1. 2.'],
  [`<ol>${items('style="display: none"', 'style="list-style: none"', '')}</ol>`, '2.'],
  [`<ol>${items('', 'class="sr-only"', '')}</ol>`, '1.'],
  ['<ol><li></li><li><ol><li><p>x</ol></ol>', '2. 1.'],
  [`<ol style="list-style-type: none">${THREE}</ol><ul>${THREE}</ul><nav><ol>${THREE}</ol></nav>`, ''],
])('numbers %s', async (html, numbers) => {
  expect(textsOf(await read(html), 'interruption').join(' ')).toBe(numbers);
});

it('accepts items with their own numbers or none, and never with another', () =>
  fc.assert(
    fc.property(
      fc.record({
        start: fc.integer({ min: -12, max: 120 }),
        reversed: fc.boolean(),
        wrap: fc.constantFrom('$&', '<p>$&</p>', '<h3>$&</h3>', '\n <b>$&</b>\n'),
        gap: fc.constantFrom(' ', '\n', '\n\n'),
        from: fc.nat(2),
        wrong: fc.nat(2),
        error: fc.constantFrom(-100, -10, -1, 1, 10, 100),
      }),
      async ({ start, reversed, wrap, gap, from, wrong, error }) => {
        const steps = ['Mix the flour.', '20 eggs go in', 'Bake it.'];
        const list = steps.map((step) => `<li>${step.replace(/.+/, wrap)}`).join('');
        const page = await read(`<p>Do this:</p><ol start=${start} ${reversed ? 'reversed' : ''}>${list}</ol>`);
        const quote = (off) =>
          steps
            .map((step, at) => `${start + (reversed ? -at : at) + off(at)}. ${step}`)
            .slice(from)
            .join(gap);
        expect(
          accepts(
            page,
            quote(() => 0),
          ),
        ).toBe(true);
        expect(accepts(page, steps.slice(from).join(gap))).toBe(true);
        expect(
          accepts(
            page,
            quote((at) => (at === Math.max(from, wrong) ? error : 0)),
          ),
        ).toBe(false);
      },
    ),
    { numRuns: 500 },
  ));

it('lets a quote keep or drop the numbers and the footnote marks, each as it likes', async () => {
  const page = await read('<ol><li>Mix it<sup><a href="#n">[7]</a></sup> well.<li>Bake it.</ol>');
  for (const [first, second] of [
    ['1. ', '2. '],
    ['', ''],
  ]) {
    for (const mark of ['[7]', '']) expect(accepts(page, `${first}Mix it${mark} well. ${second}Bake it.`)).toBe(true);
  }
});

it('takes a number for neither the end of a sentence nor a break in one', async () => {
  expect(accepts(await read('<ol type=a><li>Mix the flour<li>Bake it</ol>'), 'Mix the flour.')).toBe(true);
  expect(accepts(await read('<ol><li>It is safe<li>unless flooded</ol>'), 'It is safe.')).toBe(false);
});

it('makes up no numbers for the list of a DOCX', async () => {
  const level = '<w:lvl w:ilvl="0"><w:start w:val="5"/><w:numFmt w:val="decimal"/></w:lvl>';
  const numbering = `<w:numbering NAMESPACE><w:abstractNum w:abstractNumId="0">${level}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`;
  const item =
    '<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:t>Bake it.</w:t></w:r></w:p>';
  const docx = await docxOf(item, { 'word/numbering.xml': numbering });
  expect((await readDocument(docx, { url: 'file:///a.docx' })).text).toBe('Bake it.');
});
