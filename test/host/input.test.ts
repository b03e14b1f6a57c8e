import { once } from 'node:events';
import { request } from 'node:http';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { startHost } from '../../src/host/index.js';
import { DONE, everywhere, world as plainWorld, START, script, scripted, stateOf } from './harness/index.js';

const nested = (depth) => JSON.parse(`${'['.repeat(depth)}${']'.repeat(depth)}`);

everywhere((world, binding) => {
  test('bad input is refused by the name of its field, and stores nothing', async () => {
    const { a } = await (await world()).host();
    const part = (bad) => ({ parts: [{ text: 'fine' }, bad] });
    const messages = [
      [{ parts: [] }, 'message.parts'],
      [{ role: 'ROLE_AGENT' }, 'message.role'],
      [{ role: 'boss' }, 'message.role'],
      [{ messageId: '' }, 'message.messageId'],
      [{ contextId: 'a\0b' }, 'message.contextId'],
      [{ taskId: 'x'.repeat(600) }, 'message.taskId'],
      [part({}), 'message.parts[1]'],
      [part({ url: 'nowhere' }), 'message.parts[1].url'],
      [part({ data: nested(120) }), 'message.parts[1].data'],
    ];
    // Protobuf cannot carry these.
    const onlyInJson = [
      [part({ text: 'a', data: {} }), 'message.parts[1]'],
      [part({ text: 1 }), 'message.parts[1].text'],
      [{ metadata: [] }, 'message.metadata'],
      ...['not base64!', 'A', 'AA=', '====', { length: 3_000_000 }].map((raw) => [
        part({ raw }),
        'message.parts[1].raw',
      ]),
    ];
    for (const [message, field] of [...messages, ...(binding.carriesJson ? onlyInJson : [])]) {
      await expect(a.send([DONE], message), field).rejects.toMatchObject({ reason: 'INVALID_PARAMS', field });
    }
    await expect(a.call('SendMessage', {})).rejects.toMatchObject({
      message: expect.stringMatching(/^message.*is required/),
    });
    for (const bad of [{ pageSize: 0 }, { pageToken: 'x' }, { historyLength: -1 }, { status: 'DONE' }]) {
      await expect(a.list(bad)).rejects.toMatchObject({ field: Object.keys(bad)[0] });
    }
    expect((await a.list()).totalSize).toBe(0);
  });

  test('a 16 MB message is taken, and one past the limit is refused in the terms of the protocol', async () => {
    const w = await world();
    const parts = [{ data: { steps: [DONE] } }, { text: 'x'.repeat(16 * 2 ** 20) }];
    expect(stateOf(await (await w.host()).a.send([], { parts }, { historyLength: 0 }))).toBe('COMPLETED');
    const { a } = await w.host({ limits: { requestBytes: 100_000 } });
    await expect(a.send([], { parts: [{ text: 'x'.repeat(150_000) }] })).rejects.toMatchObject({
      code: binding.codeOf([-32600, 413, 'RESOURCE_EXHAUSTED']),
      message: expect.stringContaining('100000'),
    });
  });
});

describe('over HTTP', () => {
  const json = { 'content-type': 'application/json', 'a2a-version': '1.0' };
  const rpc = (method, params) => JSON.stringify({ jsonrpc: '2.0', id: 7, method, params });
  const post = async (url, body, headers = json) => (await fetch(url, { method: 'POST', body, headers })).json();

  test('a bad JSON-RPC envelope has its own codes', async () => {
    const { host } = await (await plainWorld()).host();
    for (const [body, code, id] of [
      ['{"jsonrpc"', -32700, null],
      ['', -32700, null],
      [Buffer.from([0x22, 0xff, 0x22]), -32700, null],
      ['[]', -32600, null],
      ['{"jsonrpc":"1.0","id":7,"method":"GetTask"}', -32600, 7],
      ['{"jsonrpc":"2.0","id":{},"method":"GetTask"}', -32600, null],
      [rpc('constructor', {}), -32601, 7],
      [rpc('GetTask', []), -32602, 7],
      [rpc('GetTask', { id: 'a', x: 0 }).replace(':0', ':1e999'), -32602, 7],
      [rpc('GetTask', { id: 'a', x: 0 }).replace(':0', `:${'['.repeat(1e5)}${']'.repeat(1e5)}`), -32602, 7],
    ]) {
      expect(await post(host.url, body)).toMatchObject({ id, error: { code } });
    }
  });

  test('the version may be in the query, and fields may have their protobuf names', async () => {
    const { host } = await (await plainWorld()).host();
    const message = {
      message_id: 'm',
      context_id: 'c',
      taskId: null,
      role: 1,
      parts: [{ text: 'Hi', data: null }],
      new: 1,
    };
    const body = `\uFEFF${rpc('SendMessage', { message })}`;
    const { result } = await post(`${host.url}?A2A-Version=1.0`, body, { 'content-type': 'application/a2a+json' });
    const read = await fetch(`${host.url}/scripted/tasks/${result.task.id}?A2A-Version=1.0`);
    expect(await read.json()).toMatchObject({ contextId: 'c', history: [{ messageId: 'm', parts: [{ text: 'Hi' }] }] });
  });

  test('any JSON in any field of a message is taken or refused, never an internal error', async () => {
    const w = await plainWorld();
    const { host } = await w.host();
    const field = (...names) =>
      fc.dictionary(fc.constantFrom(...names), fc.jsonValue({ stringUnit: 'binary' }), { maxKeys: 1 });
    const messages = fc.tuple(
      field('contextId', 'metadata', 'extensions', 'referenceTaskIds'),
      field('kind', 'text', 'raw', 'data', 'file'),
    );
    await fc.assert(
      fc.property(messages, async ([more, part]) => {
        const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ text: '\ud800' }, part], ...more };
        expect([undefined, -32602]).toContain((await post(host.url, rpc('SendMessage', { message }))).error?.code);
        const old = rpc('message/send', { message: { ...message, role: 'user', parts: [{ kind: 'file', ...part }] } });
        expect([undefined, -32602]).toContain((await post(host.url, old, { ...json, 'a2a-version': '' })).error?.code);
      }),
    );
    expect(w.errors).toEqual([]);
  });

  test('a quiet stream gets heartbeats', async () => {
    const w = await plainWorld();
    const { host } = await w.host({ limits: { heartbeatMs: 20 } });
    const body = rpc('SendStreamingMessage', script([...START, ['gate', w.signal().file]]));
    let text = '';
    for await (const bytes of (await fetch(host.url, { method: 'POST', body, headers: json })).body) {
      text += Buffer.from(bytes);
      if (text.includes('WORKING') && text.endsWith(': heartbeat\n\n')) break;
    }
    expect(text).toMatch(/WORKING.*\n\n: heartbeat/);
  });

  test('a web page cannot drive the host', async () => {
    const { host, a } = await (await plainWorld()).host();
    const statusWith = async (headers) => {
      const sent = request(`${host.url}/message:send`, { method: 'POST', headers: { ...json, ...headers } });
      const [response] = await once(sent.end(JSON.stringify(script([DONE]))), 'response');
      return response.resume().statusCode;
    };
    for (const name of ['rebound.test', '127.0.0.1.rebound.test:80', 'localhost.rebound.test']) {
      expect(await statusWith({ host: name })).toBe(403);
    }
    for (const origin of ['https://page.test', 'null', 'http://127.0.0.1:1'])
      expect(await statusWith({ origin })).toBe(403);
    expect(await statusWith({ 'content-type': 'text/plain' })).toBe(400);
    expect((await a.list()).totalSize).toBe(0);
    expect([await statusWith({ origin: host.url }), await statusWith({ host: 'localhost:9' })]).toEqual([200, 200]);
  });

  test('a card is cacheable, and promises only what the host does', async () => {
    const card = { ...scripted.card, capabilities: { pushNotifications: true } };
    const { host } = await (await plainWorld()).host({ agents: [{ card, executor: scripted.executor }] });
    const url = `${host.agentUrl('scripted')}.well-known/agent-card.json`;
    const response = await fetch(url);
    expect(await response.json()).toMatchObject({
      capabilities: { pushNotifications: false },
      protocolVersion: '0.3.0',
    });
    expect((await fetch(url, { headers: { 'if-none-match': response.headers.get('etag') } })).status).toBe(304);
  });
});

test('a host that could not be safe or right does not start', async () => {
  const { db } = await plainWorld();
  const guarded = { ...scripted, card: { name: 'A', securityRequirements: [{ schemes: { key: {} } }] } };
  for (const [options, message] of [
    // An address reserved for documentation, which no machine has.
    [{ host: '192.0.2.1' }, /loopback/],
    [{ agents: [guarded] }, /cannot enforce/],
    [{ agents: [scripted, scripted] }, /Two agents/],
    [{ agents: [{ card: { name: 'A' }, executor: {} }] }, /executor.execute/],
    [{ limits: { concurrentTask: 1 } }, /no limit named/],
    [{ db: ':memory:' }, /SQLite file/],
  ]) {
    await expect(startHost({ agents: [scripted], db, port: 0, ...options })).rejects.toThrow(message);
  }
});
