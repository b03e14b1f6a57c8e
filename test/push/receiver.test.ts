import * as fc from 'fast-check';
import { decodeProtectedHeader } from 'jose';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createPushReceiver } from '../../src/host/push/index.js';
import { PushKeys } from '../../src/host/push/keys.js';
import { digestOf } from '../../src/host/push/signature.js';
import { DONE, START, world } from '../host/harness/index.js';
import { listen, pushing, SECRET, settled, to } from './harness.js';

const url = 'https://hook.example/a2a';
const body = '{"statusUpdate":{"taskId":"t","status":{"state":"TASK_STATE_WORKING"}}}';
const HOUR = 3_600_000;

function setUp(options = {}) {
  const keys = new PushKeys([SECRET], 24);
  const [heard, errors] = [[], []];
  const { receive } = createPushReceiver({
    host: JSON.parse(keys.jwks),
    url,
    onNotification: (_, { seq }) => heard.push(seq),
    onError: (error) => errors.push(error.message),
    ...options,
  });
  const claims = { aud: url, tenant: '', caller: '', taskId: 't', configId: 'c', seq: 1, bodySha256: digestOf(body) };
  const signed = async (more = {}, by = keys) => ({ 'citewire-signature': by.sign({ ...claims, ...more }) });
  return { keys, receive, signed, heard, errors };
}

function travel(ms) {
  vi.setSystemTime(Date.now() + ms);
  onTestFinished(() => void vi.useRealTimers());
}

test("a receiver fetches the host's keys, and a handler that throws gets its notification again", async () => {
  const w = await world();
  const { a, host } = await w.host(pushing());
  const heard = [];
  const url = await listen((request, response) => receiver.listener(request, response));
  const onNotification = ({ payload }) => {
    if (heard.push(payload.$case) === 2) throw new Error('Not now.');
  };
  const receiver = createPushReceiver({ host: host.url, url, onNotification });
  await a.send([...START, ['chunk', 'x'], DONE], {}, to(url));
  await settled(w.db);
  expect(heard).toEqual(['task', 'statusUpdate', 'statusUpdate', 'artifactUpdate', 'statusUpdate']);
});

test('a replay is refused, and a retry is acknowledged but not handled twice', async () => {
  const { receive, signed, heard } = setUp();
  const first = await signed();
  const statuses = [];
  for (const headers of [
    first,
    first,
    await signed(),
    new Headers(await signed({ seq: 5 })),
    await signed({ seq: 3 }),
  ]) {
    statuses.push(await receive(headers, body));
  }
  expect([statuses, heard]).toEqual([
    [204, 409, 204, 204, 204],
    [1, 5],
  ]);
});

test('a receiver that has restarted refuses what was sent to the one before', async () => {
  const handled = new Map();
  const before = setUp({ handled });
  const headers = await before.signed();
  await before.receive(headers, body);
  travel(2000);
  const [forgetful, durable] = [setUp(), setUp({ handled })];
  expect([await forgetful.receive(headers, body), await durable.receive(headers, body)]).toEqual([409, 204]);
  expect([forgetful.heard, durable.heard]).toEqual([[], []]);
});

test('what is unsigned, altered, old, or meant for another is refused with its cause', async () => {
  const { receive, signed, heard, errors } = setUp();
  for (const [headers, text, status, cause] of [
    [{}, body, 401, /no citewire-signature/],
    [await signed(), `${body} `, 401, /body/],
    [await signed({}, new PushKeys(['x'.repeat(32)], 24)), body, 401, /no applicable key/],
    [await signed({ aud: 'https://hook.example/other' }), body, 401, /aud/],
    [await signed({ caller: 'bob' }), body, 403, /caller "bob"/],
    [await signed({ tenant: 'south' }), body, 403, /tenant "south"/],
  ]) {
    expect([await receive(headers, text), errors.at(-1)]).toEqual([status, expect.stringMatching(cause)]);
  }
  const { 'citewire-signature': token } = await signed();
  await fc.assert(
    // The last character has bits that are only padding.
    fc.property(fc.nat(token.length - 2), async (at) => {
      const altered = token.slice(0, at) + (token[at] === 'A' ? 'w' : 'A') + token.slice(at + 1);
      expect(await receive({ 'citewire-signature': altered }, body)).toBe(401);
    }),
  );
  travel(HOUR);
  expect([await receive({ 'citewire-signature': token }, body), heard]).toEqual([401, []]);
});

test('keys rotate: the next is published before it signs, and an old one is withdrawn', async () => {
  const { keys, receive, signed } = setUp();
  const kid = async () => decodeProtectedHeader((await signed())['citewire-signature']).kid;
  const first = await kid();
  travel(24 * HOUR);
  expect(await kid()).not.toBe(first);
  expect([await receive(await signed(), body), keys.jwks.includes(first)]).toEqual([204, true]);
  travel(24 * HOUR);
  expect(keys.jwks).not.toContain(first);
  expect(keys.jwks).not.toContain('"d"');
});
