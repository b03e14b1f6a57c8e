import { expect, test } from 'vitest';
import { DONE, START, world } from './harness/index.js';

async function call(method, steps, configuration = undefined) {
  const { host } = await (await world()).host();
  const message = { kind: 'message', messageId: 'm', role: 'user', parts: [{ kind: 'data', data: { steps } }] };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { message, configuration } });
  return fetch(host.url, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
}

test.each([
  [undefined, 'completed'],
  [{ acceptedOutputModes: ['text/plain'] }, 'completed'],
  [{ blocking: null }, 'completed'],
  [{ blocking: true }, 'completed'],
  [{ blocking: false }, 'submitted'],
])('a message with the configuration %j is answered as %s', async (configuration, state) => {
  const { result } = await (await call('message/send', [...START, DONE], configuration)).json();
  expect(result.status.state).toBe(state);
});

test.each(['COMPLETED', 'FAILED', 'INPUT_REQUIRED'])('the update to %s, and no other, is final', async (state) => {
  const stream = await (await call('message/stream', [...START, ['status', state]])).text();
  expect(stream.match(/(?<="final":)\w+/g)).toEqual(['false', 'true']);
});
