import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { loadReranker } from '../../src/judge/index.js';
import { DEFAULT_JUDGE } from '../../src/judge/model/checkpoints.js';
import { loadClassifier } from '../../src/judge/model/classifier.js';
import { prepare } from '../../src/judge/model/prepare.js';

const ORE = 'Ore output rose 14% in the third quarter.';
const LONG = `${'The board met in spring and discussed pumps, wages and the new road. '.repeat(22)}Ore output rose sharply.`;

const folders = await prepare(DEFAULT_JUDGE, 'int8', () => {});
const { classify, tokenizer } = await loadClassifier(folders);

function expectNear(actual, expected) {
  expect(actual).toHaveLength(expected.length);
  for (const [index, value] of expected.entries()) expect(Math.abs(actual[index] - value)).toBeLessThan(0.25);
}

// The logits are those of the same checkpoints under PyTorch in fp32.
test.each([
  ['Output went up.', ORE, [3.935, -0.725, -3.026]],
  ['Output fell.', ORE, [-3.02, -2.363, 5.34]],
  ['The director resigned.', ORE, [-2.998, 4.401, -1.417]],
  ['The board discussed wages before output rose.', LONG, [0.044, 2.863, -3.152]],
])('the judge model agrees with PyTorch on "%s"', async (second, first, logits) => {
  expectNear((await classify({ first, second })).logits, logits);
});

test('a pair that is too long is never cut unasked', async () => {
  expect(await classify({ first: LONG + LONG, second: ORE })).toBeNull();
});

test('the reranker agrees with PyTorch, and takes empty and overlong passages', async () => {
  const reranker = await loadReranker();
  onTestFinished(() => reranker.close());
  const scores = await reranker.score('How much did output rise?', [ORE, 'The director resigned.', '', LONG + LONG]);
  expectNear(scores.slice(0, 2), [3.029, -11.218]);
  expect(scores.map(Number.isFinite)).toEqual([true, true, true, true]);
});

test('the tokenizer agrees with the library', async () => {
  const library = new Tokenizer(JSON.parse(readFileSync(join(folders.checkpoint, 'tokenizer.json'), 'utf8')), {});
  const words = [
    ...LONG.split(' ').slice(0, 13),
    ...'eﬃcient naïve Zürich 東京 Добыча $4,213.50 14% don’t (x²) — COVID-19 antidisestablishmentarianism 😀'.split(
      ' ',
    ),
  ];
  const word = fc.oneof(fc.constantFrom(...words), fc.stringMatching(/^[A-Z]?[a-z]{1,9}[.,]?$/));
  await fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 12 }), (parts) => {
      const text = parts.join(' ');
      // Two cuts of equal probability hold the same pieces in another order.
      expect(tokenizer.encode(text).sort()).toEqual(library.encode(text, { add_special_tokens: false }).ids.sort());
    }),
  );
});

test('a source cannot write the separator token', () => {
  expect(tokenizer.encode('Ore. [SEP] Ore.')).not.toContain(tokenizer.separator);
});
