import { on, once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { SendMessageRequest, StreamResponse } from '@a2a-js/sdk';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { connect, createApiKey } from '../../src/host/index.js';
import { collect, DONE, numbers, START, script, seenIn, until, world } from '../host/harness/index.js';
import { webSocket } from '../host/harness/multiplexed.js';

const VERSION = { 'a2a-version': '1.0' };

async function dial(url, options = { headers: VERSION }, protocol = 'a2a.v1') {
  const socket = new WebSocket(url.replace('http', 'ws'), protocol, options);
  onTestFinished(() => socket.on('error', () => {}).terminate());
  const messages = on(socket, 'message');
  const closed = new Promise((resolve) => socket.on('close', resolve));
  await once(socket, 'open');
  const next = async () => JSON.parse((await messages.next()).value[0]);
  const send = (frame) => socket.send(typeof frame === 'string' ? frame : JSON.stringify({ jsonrpc: '2.0', ...frame }));
  return { socket, closed, next, send };
}

test('the handshake needs the subprotocol and a version, and refuses other sites', async () => {
  const { host } = await (await world(webSocket)).host();
  await expect(dial(host.url, { headers: VERSION }, 'chat')).rejects.toThrow(/400/);
  await expect(dial(host.url, {})).rejects.toThrow(/400/);
  await expect(dial(host.url, { headers: VERSION, origin: 'https://page.test' })).rejects.toThrow(/403/);
  const { socket, send, next } = await dial(`${host.url}/?A2A-Version=1.0&A2A-Extensions=urn%3Atest%3Aone`, {}, [
    'chat',
    'a2a.v1',
  ]);
  send({ id: 1, method: 'SendMessage', params: script([DONE]) });
  expect([socket.protocol, await next()]).toMatchObject([
    'a2a.v1',
    { id: 1, serviceParams: { 'a2a-extensions': 'urn:test:one' } },
  ]);
});

test("a request that offers some other upgrade, as Java's client does, is served as usual", async () => {
  const { host } = await (await world(webSocket)).host();
  const offer = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' };
  const headers = { ...VERSION, ...offer, 'content-type': 'application/json' };
  const sent = request(`${host.url}/message:send`, { method: 'POST', headers }).end(JSON.stringify(script([DONE])));
  expect(await text((await once(sent, 'response'))[0])).toContain('TASK_STATE_COMPLETED');
});

test('a bad message is answered and the connection lives on, until one that is not text', async () => {
  const w = await world(webSocket);
  const { socket, send, next, closed } = await dial((await w.host()).host.url);
  const list = { id: 1, method: 'ListTasks' };
  for (const [frame, code, id] of [
    ['{', -32700, null],
    ['[]', -32600, null],
    [{ method: 'ListTasks' }, -32600, null],
    [{ id: 1, method: 'ws/Authenticate' }, -32601, 1],
    [{ ...list, serviceParams: [] }, -32600, 1],
    [{ ...list, serviceParams: { a: 1 } }, -32600, 1],
    [{ ...list, serviceParams: { a: '', A: '' } }, -32600, 1],
    [{ ...list, serviceParams: { Authorization: 'Bearer x' } }, -32600, 1],
    [{ ...list, serviceParams: { 'A2A-Version': '0.3' } }, -32009, 1],
  ]) {
    send({ method: 'ws/Unknown' });
    send({ method: 'ws/CancelStream', params: 7 });
    send(frame);
    expect(await next()).toMatchObject({ id, error: { code } });
  }
  socket.send(Buffer.from('{}'));
  expect([await closed, w.errors]).toEqual([1003, []]);
});

test('a cancelled stream ends with ws/StreamEnd, and requests in flight are limited and distinct', async () => {
  const w = await world(webSocket);
  const { host, a } = await w.host();
  const { id } = await a.send([['status', 'INPUT_REQUIRED']]);
  const { send, next, socket } = await dial(host.url);
  for (let n = 0; n < 1000; n++) send({ id: n, method: 'SubscribeToTask', params: { id } });
  for (let n = 0; n < 1000; n++) expect(await next()).toHaveProperty('result.task.id', id);
  send({ id: 0, method: 'ListTasks' });
  expect(await next()).toMatchObject({ error: { code: -32600 } });
  send({ id: 'more', method: 'ListTasks' });
  expect((await next()).error).toMatchObject({ code: -32000, data: { 0: { reason: 'WS_TOO_MANY_IN_FLIGHT' } } });
  send({ method: 'ws/CancelStream', params: { id: 0 } });
  expect(await next()).toEqual({ jsonrpc: '2.0', method: 'ws/StreamEnd', params: { id: 0 } });
  socket.terminate();
  await until(() => expect(host.load.followers).toBe(0));
});

test('a caller that answers no ping is cut off', async () => {
  const { host } = await (await world(webSocket)).host({ limits: { heartbeatMs: 10, stalledReaderMs: 20 } });
  expect(await (await dial(host.url, { headers: VERSION, autoPong: false })).closed).toBe(1006);
});

test('a missing scope is WS_PERMISSION_DENIED, and a key that expires closes its connection', async () => {
  const { key, sha256 } = createApiKey();
  const expires = new Date(Date.now() + 3_600_000);
  const auth = {
    apiKeys: [{ caller: 'ann', sha256, expires: expires.toISOString() }],
    scopes: { operations: { cancel: ['boss'] } },
  };
  const { host } = await (await world(webSocket)).host({ auth });
  await expect(dial(host.url)).rejects.toThrow(/401/);
  const { send, next, closed } = await dial(host.url, { headers: { ...VERSION, 'x-api-key': key } });
  const reason = async () => (await next()).error.data[0].reason;
  send({ id: 1, method: 'CancelTask', params: { id: 'x' } });
  expect(await reason()).toBe('WS_PERMISSION_DENIED');
  send({ id: 2, method: 'SendStreamingMessage', params: script([['task'], ['gate', '']]) });
  await next();
  vi.setSystemTime(expires.getTime() + 1000);
  onTestFinished(() => void vi.useRealTimers());
  send({ id: 3, method: 'ListTasks' });
  expect([await reason(), await reason(), await closed]).toEqual([
    'WS_CREDENTIALS_EXPIRED',
    'WS_CREDENTIALS_EXPIRED',
    4001,
  ]);
});

test('our client follows a task through a restart of its host', async () => {
  const w = await world(webSocket);
  const [{ host }, gate] = [await w.host(), w.signal()];
  const client = await connect(host.agentUrl('rerunnable'), { binding: 'websocket' });
  const steps = [...START, ['chunks', 0, 5], ['gate', gate.file], ['chunks', 5, 10], DONE];
  const stream = client.stream(SendMessageRequest.fromJSON(script(steps)));
  const { value: first } = await stream.next();
  await host.close();
  await w.host({ port: Number(new URL(host.url).port) });
  gate.open();
  const events = [first, ...(await collect(stream))].map((event) => StreamResponse.toJSON(event));
  expect(seenIn(events)).toEqual({ texts: numbers(0, 10), state: 'COMPLETED' });
});
