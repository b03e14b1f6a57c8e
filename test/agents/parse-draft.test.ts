import { expect, test } from 'vitest';
import { parseDraft } from '../../src/agents/research/draft.js';

const both = [
  { claim: 'Ore rose 14%.', picks: [0] },
  { claim: 'Tin fell.', picks: [1, 2] },
];

test.each([
  'Ore rose 14%. [1]\nTin fell. [2][3]',
  'Ore rose 14% [1]. Tin fell [2, 3].',
  'Ore rose 14%. [1] Tin fell. [2] [3]',
  '- **Ore** rose 14%.[^1]\r\n- Tin fell.[^2][^3]',
  '1. Ore rose 14%. 【1】\n2. Tin fell.\n[2][3]',
  '<think>Lead rose [3].</think>\nOre rose 14%. [P1]\nTin fell. [2]\nTin fell. [3]',
])('reads the sentences and picks of %j', (reply) => {
  expect(parseDraft(reply, 3)).toEqual(both);
});

test('a sentence with no pick, or a pick that does not exist, stays with none', () => {
  expect(parseDraft('Ore rose. [9]\nTin fell.', 3)).toEqual([
    { claim: 'Ore rose.', picks: [] },
    { claim: 'Tin fell.', picks: [] },
  ]);
});

test('declining gives no sentence', () => {
  expect(parseDraft('NO_ANSWER.', 3)).toEqual([]);
});
