import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { verify } from '../../src/api/index.js';
import { serve } from '../net/servers.js';
import { folderWith } from './documents.js';

async function check(citation, options) {
  const { claims } = await verify([{ claim: 'Ore rose 14%.', quote: 'Ore rose 14%.', ...citation }], {
    judge: 'none',
    ...options,
  });
  return { ...claims[0], codes: claims[0].findings.map(({ code }) => code) };
}

it('takes a URL with a tracking parameter for the same source, and keeps it as cited', async () => {
  const options = {
    sources: ['q3', 'q?id=1'].map((path) => ({ url: `https://mill.example/${path}`, text: 'Ore rose 14%.' })),
    onlySources: true,
  };
  const url = 'https://mill.example/q3?utm_source=openai';
  expect(await check({ url }, options)).toMatchObject({ verdict: 'quoted', sources: [{ url }] });
  expect((await check({ url: 'https://mill.example/q?id=2' }, options)).codes).toContain('never_retrieved');
});

it("does not follow a provider's opaque redirect unless asked", async () => {
  const asked = [];
  const resolveHost = async (host) => asked.push(host) && [];
  const url = 'https://vertexaisearch.cloud.google.com/grounding-api-redirect/AAA';
  expect((await check({ url }, { resolveHost })).findings[0].message).toContain('opaque redirect');
  expect(asked).toEqual([]);
  await check({ url }, { resolveHost, followOpaque: true });
  expect(asked).toHaveLength(1);
});

it.each([
  ['<p>The mill had a good quarter.</p><p>Subscribe to continue reading.</p>', 'capture_incomplete'],
  ['<div id="app"></div><script src="/app.js"></script>', 'source_unavailable'],
  ['<p>The mill had a good quarter.</p>', 'quote_not_found'],
])('gives %s the finding %s', async (html, code) => {
  const { origin } = await serve((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(html));
  expect((await check({ url: origin }, { allowOrigins: [origin] })).codes).toEqual([code]);
});

it('prints one entry for each source that it is asked to read, in order', () => {
  const cwd = folderWith({ 'a.html': '<title>Q3</title><p>Ore rose.\u001B[2J</p>' });
  const read = (...words) =>
    spawnSync(process.execPath, [join(import.meta.dirname, '../../dist/cli/main.js'), 'read', ...words], {
      cwd,
      encoding: 'utf8',
    });
  const { status, stdout } = read('gone.pdf', 'a.html', '--json');
  expect([status, JSON.parse(stdout)]).toMatchObject([
    2,
    [{ error: expect.stringContaining('no such file') }, { title: 'Q3', publisher: null }],
  ]);
  expect(read('a.html')).toMatchObject({ status: 0, stdout: expect.stringContaining('Ore rose.\uFFFD') });
});
