import { afterAll, expect, test } from 'vitest';
import { createReader } from '../../src/judge/index.js';

const reader = createReader();
afterAll(() => reader.close());

const passage = ['The mill opened in 1990.', 'Its output rose\n14% last year.', ''];

test('the reader scores the sentence that holds the answer above no answer, and the others below it', async () => {
  const [opened, rose, empty] = await reader.read('By how much did output rise?', passage);
  expect(rose).toBeGreaterThan(3);
  expect(opened).toBeLessThan(rose - 5);
  expect(empty).toBeLessThan(0);
  expect(Math.max(...(await reader.read('Who manages the mill?', passage)))).toBeLessThan(0);
});

test('a sentence beyond what the reader can take is no answer', async () => {
  const logits = await reader.read('When did the mill open?', ['Nothing happened. '.repeat(400), passage[0]]);
  expect(logits).toHaveLength(2);
  expect(logits[1]).toBeLessThan(0);
});
