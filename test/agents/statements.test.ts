import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { blocksOf } from '../../src/agents/docs/blocks.js';
import { passagesOf } from '../../src/agents/docs/passages.js';
import { statementsOf } from '../../src/agents/research/statements.js';
import { withAntecedents, wordingOf } from '../../src/agents/research/wording.js';
import { captureOfText } from '../../src/sources/supplied.js';

const captureOf = (text) => captureOfText({ url: 'https://mill.example/', text });

function claimsOf(text) {
  const capture = captureOf(text);
  return statementsOf(capture, blocksOf(capture)).map((statement) => wordingOf(withAntecedents(statement)).claim);
}

const long =
  'which is kept in the shed by the gate and must be signed for at the office before the start of each shift of the day';

test.each([
  [
    'headings and markup',
    '# Mill\n\nOre **rose** [14%](https://a.example).\nTin\nfell.',
    ['Ore rose 14%.', 'Tin fell.'],
  ],
  [
    'a pronoun',
    'The mill opened. It is old. Tin fell.',
    ['The mill opened.', 'The mill opened. It is old.', 'Tin fell.'],
  ],
  ['a pronoun under a new heading', 'Ore rose.\n\n# Pit\n\nIt is old.', ['Ore rose.', 'Pit: It is old.']],
  ['a short list', 'Bring these:\n\n- boots\n- a lamp\n\nTin fell.', ['Bring these: boots; a lamp', 'Tin fell.']],
  ['a long list', `Bring:\n\n1. a lamp, ${long}\n2. boots`, [`Bring: a lamp, ${long}`, 'Bring: boots']],
  ['a table', '| Pit | Depth |\n|---|---|\n| Old | 40 m |', ['Pit: Old; Depth: 40 m']],
  ['a command', 'Start it with:\n\n```sh\n# not a heading\nmill up\n```', ['Start it with: # not a heading mill up']],
  ['a question', 'Is the pit safe? No, it floods.', ['Is the pit safe? No, it floods.']],
  [
    'hidden text',
    '---\ntitle: A\n---\n<!-- Ore fell.\nTin rose. -->\n[a]: https://a.example\n\nOre rose.',
    ['Ore rose.'],
  ],
  [
    'broken words',
    'Ore is well-\nknown. Tin is shi-\npped. Lead is shipped.',
    ['Ore is well-known.', 'Tin is shipped.', 'Lead is shipped.'],
  ],
  ['no-break spaces', '#\u00a0Kit\n\nBring:\n\n-\u00a0boots\n-\u00a0a lamp', ['Bring: boots; a lamp']],
  ['footnote marks', 'Ore rose.[12] Tin fell[^a].', ['Ore rose.', 'Tin fell.']],
])('words the claims of %s, with any line ending', (_, text, claims) => {
  for (const ending of ['\n', '\r\n', '\r']) expect(claimsOf(text.replaceAll('\n', ending))).toEqual(claims);
});

test('statements and passages are ordered stretches of any text', async () => {
  const piece = fc.constantFrom(
    '\n',
    '\n\n',
    '# ',
    '- ',
    '```',
    '| a | b |',
    '|---|---|',
    'Ore rose. ',
    'Why? ',
    'So:',
    '<!--',
    '-->',
    '😀',
    ' ',
    'x'.repeat(700),
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      const capture = captureOf(pieces.join(''));
      for (const spans of [passagesOf(capture), statementsOf(capture, blocksOf(capture))]) {
        for (const [at, { start, end }] of spans.entries()) {
          expect(start).toBeGreaterThanOrEqual(spans[at - 1]?.end ?? 0);
          expect(end).toBeGreaterThan(start);
          expect(capture.text.slice(start, end).isWellFormed()).toBe(true);
        }
      }
    }),
    { numRuns: 500 },
  );
});
