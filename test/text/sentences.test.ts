import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sentencesAround, splitSentences } from '../../src/text/index.js';

const texts = (text, spans = splitSentences(text)) => spans.map(({ start, end }) => text.slice(start, end));

test.each([
  [['Dr. Ore met the U.S. Senate on Jan. 5.', 'It cost $1.5 million.']],
  [['It is sold in the U.S.', 'The rest is not.']],
  [['He said "Stop."', 'Why?', 'See Fig. 2, e.g. Table 3.']],
  [['Ore rose.[1][2]', 'It fell at 5 °C.', 'Nobody knew.']],
  [['Am 3. Oktober war es kalt.', 'Dann nicht.']],
  [['東京は晴れ。', '大阪は雨。']],
])('splits %j', (sentences) => expect(texts(sentences.join(' '))).toEqual(sentences));

test('blocks end sentences and wrapping does not', () => {
  const wrapped = 'The inspectors found that the mill is not cleared by the\nSafety Board to reopen.';
  const blocks = ['# Safety', wrapped, '- Wear boots', '1. Sign in', '| Ore | 14 |', 'Short title', 'Body text.'];
  expect(texts(blocks.join('\n'))).toEqual(blocks);
});

test('a clipped span is widened to its sentence and neighbours', () => {
  const text = 'One. Two. It is not safe. Four. Five.';
  const { before, within, after } = sentencesAround(text, { start: 20, end: 24 });
  expect([before, within, after].map((spans) => texts(text, spans))).toEqual([
    ['Two.'],
    ['It is not safe.'],
    ['Four.'],
  ]);
});

test('splitting loses nothing but white space', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'aB. \n?"1。-#') }), (text) => {
      expect(texts(text).join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
    }),
  );
});

test('the sentences around a span are those of the whole text, wherever its paragraphs break', async () => {
  const piece = fc.constantFrom(
    ...['Ore rose. ', 'Dr. Hale left', ' and stayed', '. ', '1. ', '# Kiln', '| a | b |', 'etc. The', '\n', '\n\n'],
    'It went on for long '.repeat(6),
  );
  const texts = fc
    .array(piece, { minLength: 20, maxLength: 120, size: 'max' })
    .map((all) => all.join('').slice(0, 3000));
  await fc.assert(
    fc.property(texts, fc.nat(3000), fc.nat(60), fc.nat(3), (text, at, length, count) => {
      const span = { start: at % text.length, end: Math.min(text.length, (at % text.length) + length + 1) };
      const all = splitSentences(text);
      expect(sentencesAround(text, span, count)).toEqual({
        before: all
          .filter(({ end }) => end <= span.start)
          .toReversed()
          .slice(0, count)
          .toReversed(),
        within: all.filter(({ start, end }) => end > span.start && start < span.end),
        after: all.filter(({ start }) => start >= span.end).slice(0, count),
      });
    }),
    { numRuns: 2000 },
  );
});
