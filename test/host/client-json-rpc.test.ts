import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { SendMessageRequest, StreamResponse } from '@a2a-js/sdk';
import { TaskNotFoundError } from '@a2a-js/sdk/errors';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../src/host/index.js';
import { collect, seenIn } from './harness/index.js';

const request = SendMessageRequest.fromJSON({
  message: { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'Go.' }] },
});
const reply = (id, text) =>
  JSON.stringify({
    jsonrpc: '2.0',
    id,
    result: { message: { messageId: 'r', role: 'ROLE_AGENT', parts: [{ text }] } },
  });
const textsOf = (responses) => responses.map(({ payload }) => payload.value.parts[0].content.value);

/** A client of a server that answers each call with `answer(response, id, method)`. */
async function clientOf(answer) {
  const server = createServer(async (incoming, response) => {
    const { id, method } = await json(incoming);
    answer(response, id, method);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/`;
  const supportedInterfaces = [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }];
  return connect({ name: 'a', capabilities: { streaming: true }, supportedInterfaces }, { allowOrigins: [url] });
}

test('a stream reads the same however its lines end and its bytes are cut', async () => {
  let answer;
  const client = await clientOf((...call) => answer(...call));
  const texts = fc.array(fc.string({ unit: 'grapheme', minLength: 1 }), { minLength: 1, maxLength: 4 });
  const shapes = fc.record({
    end: fc.constantFrom('\n', '\r\n', '\r'),
    isClosed: fc.boolean(),
    size: fc.integer({ min: 3, max: 200 }),
  });
  const property = fc.property(texts, shapes, async (sent, { end, isClosed, size }) => {
    answer = async (response, id) => {
      const events = sent.map((text) => `: beat${end}${end}data: ${reply(id, text)}`);
      const bytes = Buffer.from(events.join(end + end) + (isClosed ? end + end : ''));
      response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8' });
      for (let at = 0; at < bytes.length; at += size) await nextTurn(response.write(bytes.subarray(at, at + size)));
      response.end();
    };
    expect(textsOf(await collect(client.stream(request)))).toEqual(sent);
  });
  await fc.assert(property, { numRuns: 40 });
});

test("an event may be larger than the SDK's 4 MiB", async () => {
  const text = 'x'.repeat(6 * 2 ** 20);
  const client = await clientOf((response, id) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${reply(id, text)}\n\n`),
  );
  expect(textsOf(await collect(client.stream(request)))[0]).toHaveLength(text.length);
});

const notFound = JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32001, message: 'Gone.' } });

test.each([
  ["a proxy's page", (response) => response.writeHead(502).end('<h1>Bad Gateway</h1>'), /HTTP 502.*Bad Gateway/],
  ['a redirect', (response) => response.writeHead(307, { location: '/elsewhere' }).end(), /HTTP 307/],
  ["another call's reply", (response, id) => response.end(reply(id + 1, 'Yes.')), /no JSON-RPC reply to the call/],
  ['a closed connection', (response) => response.destroy(), /Cannot reach http:\/\/127/],
  ['an error with no id', (response) => response.writeHead(404).end(notFound), TaskNotFoundError],
  [
    'an error in a stream',
    (response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`event: error\ndata: ${notFound}\n\n`),
    TaskNotFoundError,
  ],
])('%s is an error that names its cause', async (_, answer, error) => {
  const client = await clientOf(answer);
  await expect(client.sendMessage(request)).rejects.toThrow(error);
  await expect(collect(client.stream(request))).rejects.toThrow(error);
});

test('a call that is aborted, or a stream that is left, closes its connection', async () => {
  const closed = [];
  const controller = new AbortController();
  const client = await clientOf((response, id) => {
    closed.push(once(response, 'close'));
    if (id === 1) controller.abort(new Error('Enough.'));
    else response.writeHead(200, { 'content-type': 'text/event-stream' }).write(`data: ${reply(id, 'One.')}\n\n`);
  });
  await expect(client.sendMessage(request, { signal: controller.signal })).rejects.toThrow('Enough.');
  for await (const _ of client.stream(request)) break;
  expect(await Promise.all(closed)).toHaveLength(2);
});

const statusOf = (state) => ({ state: `TASK_STATE_${state}` });
const artifactOf = (texts) => ({ artifactId: 'out', parts: texts.map((text) => ({ text })) });
const taskOf = (state, ...texts) => ({
  id: 't',
  status: statusOf(state),
  artifacts: texts.length > 0 ? [artifactOf(texts)] : [],
});
const turned = (state) => ({ statusUpdate: { taskId: 't', status: statusOf(state) } });
const chunk = (text) => ({ artifactUpdate: { taskId: 't', append: true, artifact: artifactOf([text]) } });

/** A client of an agent that gives each method's results in turn. A list is a stream, and only a first one closes. */
function clientGiven(results) {
  return clientOf((response, id, method) => {
    const next = results[method].shift();
    const framed = (result) => JSON.stringify({ jsonrpc: '2.0', id, result });
    if (!Array.isArray(next)) return response.end(framed(next));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(next.map((result) => `data: ${framed(result)}\n\n`).join(''));
    if (method === 'SendStreamingMessage') response.end();
  });
}
const seen = async (responses) => seenIn((await collect(responses)).map(StreamResponse.toJSON));

test.each([
  ['a Task', { task: taskOf('WORKING') }],
  ['an update', turned('WORKING')],
])('a stream that begins with %s has no gap, though the subscription after it gives no Task', async (_, opening) => {
  const client = await clientGiven({
    SendStreamingMessage: [[opening, chunk('a')]],
    GetTask: [taskOf('WORKING', 'a', 'b'), taskOf('COMPLETED', 'a', 'b', 'c', 'd')],
    SubscribeToTask: [[chunk('d'), turned('COMPLETED')]],
  });
  expect(await seen(client.stream(request))).toEqual({ texts: ['a', 'b', 'c', 'd'], state: 'COMPLETED' });
});

test('watching ends if the task pauses just before the subscription begins', async () => {
  const client = await clientGiven({
    GetTask: [taskOf('WORKING')],
    SubscribeToTask: [[{ task: taskOf('INPUT_REQUIRED', 'a') }]],
  });
  expect(await seen(client.watch('t'))).toEqual({ texts: ['a'], state: 'INPUT_REQUIRED' });
});

test.each([{}, { tasks: null }])('a page of %j is empty', async (page) => {
  expect((await (await clientGiven({ ListTasks: [page] })).list()).tasks).toEqual([]);
});
