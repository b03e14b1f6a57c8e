import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { SendMessageRequest } from '@a2a-js/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { DocsIndex } from '../../src/agents/docs/docs-index.js';
import { openKeyring } from '../../src/api/keyring.js';
import { exportBundle } from '../../src/api/records/index.js';
import { createCapture } from '../../src/custody/digest.js';
import { connect } from '../../src/host/index.js';
import { saveCapture } from '../../src/sources/saved.js';
import { envelope, SOURCES, URL_PORT } from '../mill.js';
import { agent, folder, write } from './chains.js';
import { filesWith, hosted, MARKED, MARKER, recordsIn } from './hosted.js';

const SLOW = 120_000;

/** The command line of someone whose state is in `home`. */
const cliOf =
  (home, cwd = folder()) =>
  async (args, input = '') => {
    const child = spawn(process.execPath, [resolve('dist/cli/main.js'), ...args], {
      cwd,
      env: { ...process.env, CITEWIRE_HOME: home },
    });
    child.stdin.end(input);
    const [out, err, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return { out, err, status, json: args.includes('--json') && out ? JSON.parse(out) : undefined };
  };

test('a stranger audits an exported bundle, trusting its key by flag or by the list', { timeout: SLOW }, async () => {
  const { home, host, send, keyring } = await hosted();
  const [cwd, elsewhere] = [folder(), folder()];
  const [operator, stranger] = [cliOf(home, cwd), cliOf(elsewhere, cwd)];
  const { id } = await send('mill port');
  const { key } = await keyring.signer();
  await operator(['keys', 'rotate']);
  const advice = /citewire (audit .*)/.exec((await operator(['export', id, '--out', 'b.json'])).out)[1];
  expect((await stranger(advice.split(' '))).status).toBe(0);
  const verdict = async (who, ...flags) => {
    const { status, json } = await who(['audit', 'b.json', '--json', ...flags]);
    return [status, json.intact, json.trusted, json.report.summary.quoted];
  };
  expect(await verdict(operator, '--report', 'r.html')).toEqual([0, true, true, 2]);
  expect(readFileSync(join(cwd, 'r.html'), 'utf8')).toContain(MARKED);
  expect(await verdict(stranger)).toEqual([1, true, false, 0]);
  writeFileSync(join(cwd, 'keys.json'), (await operator(['keys', '--json'])).out);
  expect(await verdict(stranger, '--trust', 'keys.json')).toEqual([0, true, true, 2]);
  expect(filesWith('', elsewhere)).toEqual([]);

  expect((await stranger(['keys', 'trust', host.url, '--name', 'Mill'])).out).toContain(`${key}  trusted (Mill)`);
  expect(await verdict(stranger)).toEqual([0, true, true, 2]);
  const saved = `\ufeff${readFileSync(join(cwd, 'b.json'), 'utf8').replaceAll('\n', '\r\n')}`;
  expect((await stranger(['audit', '-'], saved)).status).toBe(0);
  expect(await stranger(['audit', '-'], saved.replace('14%', '41%'))).toMatchObject({
    status: 1,
    out: expect.stringMatching(/NOT INTACT/),
  });
  await stranger(['keys', 'revoke', key]);
  expect(await verdict(stranger, '--trust', key)).toEqual([1, true, false, 0]);
});

test('a revocation in a later key set is heeded by an audit, and never passed over in silence', {
  timeout: SLOW,
}, async () => {
  const [cwd, theirs, ours] = [folder(), openKeyring(folder()), folder()];
  const stranger = cliOf(ours, cwd);
  const save = (name, value) => writeFileSync(join(cwd, name), JSON.stringify(value));
  const { emission, signer } = await write([], { keyring: theirs });
  save('b.json', await exportBundle(emission, theirs));
  await openKeyring(ours).add([{ key: signer.key }]);
  await theirs.revoke(signer.key);
  save('later.json', await theirs.jwks());

  const audited = await stranger(['audit', 'b.json', '--trust', 'later.json']);
  expect(audited).toMatchObject({ status: 1, out: expect.stringMatching(/NOT TRUSTED\.\n.*\n.*listed as revoked/) });
  const { status, err } = await stranger(['keys', 'trust', 'later.json']);
  expect([status, err]).toEqual([1, expect.stringContaining(`citewire keys revoke ${signer.key}`)]);
  await openKeyring(ours).revoke(signer.key);
  expect((await stranger(['keys', 'trust', 'later.json'])).status).toBe(0);
});

test('`serve` has recorded the answer of any --agent by the time that the caller sees it', {
  timeout: SLOW,
}, async () => {
  const home = folder();
  const args = ['dist/cli/main.js', 'serve', '--agent', 'test/records/fixtures/agent.mjs', '--port', '0', '--json'];
  const serve = spawn(process.execPath, args, { env: { ...process.env, CITEWIRE_HOME: home } });
  onTestFinished(() => serve.kill('SIGKILL'));
  const { url } = JSON.parse((await once(createInterface(serve.stdout), 'line'))[0]);
  const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'Write.' }, { data: envelope() }] };
  const { id } = await (await connect(url)).sendMessage(SendMessageRequest.fromJSON({ message }));
  const { keys } = await (await fetch(`${url}/.well-known/jwks.json`)).json();
  serve.kill('SIGKILL');
  await once(serve, 'exit');
  const { out } = await cliOf(home)(['export', id]);
  const { status, json } = await cliOf(folder())(['audit', '-', '--json', '--trust', keys[0].kid], out);
  expect({ status, ...json }).toMatchObject({ status: 0, problems: [], report: { summary: { quoted: 1 } } });
});

test('what `capture` signs counts as evidence for those who trust its key', { timeout: SLOW }, async () => {
  const [home, cwd] = [folder(), folder()];
  writeFileSync(join(cwd, 'port.txt'), SOURCES[1].text);
  const lines = [
    { ...SOURCES[0], call: { tool: 't', arguments: 'hunter2' } },
    { url: URL_PORT, file: 'port.txt' },
  ];
  const { out } = await cliOf(home, cwd)(['capture'], lines.map((line) => JSON.stringify(line)).join('\r\n'));
  const parts = out
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([parts.map(({ text }) => text.trim()), out.includes('hunter2')]).toEqual([
    SOURCES.map(({ text }) => text),
    false,
  ]);
  for (const [keyring, verdict] of [
    [openKeyring(home), 'quoted'],
    [openKeyring(folder()), 'unverified'],
  ]) {
    const hop = await agent('reader', { keyring });
    await hop.receive({ text: '', data: [envelope(), ...parts] });
    expect((await hop.check()).claims[0].verdict).toBe(verdict);
  }
});

test('`verify` takes what `capture` signed from a list, beside the envelopes or in a file of its own', {
  timeout: SLOW,
}, async () => {
  const [home, cwd] = [folder(), folder()];
  const { out } = await cliOf(home, cwd)(['capture'], JSON.stringify(SOURCES[0]));
  const claim = JSON.stringify(envelope());
  const files = {
    'both.jsonl': `${claim}\n${out}`,
    'array.json': `[${out},${claim}]`,
    'edited.jsonl': `${claim}\n${out.replace('"text":"', '"text":"Not so: ')}`,
    'claims.jsonl': claim,
    'captures.jsonl': out,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  const verdictOf = async (state, ...names) =>
    (await cliOf(state, cwd)(['verify', ...names, '--offline', '--judge', 'none', '--json'])).json.claims.map(
      ({ verdict }) => verdict,
    );
  expect([
    await verdictOf(home, 'both.jsonl'),
    await verdictOf(home, 'array.json'),
    await verdictOf(home, 'claims.jsonl', 'captures.jsonl'),
    await verdictOf(home, 'edited.jsonl'),
    await verdictOf(folder(), 'both.jsonl'),
  ]).toEqual([['quoted'], ['quoted'], ['quoted'], ['rejected'], ['unverified']]);
});

test.each(['https://mill.example/q3/', 'http://www.mill.example/q3'])(
  'a saved capture that is cited as %s is evidence at the next hop too',
  async (url) => {
    const [sources, keyring] = [folder(), openKeyring(folder())];
    await saveCapture(sources, createCapture({ url: 'https://mill.example/q3', text: SOURCES[0].text }));
    const first = await agent('researcher', { keyring, sources });
    const cited = envelope();
    first.add({ ...cited, sources: [{ ...cited.sources[0], url }] });
    const second = await agent('writer', { keyring });
    await second.receive(await first.send({ text: 'Write.' }));
    expect((await second.check()).claims[0].verdict).toBe('quoted');
  },
);

test('`capture` signs a time in a form that is the same instant for every receiver', { timeout: SLOW }, async () => {
  const times = [
    '2026-11-01 08:00:00.000000',
    '2026-11-01T08:00:00',
    '2026-11-01 09:00:00+01:00',
    '2026-11-01 08:00 UTC',
  ];
  const input = [...times, '2026-11-01T13:30:00+05:30'].map((retrieved_at) =>
    JSON.stringify({ ...SOURCES[1], retrieved_at }),
  );
  const { json } = await cliOf(folder())(['capture', '--json'], input.join('\n'));
  expect(json.map(({ capture }) => capture.retrieved_at)).toEqual([
    ...times.map(() => '2026-11-01T08:00:00.000Z'),
    '2026-11-01T13:30:00+05:30',
  ]);
});

test('a page and a file are looked up, rechecked and erased, caches included', { timeout: SLOW }, async () => {
  let page = `${MARKED} All is well.`;
  const server = createServer((_, response) =>
    response.writeHead(page ? 200 : 404, { 'content-type': 'text/plain', etag: `"${page.length}"` }).end(page),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const [home, docs] = [folder(), folder()];
  const [url, file] = [`${origin}/q3`, join(docs, 'my notes.md')];
  writeFileSync(file, 'The quokkaperson runs the kiln.');
  for (const place of [home, join(home, 'tenants', 'acme')]) {
    const index = new DocsIndex({ folder: docs, indexFolder: join(place, 'index') });
    await index.search('kiln', 1);
    onTestFinished(() => index.close());
  }

  const cacheFolder = join(home, 'cache', 'http');
  const hop = await agent('writer', {
    keyring: openKeyring(home),
    offline: false,
    allowOrigins: [origin],
    cacheFolder,
    sources: docs,
  });
  for (const [claim, source] of [
    [MARKED, url],
    ['The quokkaperson runs the kiln.', pathToFileURL(file).href],
  ])
    hop.add(envelope({ claim }, { url: source, supporting_excerpt: claim }));
  const emission = await hop.answer({ text: MARKED });
  await (await recordsIn(home)).keep(emission);
  cpSync(cacheFolder, join(home, 'tenants', 'acme', 'cache', 'http'), { recursive: true });

  const cli = cliOf(home, docs);
  expect((await cli(['answers', 'my notes.md', '--json'])).json).toMatchObject([{ task_id: emission.taskId }]);
  const recheck = async () => {
    const { status, json } = await cli(['recheck', emission.taskId, '--allow-origin', origin, '--json']);
    return [status, ...json.sources.map((source) => source.status)];
  };
  expect(await recheck()).toEqual([0, 'unchanged', 'unchanged']);
  page = MARKED.replace('14%', '11%');
  expect(await recheck()).toEqual([1, 'changed_quote_gone', 'unchanged']);
  page = '';
  expect(await recheck()).toEqual([1, 'unavailable', 'unchanged']);
  rmSync(file);
  expect((await cli(['recheck', emission.taskId, '--offline'])).out).toMatch(/my notes.md. There is no such file/);

  for (const [word, source] of [
    [MARKER, url],
    ['quokkaperson', 'my notes.md'],
  ]) {
    expect(filesWith(word, home).length).toBeGreaterThan(1);
    expect((await cli(['erase', '--source', source])).status).toBe(0);
    expect(filesWith(word, home)).toEqual([]);
  }
  const bundle = (await cli(['export', emission.taskId])).out;
  expect((await cli(['audit', '-', '--json'], bundle)).json).toMatchObject({ intact: true, trusted: true });
});

test.each([
  [['audit', '-'], '{"claim": 1}', /not a bundle/],
  [['audit', '-'], '{"citewire": "bundle", "version": 2}', /version is 2/],
  [['capture'], '{"url": "https://mill.example/"}\n{', /standard input:1: give either/],
  [['capture'], '{"url": "https://mill.example/", "text": "Ore.", "unconfirmed": true}', /only in a tool's listing/],
  [['keys', 'trust', 'abc'], '', /abc is not a key/],
  [['keys', 'revoke', `-${'A'.repeat(42)}`, '--since', '1/2/26'], '', /--since must be like/],
  [['export', 'some-task'], '', /There is no database/],
  [['erase'], '', /Name one thing/],
  [['erase', '--source', '.'], '', /is a folder/],
])('%j is refused with its cause', { timeout: SLOW }, async (args, input, message) => {
  expect(await cliOf(folder())(args, input)).toMatchObject({ status: 2, out: '', err: expect.stringMatching(message) });
});
