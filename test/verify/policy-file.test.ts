import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { loadPolicy } from '../../src/api/policy-file.js';
import { defaultPolicy } from '../../src/verify/policy-defaults.js';

const folder = mkdtempSync(join(tmpdir(), 'citewire-policy-'));
afterAll(() => rmSync(folder, { recursive: true }));

function load(text, encoding = 'utf8') {
  writeFileSync(join(folder, 'policy'), text, encoding);
  return loadPolicy(join(folder, 'policy'));
}

it.each(['\n', '\r\n', '\r'])('reads a policy whose lines end in %j', async (end) => {
  const text = ['min_confidence: 0.9', 'distrusted_publishers:', '  - Café'].join(end);
  const expected = { ...defaultPolicy(), min_confidence: 0.9, distrusted_publishers: ['Café'] };
  expect(await load(text)).toEqual(expected);
  expect(await load(text, 'latin1')).toEqual(expected);
  expect(await load(`\uFEFF${text}`, 'utf16le')).toEqual(expected);
});

it('takes no empty file for the default policy', async () => {
  await expect(load('\n')).rejects.toThrow('The file is empty');
  expect(await load('{}')).toEqual(defaultPolicy());
  expect(await load('# min_confidence: 0.9\n')).toEqual(defaultPolicy());
});
