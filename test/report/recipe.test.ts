import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const MAIN = resolve('dist/cli/main.js');

test('the CI recipe stays green on 60 links with paywalls, and fails on a broken citation', async () => {
  const server = createServer((request, response) => {
    const mill = Number(request.url.slice(1));
    response.writeHead(mill % 6 === 0 ? 403 : 200, { 'content-type': 'text/plain' });
    response.end(mill % 6 === 0 ? 'Subscribe to read on.' : `News. Output at mill ${mill} rose 14% this year.`);
  });
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const cwd = mkdtempSync(join(tmpdir(), 'citewire-recipe-'));
  onTestFinished(() => {
    server.close();
    rmSync(cwd, { recursive: true });
  });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  const answer = Array.from(
    { length: 60 },
    (_, mill) => `- It says "Output at mill ${mill} rose 14%" ([News](${origin}/${mill})).`,
  ).join('\n');
  const verify = (text, ...flags) => {
    writeFileSync(join(cwd, 'report.md'), text);
    const call = [MAIN, 'verify', 'report.md', '--judge', 'none', '--allow-origin', origin, ...flags];
    const env = { ...process.env, CITEWIRE_HOME: cwd };
    return new Promise((done) => execFile(process.execPath, call, { cwd, env }, (error) => done(error?.code ?? 0)));
  };
  const reviewed = ['--exceptions', 'exceptions.json'];
  const inCi = (text) => verify(text, ...reviewed, '--junit', 'citations.xml', '--report', 'citations.html');

  expect(await verify(answer)).toBe(1);
  await verify(
    answer,
    ...reviewed,
    '--accept',
    'Read with a subscription.',
    '--accept-codes',
    'source_unavailable,capture_incomplete',
  );
  expect(await inCi(`# Moved down\n\n${answer}`)).toBe(0);
  expect(read('citations.xml')).toContain('tests="60" failures="0" errors="0" skipped="10"');
  expect(read('citations.html')).toContain('Read with a subscription.');

  // One altered quote from an open page, and one from behind a paywall, whose exception lapses.
  expect(
    await inCi(answer.replace('mill 1 rose 14%', 'mill 1 rose 41%').replace('mill 6 rose 14%', 'mill 6 rose 41%')),
  ).toBe(1);
  expect(read('citations.xml')).toContain('tests="60" failures="2" errors="0" skipped="9"');
});
