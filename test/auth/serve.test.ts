import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadConfig } from '../../src/cli/serve/config.js';
import { CLI, fixture as hostFixture, scratchFolder } from '../host/harness/index.js';
import { fixture, keyFor, rest, serverOf } from './helpers.js';

function workplace(files) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(join(cwd, name, '..'), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const env = { ...process.env, CITEWIRE_HOME: join(cwd, 'state') };
  const run = (args, more = {}) =>
    new Promise((resolve) => {
      execFile(process.execPath, [CLI, ...args], { cwd, env: { ...env, ...more } }, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, stderr }),
      );
    });
  async function serve() {
    const child = spawn(process.execPath, [CLI, 'serve', '--json', '--port', '0'], { cwd, env });
    let log = '';
    child.stderr.on('data', (text) => {
      log += text;
    });
    const exited = once(child, 'exit');
    onTestFinished(async () => void (await (child.kill('SIGKILL') && exited)));
    const failed = exited.then(() => Promise.reject(new Error(log)));
    return JSON.parse((await Promise.race([once(createInterface(child.stdout), 'line'), failed]))[0]).url;
  }
  return { cwd, run, serve };
}

test('keys made by the commands secure a host, which the agent commands then reach', async () => {
  const settings = [
    '# Kept.',
    `agent: ${hostFixture('scripted-agent.mjs')}`,
    `tls: { cert: ${fixture('server.pem')}, key: ${fixture('server.pem')} }`,
    'cardKeys: card.key',
    'tenants:\n  acme:',
  ];
  const { cwd, run, serve } = workplace({ 'citewire.yaml': settings.join('\n') });
  const [made, cardKey] = await Promise.all([
    run(['serve', 'key', 'alice', '--tenant', 'acme', '--scope', 'registry:write']),
    run(['serve', 'card-key', 'card.key']),
  ]);
  const key = made.stdout.trim();
  writeFileSync(join(cwd, 'trusted.json'), cardKey.stdout);
  const saved = readFileSync(join(cwd, 'citewire.yaml'), 'utf8');
  expect([saved.includes('# Kept.'), saved.includes('caller: alice'), saved.includes(key)]).toEqual([
    true,
    true,
    false,
  ]);

  const url = await serve();
  const trust = ['--ca', fixture('ca.pem'), '--trust-keys', 'trusted.json', '--json'];
  const agent = (args, CITEWIRE_API_KEY = key) => run(['agent', ...args, ...trust], { CITEWIRE_API_KEY });
  const [refused, listed, registered] = await Promise.all([
    agent(['list', url], ''),
    agent(['list', url, '--binding', 'websocket']),
    agent(['register', url, `${url}/tenants/acme`]),
  ]);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('Authentication is required') });
  expect(listed).toMatchObject({ status: 0, stdout: expect.stringContaining('"tasks": []') });
  expect(registered).toMatchObject({ status: 0, stdout: expect.stringContaining('"registeredBy": "alice"') });
  expect(JSON.parse((await agent(['find', url])).stdout)).toHaveLength(2);
});

test("a tenant's built-in agents have only its own sources, allowed origins and cache", async () => {
  const text = 'Ore output rose 14% in the third quarter.';
  let fetched = 0;
  const origin = await serverOf((_, response) => {
    fetched += 1;
    response.writeHead(200, { 'content-type': 'text/plain', etag: '"1"' }).end(text);
  });
  const keys = [
    keyFor('a'),
    keyFor('a', { tenant: 'acme' }),
    keyFor('a', { tenant: 'globex' }),
    keyFor('a', { tenant: 'initech' }),
  ];
  const [kept, own] = ['https://mill.example/kept', 'https://mill.example/own'];
  const { cwd, serve } = workplace({
    'folder/q3.txt': text,
    'kept.jsonl': JSON.stringify({ url: kept, text }),
    'own.jsonl': JSON.stringify({ url: own, text }),
    'citewire.yaml': JSON.stringify({
      judge: 'none',
      offline: true,
      sources: ['kept.jsonl', 'folder'],
      allowOrigin: origin,
      tenants: {
        acme: { sources: 'own.jsonl' },
        globex: { offline: false },
        initech: { offline: false, allowOrigin: origin },
      },
      auth: { apiKeys: keys.map(({ entry }) => entry) },
    }),
  });
  const url = await serve();
  async function isQuoted(tenant, source) {
    const parts = [{ text: JSON.stringify({ claim: text, url: source, quote: text }) }];
    const message = { messageId: source, role: 'ROLE_USER', parts };
    const { body } = await rest(`${url}/agents/verifier/message:send`, keys[tenant].headers, { message });
    const { summary } = body.task.artifacts
      .flatMap((each) => each.parts)
      .map(({ data }) => data?.report ?? data)
      .find((data) => data?.summary);
    return summary.quoted === 1;
  }
  expect([await isQuoted(0, kept), await isQuoted(1, own), await isQuoted(3, origin)]).toEqual([true, true, true]);
  expect([await isQuoted(0, own), await isQuoted(1, kept), await isQuoted(2, origin)]).toEqual([false, false, false]);
  expect(fetched).toBe(1);
  const file = pathToFileURL(join(cwd, 'folder/q3.txt')).href;
  expect([await isQuoted(0, file), await isQuoted(1, file)]).toEqual([true, false]);
});

test('keys made at the same time are all kept, and a refused one changes nothing', async () => {
  const { cwd, run } = workplace({});
  const results = await Promise.all(
    [['a'], ['b'], ['c', '--tenant', 'nobody']].map((args) => run(['serve', 'key', ...args])),
  );
  expect(results.map(({ status }) => status)).toEqual([0, 0, 2]);
  const { auth } = await loadConfig(join(cwd, 'citewire.yaml'));
  expect(auth.apiKeys.map(({ caller }) => caller).sort()).toEqual(['a', 'b']);
  expect(readdirSync(cwd)).toEqual(['citewire.yaml']);
});

test.each([
  ['auht: {}', /Unrecognized key: "auht"/],
  ['', /holds no settings/],
  ['auth:', /auth: .*expected object/],
  ['auth:\n  apiKeys:\n    - { caller: a, sha256: cwk_secret }', /auth.apiKeys\[0\].sha256: expected the SHA-256/],
  ['db: postgres://u:cwk_secret@h/d\n  bad: [', /line \d is not valid YAML/],
  ['port: 1\nport: 2', /line 2 .*duplicate key/],
  ['writer: { url: a.json, apiKey: *cwk_secret }', /alias/],
  ['tenants: { acme: { auth: {} } }', /tenants.acme: Unrecognized key/],
  [`db: $\{NOT_SET_ANYWHERE}`, /NOT_SET_ANYWHERE is not set/],
])('the configuration %j is refused with its cause and no secret', async (text, message) => {
  const error = await loadConfig(join(workplace({ c: text }).cwd, 'c')).catch((each) => each);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain('cwk_secret');
});

test('a configuration reads alike however it was saved, with paths from its own folder', async () => {
  vi.stubEnv('SOME_PORT', '9000');
  onTestFinished(() => void vi.unstubAllEnvs());
  const text = `port: $\{SOME_PORT}\ndocs: [é]\n`;
  const files = {
    plain: text,
    windows: `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    wide: Buffer.from(`\uFEFF${text}`, 'utf16le'),
    json: '{\n\t"port": 9000,\n\t"docs": "é"\n}',
  };
  const { cwd } = workplace(files);
  for (const name of Object.keys(files)) {
    expect(await loadConfig(join(cwd, name)), name).toMatchObject({ port: 9000, docs: [join(cwd, 'é')] });
  }
});
