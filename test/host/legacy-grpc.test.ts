import { once } from 'node:events';
import { LegacyA2AService } from '@a2a-js/sdk/compat/v0_3/server/grpc';
import { credentials, Metadata, makeGenericClientConstructor, status } from '@grpc/grpc-js';
import { expect, onTestFinished, test } from 'vitest';
import { collect, DONE, START, until, world } from './harness/index.js';

const requestOf = (steps, more = {}) => ({
  request: {
    ...{ messageId: crypto.randomUUID(), contextId: '', taskId: '', role: 1, extensions: [], ...more },
    content: [{ part: { $case: 'data', value: { data: { steps } } } }],
  },
});

async function hosting(limits = {}) {
  const w = await world();
  const { host, a } = await w.host({ limits });
  const Client = makeGenericClientConstructor(LegacyA2AService, 'A2AService');
  const client = new Client(new URL(host.url).host, credentials.createInsecure(), { 'grpc.enable_http_proxy': 0 });
  onTestFinished(() => client.close());
  const unary = (method, request) =>
    new Promise((resolve, reject) =>
      client[method](request, (error, value) => (error ? reject(error) : resolve(value))),
    );
  const senders = [
    (request) => unary('sendMessage', request),
    (request) => collect(client.sendStreamingMessage(request)),
  ];
  return { w, host, a, client, unary, senders };
}

test("the host's refusals have the status that they have in 1.0", async () => {
  const { w, a, senders } = await hosting({ concurrentTasks: 1 });
  await a.begin([...START, ['gate', w.signal().file]]);
  for (const send of senders) {
    await expect(send(requestOf([DONE], { role: 2 }))).rejects.toMatchObject({ code: status.INVALID_ARGUMENT });
    await expect(send(requestOf([DONE], { taskId: 'none' }))).rejects.toMatchObject({ code: status.NOT_FOUND });
    const { code, metadata } = await send(requestOf([DONE])).catch((error) => error);
    expect([code, metadata.get('retry-after')]).toEqual([status.RESOURCE_EXHAUSTED, ['1']]);
  }
});

test.each(['sendMessage', 'sendStreamingMessage'])('%s echoes the active extensions', async (method) => {
  const { client } = await hosting();
  const asked = new Metadata();
  asked.set('x-a2a-extensions', 'urn:test:one, urn:test:unknown');
  const call = client[method](requestOf([DONE]), asked, ...(method === 'sendMessage' ? [() => {}] : []));
  const [metadata] = await once(call, 'metadata');
  expect(metadata.get('x-a2a-extensions')).toEqual(['urn:test:one']);
  if (method !== 'sendMessage') await collect(call);
});

test('a task that is asked for with no limit has its history', async () => {
  const { a, unary } = await hosting();
  const { id } = await a.send([['status', 'INPUT_REQUIRED', 'Which?']]);
  const lengthAt = async (historyLength) =>
    (await unary('getTask', { name: `tasks/${id}`, historyLength })).history.length;
  expect([await lengthAt(0), await lengthAt(1)]).toEqual([2, 1]);
});

test('a reader that does not read is cut off, and little is held for it', async () => {
  const { w, host, client } = await hosting({ stalledReaderMs: 200 });
  const gate = w.signal();
  const call = client.sendStreamingMessage(
    requestOf([...START, ['gate', gate.file], ['chunks', 0, 400, 60_000], DONE]),
  );
  const events = call[Symbol.asyncIterator]();
  await events.next();
  gate.open();
  await until(() => expect(host.load).toEqual({ tasks: 0, followers: 0 }));
  await expect(collect(events)).rejects.toMatchObject({ code: status.UNAVAILABLE });
});
