import { once } from 'node:events';
import { createServer } from 'node:http';
import { SendMessageRequest, StreamResponse, TaskState } from '@a2a-js/sdk';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { connect, fetchCard } from '../../src/host/index.js';
import { collect, DONE, numbers, START, script, seenIn, until, world } from './harness/index.js';

const request = (...args) => SendMessageRequest.fromJSON(script(...args));
const seen = (responses) => seenIn(responses.map(StreamResponse.toJSON));

async function serveCard(card) {
  const server = createServer((_, response) => response.end(JSON.stringify(card))).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

test.each([
  ['JSONRPC', '1.0'],
  ['HTTP+JSON', '1.0'],
  ['GRPC', '1.0'],
  ['JSONRPC', '0.3'],
  ['HTTP+JSON', '0.3'],
  ['GRPC', '0.3'],
])('%s %s sends, streams, resumes, gets and cancels', async (binding, version) => {
  const { host } = await (await world()).host();
  const client = await connect(host.url, { binding, version });
  expect(client.sdk.protocolVersion).toBe(version);
  const { id } = await client.sendMessage(request([...START, ['chunks', 0, 2], ['status', 'INPUT_REQUIRED']]));
  const rest = await collect(client.stream(request([...START, ['chunks', 2, 4], DONE], { taskId: id })));
  expect(seen(rest)).toEqual({ texts: numbers(0, 4), state: 'COMPLETED' });
  expect(seen(await collect(client.watch(id)))).toEqual(seen(rest));
  const chunked = await collect(client.stream(request([...START, ['chunks', 0, 30], DONE])));
  const updates = chunked.flatMap(({ payload }) => (payload.$case === 'artifactUpdate' ? payload.value : []));
  expect([seen(chunked).texts, updates.slice(1).every(({ append }) => append)]).toEqual([numbers(0, 30), true]);
  const paused = await client.sendMessage(request([['status', 'INPUT_REQUIRED', 'Which?']], {}, { historyLength: 1 }));
  expect([paused.history.length, (await client.get(paused.id)).history.length]).toEqual([1, 2]);
  expect((await client.cancel(paused.id)).status.state).toBe(TaskState.TASK_STATE_CANCELED);
  await expect(client.get('none')).rejects.toMatchObject({ reason: 'TASK_NOT_FOUND' });
  await host.close();
  if (binding !== 'GRPC') await expect(client.get(id)).rejects.toThrow(`Cannot reach ${host.url}: `);
});

test.each(['JSONRPC', 'HTTP+JSON', 'GRPC'])(
  'a %s stream goes on across a restart, with no gap or repeat',
  async (binding) => {
    const w = await world();
    const first = await w.host();
    const [missed, last] = [w.signal(), w.signal()];
    const steps = [
      ...START,
      ['chunks', 0, 5],
      ['gate', missed.file],
      ['chunks', 5, 10],
      ['gate', last.file],
      ['chunks', 10, 15],
      DONE,
    ];
    const client = await connect(first.host.agentUrl('rerunnable'), { binding });
    const responses = [];
    for await (const response of client.stream(request(steps))) {
      const { length } = seen([...responses, response]).texts;
      const isChunk = response.payload.$case === 'artifactUpdate';
      responses.push(response);
      if (isChunk && length === 5) {
        await first.host.close();
        missed.open();
        const second = await w.host({ port: Number(new URL(first.host.url).port) });
        await (await second.callerOf('rerunnable')).reaches(responses[0].payload.value.id, 'WORKING', 10);
      }
      if (isChunk && length === 10) last.open();
    }
    expect(seen(responses)).toEqual({ texts: numbers(0, 15), state: 'COMPLETED' });
  },
);

test("an event too large for the SDK's stream parser still arrives", async () => {
  const { host } = await (await world()).host();
  const responses = await collect((await connect(host.url)).stream(request([...START, ['chunks', 0, 1, 5e6], DONE])));
  expect(seen(responses).texts.map(({ length }) => length)).toEqual([5e6]);
});

test('the first interface that the client supports is taken', async () => {
  const { host } = await (await world()).host();
  const at = (name, protocolBinding, protocolVersion = '1.0') => ({
    url: host.agentUrl(name),
    protocolBinding,
    protocolVersion,
  });
  const supportedInterfaces = [
    at('scripted', 'urn:unknown'),
    at('scripted', 'JSONRPC', '2.0'),
    at('rerunnable', 'JSONRPC'),
    at('scripted', 'JSONRPC'),
  ];
  const { id } = await (await connect(await serveCard({ name: 'A', supportedInterfaces }))).sendMessage(
    request([DONE]),
  );
  expect((await (await connect(host.agentUrl('rerunnable'))).get(id)).id).toBe(id);
});

test('an agent with a card of version 0.3 is spoken to in 0.3', async () => {
  const { host } = await (await world()).host();
  const { supportedInterfaces, ...card } = await fetchCard(host.url);
  const client = await connect(await serveCard({ ...card, url: supportedInterfaces[0].url, protocolVersion: '0.3.0' }));
  expect(client.sdk.protocolVersion).toBe('0.3');
  expect(seen(await collect(client.stream(request([['chunk', 'x'], DONE]))))).toEqual({
    texts: ['x'],
    state: 'COMPLETED',
  });
});

test.each([
  ['JSONRPC', '1.0'],
  ['HTTP+JSON', '1.0'],
  ['JSONRPC', '0.3'],
  ['HTTP+JSON', '0.3'],
])('a blocking call over %s %s outlasts the usual wait for a reply', async (binding, version) => {
  const w = await world();
  const { host } = await w.host();
  const client = await connect(host.url, { binding, version });
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(usual));
  const gate = w.signal();
  const steps = [...START, ['gate', gate.file], DONE];
  const sent = client.sendMessage(request(steps));
  // A call that was made later, and that does keep to the usual wait, has been given up by then.
  await until(() => expect(host.load.tasks).toBe(1));
  const headers = { 'content-type': 'application/json', 'a2a-version': '1.0' };
  const plain = fetch(`${host.url}/message:send`, { method: 'POST', headers, body: JSON.stringify(script(steps)) });
  await expect(plain).rejects.toMatchObject({ cause: { code: 'UND_ERR_HEADERS_TIMEOUT' } });
  gate.open();
  expect((await sent).status.state).toBe(TaskState.TASK_STATE_COMPLETED);
});
