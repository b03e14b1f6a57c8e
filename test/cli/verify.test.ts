import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { envelope, SOURCES, URL_Q3 } from '../mill.js';

const cwd = mkdtempSync(join(tmpdir(), 'citewire-'));
afterAll(() => rmSync(cwd, { recursive: true }));
writeFileSync(join(cwd, 'sources.jsonl'), SOURCES.map((source) => JSON.stringify(source)).join('\n'));

function verify(input, ...flags) {
  const args = [
    resolve('dist/cli/main.js'),
    'verify',
    '-',
    '--sources',
    'sources.jsonl',
    '--offline',
    '--judge',
    'none',
    ...flags,
  ];
  return spawnSync(process.execPath, args, {
    cwd,
    input: typeof input === 'string' ? input : JSON.stringify(input),
    encoding: 'utf8',
  });
}

const altered = envelope({}, { supporting_excerpt: 'Ore output rose 41% in the third quarter.' });
const unavailable = envelope({}, { url: 'https://gone.example/' });
const undated = envelope({}, { publication_date: null });

test.each([
  ['a sound claim', envelope(), [], 0],
  ['a flag', undated, [], 0],
  ['a flag under --strict', undated, ['--strict'], 1],
  ['an unverified claim', unavailable, [], 1],
  ['an unverified claim under --fail-on rejected', unavailable, ['--fail-on', 'rejected'], 0],
  ['a rejected claim under --fail-on rejected', altered, ['--fail-on', 'rejected'], 1],
  ['no claim', '', [], 1],
  ['broken JSON', '{"claim": ', [], 2],
  ['an unknown flag', envelope(), ['--stricter'], 2],
  ['a missing policy', envelope(), ['--policy', 'none.json'], 2],
  ['a judge that cannot load', envelope(), ['--judge', './no-such-model'], 2],
])('%s exits with its status', (_, input, flags, status) => {
  const run = verify(input, '--json', ...flags);
  expect(run.status).toBe(status);
  if (status === 2) expect([run.stdout, run.stderr !== '']).toEqual(['', true]);
  else expect(JSON.parse(run.stdout)).toHaveProperty('summary');
});

test('an altered quote is shown beside the real passage, with the difference marked', () => {
  const { stdout } = verify(altered);
  expect(stdout).toContain('quote   Ore output rose [-41%-] in the third quarter.');
  expect(stdout).toContain('source  Ore output rose {+14%+} in the third quarter.');
  expect(stdout).toContain(`[1] Third quarter report · Mill Works · 2026-10-02\n    ${URL_Q3}`);
});

test('no text of a claim or source reaches the terminal as a control sequence', () => {
  const hostile = '\u001B[2J\u009B31m\u202E\r✔';
  const input = envelope(
    { claim: `Ore${hostile}` },
    { title: hostile, publisher: hostile, url: `https://mill.example/${hostile}`, supporting_excerpt: hostile },
  );
  for (const flags of [[], ['--format', 'markdown'], ['--format', 'csv']]) {
    expect(verify(input, ...flags).stdout.replaceAll('\r\n', '\n')).not.toMatch(/[^\P{Cc}\n]|\u202E/u);
  }
});

test('a policy file may be YAML, with a byte order mark', () => {
  writeFileSync(join(cwd, 'policy.yaml'), '\uFEFF# Stricter\r\neffects:\r\n  undated: rejected\r\n');
  expect(JSON.parse(verify(undated, '--json', '--policy', 'policy.yaml').stdout).summary.rejected).toBe(1);
});

test('a reviewed exception keeps a run green until its claim changes, and the reports show it', () => {
  const flags = ['--exceptions', 'reviewed.json', '--report', 'out/report.html', '--junit', 'out/junit.xml'];
  expect(verify(unavailable, ...flags, '--accept', 'Read on paper.').status).toBe(0);
  expect(verify(unavailable, ...flags)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('accepted: Read on paper.'),
  });
  for (const file of ['report.html', 'junit.xml'])
    expect(readFileSync(join(cwd, 'out', file), 'utf8')).toContain('Read on paper.');
  expect(verify({ ...unavailable, claim: 'Ore output rose 41%.' }, ...flags).status).toBe(1);
});
