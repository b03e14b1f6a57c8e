import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'citewire-start-'));
afterAll(() => rmSync(folder, { recursive: true }));

const file = (name, text) => {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
};
const inline = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
const [url, text] = ['https://mill.example/q3', 'Output rose 14% in Q3.'];
const source = {
  url,
  publisher: 'Mill',
  title: 'Q3',
  publication_date: null,
  retrieved_at: new Date().toISOString(),
  supporting_excerpt: text,
  source_type: 'primary',
};

it.each([
  ['one.json', JSON.stringify({ citation_contract_version: '1.0', claim: text, sources: [source], confidence: 1 })],
  ['one.md', `The mill said "${text}" ([mill](${url})).`],
])('checks the quote in %s without loading what it has no use for', (name, answer) => {
  const log = file(`${name}.log`, '');
  const hooks = `import { appendFileSync } from 'node:fs';
    export const load = (url, context, next) => (appendFileSync(${JSON.stringify(log)}, url + '\\n'), next(url, context));`;
  const watch = inline(`import { register } from 'node:module'; register(${JSON.stringify(inline(hooks))});`);
  const sources = file('sources.jsonl', JSON.stringify({ url, text }));
  const command = ['verify', file(name, answer), '--sources', sources, '--offline', '--judge', 'none'];
  expect(spawnSync(process.execPath, ['--import', watch, 'dist/cli/main.js', ...command]).status).toBe(0);
  const loaded = readFileSync(log, 'utf8').trim().split('\n');
  expect(loaded.some((module) => module.endsWith('/text/quote.js'))).toBe(true);
  expect(loaded.filter((module) => /\/(?:zod|yaml|undici|@exodus|dist\/(?:judge|net)|figures)\//.test(module))).toEqual(
    [],
  );
});
