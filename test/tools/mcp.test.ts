import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { codesOf, URL_Q3 } from '../mill.js';

const CLI = resolve('dist/cli/main.js');
const FILESYSTEM = resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
const home = realpathSync(mkdtempSync(join(tmpdir(), 'citewire-tools-')));
const [docs, other] = [join(home, 'docs'), join(home, 'other')];
const q3 = join(docs, 'q3.txt');
const CLAIM = 'Ore output rose 14% in the third quarter.';
for (const folder of [docs, other]) mkdirSync(folder);
writeFileSync(q3, `The quarter was dry.\n\n${CLAIM}\n\nThe mill is not cleared to reopen.\n`);
writeFileSync(
  join(docs, 'long.txt'),
  Array.from({ length: 900 }, (_, n) => `Shift ${n} ended ${'very '.repeat(12)}late.`).join('\n\n'),
);
writeFileSync(join(other, 'private.txt'), 'Not for the model.');

const clients: Client[] = [];
afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  rmSync(home, { recursive: true });
});

async function open(args, options = {}, prepare = (_client: Client) => {}) {
  const client = new Client({ name: 'test', version: '1' }, options);
  prepare(client);
  clients.push(client);
  const env = { ...process.env, CITEWIRE_HOME: join(home, 'state'), LIBRARY_TOKEN: 'letmein' };
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }));
  const call = (name, input): Promise<ReturnType<typeof JSON.parse>> => client.callTool({ name, arguments: input });
  return { client, call };
}

const idOf = ({ content }, words) => new RegExp(`\\[(p\\d+)\\] ${words}`).exec(content.at(-1).text)?.[1];
const outcomes = ({ structuredContent }) => structuredContent.claims.map((claim) => [claim.verdict, ...codesOf(claim)]);

describe('citewire mcp', () => {
  let call;
  beforeAll(async () => {
    ({ call } = await open([CLI, 'mcp', '--sources', docs, '--offline']));
  });

  test('a passage that was read is cited by its id, and judged', async () => {
    const id = idOf(await call('read_source', { url: 'q3.txt' }), 'Ore');
    const cite = async (claim) =>
      (await call('cite_passage', { claim, passages: [id], confidence: 0.9 })).structuredContent;
    const { verdict, envelope } = await cite('Ore output was up 14% in the third quarter.');
    expect(verdict).toBe('verified');
    expect(envelope.sources).toMatchObject([{ url: pathToFileURL(q3).href, supporting_excerpt: CLAIM }]);
    expect((await cite(CLAIM.replace('14', '41'))).verdict).not.toBe('verified');
    const checked = await call('verify_answer', {
      answer: `${envelope.claim} The mill was sold in May.`,
      envelopes: [envelope],
    });
    expect(checked.structuredContent.claims.map(({ verdict }) => verdict)).toEqual(['verified', 'unverified']);
  });

  test('an answer cites by ids, and neither a false id nor a false quotation passes', async () => {
    const id = idOf(await call('read_source', { url: q3 }), 'Ore');
    const answer = [
      `${CLAIM} [${id}]`,
      'The kiln burns wood [p9999].',
      `It says "ore output rose to a record level" [${id}].`,
    ];
    const result = await call('verify_answer', { answer: answer.join('\n\n') });
    const [good, dangling, misquoted] = outcomes(result);
    expect([result.structuredContent.passed, result.structuredContent.claims[0].claim]).toEqual([false, CLAIM]);
    expect([good[0], dangling[0], misquoted[0]]).toEqual(['verified', 'unverified', 'rejected']);
    expect(dangling).toContain('dangling_marker');
  });

  test('an id counts however a model writes its marker, but not in code or as a footnote of its own', async () => {
    const id = idOf(await call('read_source', { url: q3 }), 'Ore');
    const before = `p${id.slice(1) - 1}`;
    const said = CLAIM.slice(0, -1);
    const claimsOf = async (answer) => (await call('verify_answer', { answer })).structuredContent.claims;
    const alone = [`[${id.toUpperCase()}]`, `[ ${id} ]`, `[^${id}]`, `【${id}】`, `\\[${id}\\]`];
    const pairs = [', ', '; ', ' and ', '-', '–', ']['].map((between) => `[${before}${between}${id}]`);
    for (const marker of [...alone, ...pairs]) {
      const [{ claim, verdict, sources }] = await claimsOf(`${said} ${marker}.`);
      expect([marker, claim, verdict, sources.length]).toEqual([
        marker,
        CLAIM,
        'verified',
        alone.includes(marker) ? 1 : 2,
      ]);
    }
    expect((await claimsOf(`${said} [${id}]: a good result.`))[0].sources).toHaveLength(1);
    expect(await claimsOf(`${said} in \`rows[${id}]\`.`)).toMatchObject([
      { claim: `${said} in rows[${id}].`, sources: [] },
    ]);
    expect(await claimsOf(`${CLAIM}[^${id}]\n\n[^${id}]: ${URL_Q3}`)).toMatchObject([{ sources: [{ url: URL_Q3 }] }]);
    expect(codesOf((await claimsOf(`${said} [${id}-p99999].`))[0])).toContain('dangling_marker');
  });

  test('an answer with no claim does not pass', async () => {
    expect((await call('verify_answer', { answer: '# Notes' })).structuredContent.passed).toBe(false);
  });

  test('a long source comes in pages, whole', async () => {
    const texts: string[] = [];
    let pages = 0;
    for (let from = 0; from !== null; pages++) {
      const { passages, next } = (await call('read_source', { url: 'long.txt', from })).structuredContent;
      texts.push(...passages.map(({ text }) => text));
      from = next;
    }
    expect([pages > 1, texts.length, new Set(texts).size]).toEqual([true, 900, 900]);
  });

  test.each([
    ['read_source', { url: pathToFileURL(join(other, 'private.txt')).href }, /Cannot read/],
    ['read_source', { url: '../other/private.txt' }, /Cannot read/],
    ['cite_passage', { claim: CLAIM, passages: ['p9999'], confidence: 1 }, /No passage has the id p9999/],
    ['cite_passage', { claim: CLAIM, quotes: [{ url: 'q3.txt', quote: 'Ore fell.' }], confidence: 1 }, /not in q3/],
    ['cite_passage', { claim: CLAIM, confidence: 1 }, /at least one/],
  ])('%s refuses %j', async (name, input, message) => {
    expect(await call(name, input)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(message) }],
    });
  });
});

describe('citewire mcp proxy', () => {
  const saved = join(home, 'saved');
  const proxy = [
    CLI,
    'mcp',
    'proxy',
    '--judge',
    'none',
    '--only-sources',
    '--save-sources',
    saved,
    '--',
    process.execPath,
  ];
  let direct;
  let wrapped;
  beforeAll(async () => {
    [direct, wrapped] = await Promise.all([open([FILESYSTEM, docs]), open([...proxy, FILESYSTEM, docs])]);
  });

  test("the server's name, tools, results and errors are unchanged but for what is added", async () => {
    expect(wrapped.client.getServerVersion()).toEqual(direct.client.getServerVersion());
    const { tools } = await wrapped.client.listTools();
    expect(tools.slice(0, -2)).toEqual((await direct.client.listTools()).tools);
    expect(tools.slice(-2).map(({ name }) => name)).toEqual(['citewire_verify_answer', 'citewire_cite_passage']);
    const { _meta, ...read } = await wrapped.call('read_text_file', { path: q3 });
    expect({ ...read, content: read.content.slice(0, -1) }).toEqual(await direct.call('read_text_file', { path: q3 }));
    expect(_meta['citewire/passages']).toHaveLength(3);
    const missing = { path: join(docs, 'missing.txt') };
    expect(await wrapped.call('read_text_file', missing)).toEqual(await direct.call('read_text_file', missing));
  });

  test('what passed can be cited, now and from the saved captures, and nothing else can', async () => {
    const id = idOf(await wrapped.call('read_text_file', { path: q3 }), 'Ore');
    const answer = `${CLAIM} [${id}]\n\nThe port handled 300 ships ([news](https://port.example/news)).`;
    const [cited, invented] = outcomes(await wrapped.call('citewire_verify_answer', { answer }));
    expect([cited[0], invented]).toEqual(['quoted', ['unverified', 'never_retrieved']]);
    const made = await wrapped.call('citewire_cite_passage', { claim: CLAIM, passages: [id], confidence: 0.9 });
    const input = JSON.stringify(made.structuredContent.envelope);
    const later = [CLI, 'verify', '-', '--judge', 'none', '--offline', '--sources', saved];
    expect(spawnSync(process.execPath, later, { input, cwd: home }).status).toBe(0);
  });

  test('a long result is not repeated whole', async () => {
    const { content } = await wrapped.call('read_text_file', { path: join(docs, 'long.txt') });
    expect(content[1].text.match(/^\[p\d+\]/gm)).toHaveLength(900);
    expect(content[1].text).not.toContain('late.');
  });

  test('a result that the client accepts directly is not made too large for it, and can be cited to its end', async () => {
    const path = join(docs, 'large.txt');
    const line = (n) => `Kiln ${n} burned wood in the year, which was a quiet time at the plant.`;
    writeFileSync(path, Array.from({ length: 50_000 }, (_, n) => line(n)).join('\n\n'));
    onTestFinished(() => rmSync(path));
    const { content } = await wrapped.call('read_text_file', { path });
    expect(content[0].text.endsWith(line(49_999))).toBe(true);
    const quotes = [{ url: pathToFileURL(path).href, quote: line(49_999) }];
    const made = await wrapped.call('citewire_cite_passage', { claim: line(49_999), quotes, confidence: 1 });
    expect(made.structuredContent.verdict).toBe('quoted');
  });

  test("the server's own requests reach the client", async () => {
    const { call } = await open([...proxy, FILESYSTEM, docs], { capabilities: { roots: {} } }, (client) =>
      client.setRequestHandler('roots/list', async () => ({ roots: [{ uri: pathToFileURL(other).href }] })),
    );
    const allowed = async () => (await call('list_allowed_directories', {})).content[0].text;
    await expect.poll(allowed, { timeout: 60_000 }).toContain(other);
  });

  test('revision 2026-07-28 passes too', async () => {
    const { client, call } = await open([...proxy, CLI, 'mcp', 'docs', docs], { versionNegotiation: { mode: 'auto' } });
    expect(client.getNegotiatedProtocolVersion()).toBe('2026-07-28');
    expect((await client.listTools()).tools).toHaveLength(4);
    const id = idOf(await call('search', { query: 'ore output' }), '.*Ore output');
    expect(outcomes(await call('citewire_verify_answer', { answer: `${CLAIM} [${id}]` }))[0][0]).toBe('quoted');
  });

  test.each([{}, { versionNegotiation: { mode: 'auto' } }])('a server at a URL gets its token: %j', async (options) => {
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: 'library', version: '1' });
      server.registerResource('q3', URL_Q3, {}, () => ({ contents: [{ uri: URL_Q3, text: CLAIM }] }));
      return server;
    });
    const http = createServer(async (request, response) => {
      if (request.headers.authorization !== 'Bearer letmein') return void response.writeHead(401).end();
      const { method, headers } = request;
      const body = method === 'POST' ? await text(request) : undefined;
      const reply = await handler.fetch(new Request(url, { method, headers: headers as never, body }));
      response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void http.close().closeAllConnections());
    await once(http, 'listening');
    const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`;

    const { client, call } = await open([...proxy.slice(0, 6), '--token-env', 'LIBRARY_TOKEN', url], options);
    expect((await client.listTools()).tools).toHaveLength(2);
    const { contents, _meta } = await client.readResource({ uri: URL_Q3 });
    expect(contents).toEqual([{ uri: URL_Q3, text: CLAIM }]);
    const answer = `${CLAIM} [${_meta?.['citewire/passages']?.[0].id}]`;
    expect(outcomes(await call('citewire_verify_answer', { answer }))[0][0]).toBe('quoted');
  });

  test('a server that cannot start is named', () => {
    const { status, stderr } = spawnSync(process.execPath, [CLI, 'mcp', 'proxy', join(home, 'absent')], { cwd: home });
    expect([status, String(stderr)]).toEqual([2, expect.stringMatching(/Cannot start the MCP server: .*absent/)]);
  });
});
