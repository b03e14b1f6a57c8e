import { expect, test } from 'vitest';
import { DONE, START, scripted, until, world } from './harness/index.js';

const messageOf = (content, more = {}, fields = {}) => ({
  message: { messageId: crypto.randomUUID(), role: 'ROLE_USER', content, ...fields },
  ...more,
});
const steps = (...list) => messageOf([{ data: { data: { steps: list } } }]);

async function hosting(options = {}) {
  const w = await world();
  const { host, a } = await w.host(options);
  const call = (path, body, headers = {}, signal = undefined) =>
    fetch(`${host.agentUrl('scripted')}v1/${path}`, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
      signal,
    });
  return { w, host, a, call };
}

test('a client that names no version finds the binding in the card, and gets the forms of 0.3', async () => {
  const uri = 'urn:test';
  const card = { ...scripted.card, capabilities: { extensions: [{ uri }] } };
  const { host, call } = await hosting({ agents: [{ ...scripted, card }] });
  const { additionalInterfaces } = await (await fetch(`${host.url}/.well-known/agent-card.json`)).json();
  expect(additionalInterfaces).toContainEqual({ url: `${host.url}/agents/scripted`, transport: 'HTTP+JSON' });

  const sent = await call('message:send', steps(...START, ['status', 'INPUT_REQUIRED']), { 'x-a2a-extensions': uri });
  const { task } = await sent.json();
  expect([sent.headers.get('x-a2a-extensions'), task.history[0].content.length]).toEqual([uri, 1]);
  expect((await (await call(`tasks/${task.id}?historyLength=0`)).json()).history).toBeUndefined();
  expect((await (await call(`tasks/${task.id}:cancel`, 'null')).json()).status.state).toBe('TASK_STATE_CANCELLED');
});

test.each([
  ['message:send', '{', 400, /not JSON/],
  ['message:send', messageOf([]), 400, /parts/],
  ['message:stream', messageOf([]), 400, /parts/],
  ['message:send', messageOf([{ text: 'a', data: { data: {} } }]), 400, /content\[0\]: must have exactly one/],
  ['MESSAGE:send', messageOf([{ file: { fileWithBytes: { length: 3e6 } } }]), 400, /fileWithBytes/],
  ['message:send', messageOf([{ text: 'x'.repeat(20_000) }]), 413, /larger than the limit/],
  ['message:send', messageOf([{ text: 'a' }], { metadata: { a: [[[[[[[[[[1]]]]]]]]]] } }), 400, /nests deeper/],
  ...Object.entries({ contextId: {}, taskId: 5, role: 'user', metadata: 'a', extensions: 'a' }).map(([name, value]) => [
    'message:send',
    messageOf([{ text: 'a' }], {}, { [name]: value }),
    400,
    new RegExp(`^message.${name}:`),
  ]),
  ['message:send', messageOf([{ text: 'a' }], { configuration: { blocking: 'false' } }), 400, /configuration.blocking/],
  ['tasks/none', undefined, 404, /not found/],
  ['tasks/%E0', undefined, 400, /percent-encoded/],
  ['nothing', undefined, 404, /Nothing answers/],
])('bad input to %s is refused with its cause (%#)', async (path, body, status, message) => {
  const { w, a, call } = await hosting({ limits: { requestBytes: 10_000, nesting: 10 } });
  const response = await call(path, body);
  expect([response.status, await response.json()]).toEqual([
    status,
    expect.objectContaining({ code: expect.any(Number), message: expect.stringMatching(message) }),
  ]);
  expect([(await a.list()).totalSize, w.errors]).toEqual([0, []]);
});

test('a stream has heartbeats, overload is refused with Retry-After, and a caller that leaves is let go', async () => {
  const { w, host, call } = await hosting({ limits: { concurrentTasks: 1, heartbeatMs: 20 } });
  const controller = new AbortController();
  const stream = await call('message:stream', steps(...START, ['gate', w.signal().file], DONE), {}, controller.signal);
  const reader = stream.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  while (!/WORKING.*: heartbeat/s.test(text)) text += (await reader.read()).value;
  for (const path of ['message:send', 'message:stream']) {
    const refused = await call(path, steps(...START, DONE));
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '1']);
  }
  controller.abort();
  await until(() => expect(host.load).toEqual({ tasks: 1, followers: 0 }));
});

test('a stream that the host ends says why', async () => {
  const { w, host, call } = await hosting({ agents: [{ ...scripted, rerunnable: true }] });
  const stream = await call('message:stream', steps(...START, ['gate', w.signal().file]));
  const [text] = await Promise.all([stream.text(), host.close()]);
  expect(text).toMatch(/event: error\ndata: \{"code":-32603,"message":"The host is shutting down."\}\n\n$/);
});
