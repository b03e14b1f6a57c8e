import { describe, expect, test } from 'vitest';
import { openStore } from '../../src/store/index.js';
import {
  world as anyWorld,
  bindings,
  DONE,
  databases,
  numbers,
  START,
  script,
  seenIn,
  until,
} from '../host/harness/index.js';
import { pushing, query, SECRET, settled, to, webhook } from './harness.js';

const PAUSE = ['status', 'INPUT_REQUIRED'];
const create = (a, config) => a.call('CreateTaskPushNotificationConfig', config);

describe.each(databases)('on $name', (database) => {
  const world = () => anyWorld(bindings[0], database);

  test('a failing webhook is retried with growing waits, and nothing overtakes', async () => {
    const w = await world();
    const { a } = await w.host(pushing({ firstRetryMs: 20 }));
    const answers = [500, 404, 401, 503, [429, { 'retry-after': '1' }]];
    const hook = await webhook(() => answers.shift() ?? 200);
    await a.send([...START, ['chunks', 0, 5], DONE], {}, to(hook.url));
    expect(seenIn(await hook.gets('COMPLETED')).texts).toEqual(numbers(0, 5));
    expect(new Set(hook.requests.slice(0, 6).map(({ body }) => body)).size).toBe(1);
    // Lower bounds only, which a slow machine cannot break.
    for (const [index, least] of [10, 20, 40, 80, 1000].entries()) {
      expect(hook.requests[index + 1].at - hook.requests[index].at).toBeGreaterThanOrEqual(least);
    }
    expect(w.errors.map(String)).toEqual([expect.stringMatching(/answered 401\. It is being retried/)]);
  });

  test('two hosts deliver each notification once, whichever ran the task or took the configuration', async () => {
    const w = await world();
    const hosts = [await w.host(pushing()), await w.host(pushing())];
    const [hook, gate] = [await webhook(), w.signal()];
    const { id: taskId } = await hosts[0].a.begin([['task'], ['gate', gate.file], ['chunks', 0, 300], DONE]);
    for (const { a } of hosts) await create(a, { taskId, url: hook.url });
    gate.open();
    expect(seenIn(await hook.gets('COMPLETED')).texts).toEqual(numbers(0, 300));
    await settled(w.db);
    expect([hook.requests.length, w.errors]).toEqual([301, []]);
  });

  test('a webhook sent with every message, and with retries, is one configuration', async () => {
    const w = await world();
    const { a } = await w.host(pushing());
    const hook = await webhook();
    const first = script([['chunks', 0, 2], PAUSE], {}, to(hook.url));
    const [{ result }] = [await a.call('SendMessage', first), await a.call('SendMessage', first)];
    await a.send([['chunks', 2, 4], DONE], { taskId: result.task.id }, to(hook.url));
    await settled(w.db);
    expect(seenIn(hook.accepted)).toEqual({ texts: numbers(0, 4), state: 'COMPLETED' });
  });

  test('a late answer that is a message is delivered, and so is a cancel', async () => {
    const w = await world();
    const { a } = await w.host(pushing());
    const [hook, gate] = [await webhook(), w.signal()];
    const sent = a.send(
      [
        ['gate', gate.file],
        ['reply', 'Hello'],
      ],
      {},
      to(hook.url),
    );
    await until(async () => expect(await query(w.db, 'SELECT seq FROM push_configs')).toHaveLength(1));
    gate.open();
    await sent;
    await settled(w.db);
    expect(hook.accepted).toMatchObject([{ message: { parts: [{ text: 'Hello' }] } }]);
    await a.cancel((await a.send([PAUSE], {}, to(hook.url))).id);
    await hook.gets('CANCELED');
  });

  test('nothing is sent after a delete, though more was owed', async () => {
    const w = await world();
    const { a } = await w.host(pushing());
    const hook = await webhook(async () => {
      await a.call('DeleteTaskPushNotificationConfig', { taskId: (await task).id, id: 'c' });
      return 200;
    });
    const task = a.send([['chunks', 0, 5], DONE], {}, to(hook.url, { id: 'c' }));
    await until(() => expect(hook.accepted).toHaveLength(1));
    const other = await webhook();
    await a.send([['chunks', 0, 5], DONE], {}, to(other.url));
    await other.gets('COMPLETED');
    expect(hook.requests).toHaveLength(1);
  });

  test.each([
    [500, 4],
    [410, 1],
  ])('after %i deliveries stop, and a new URL gets all that was missed', async (status, attempts) => {
    const w = await world();
    const { a } = await w.host(pushing({ attempts: 4 }));
    const [dead, live] = [await webhook(() => status), await webhook()];
    const { id: taskId } = await a.send([...START, ['chunks', 0, 3], DONE], {}, to(`${dead.url}/hush`, { id: 'c' }));
    await settled(w.db);
    expect(dead.requests).toHaveLength(attempts);
    expect(String(w.errors.at(-1))).toMatch(/Deliveries have stopped/);
    expect(String(w.errors)).not.toContain('hush');
    await create(a, { taskId, id: 'c', url: live.url });
    expect(seenIn(await live.gets('COMPLETED')).texts).toEqual(numbers(0, 3));
  });

  test('a notification too large for the webhook is reported, and does not hold back the rest', async () => {
    const w = await world();
    const { a } = await w.host(pushing());
    const hook = await webhook(({ body }) => (body.length > 5000 ? 413 : 200));
    await a.send([...START, ['chunk', 'x'.repeat(5000)], ['chunk', 'small'], DONE], {}, to(hook.url));
    expect(seenIn(await hook.gets('COMPLETED')).texts).toEqual(['small']);
    expect(String(w.errors)).toMatch(/413.*left out/);
  });

  test('a webhook that hangs delays no other, and what it was owed outlasts a shutdown', async () => {
    const w = await world();
    const { a, host } = await w.host(pushing({ timeoutMs: 600_000 }));
    let hangs = true;
    const [slow, quick] = [await webhook(() => (hangs ? new Promise(() => {}) : 200)), await webhook()];
    await Promise.all(numbers(0, 40).map(() => a.send([DONE], {}, to(slow.url))));
    await a.send([DONE], {}, to(quick.url));
    await quick.gets('COMPLETED');
    await host.close();
    hangs = false;
    await w.host(pushing());
    await settled(w.db);
    expect(seenIn(slow.accepted).state).toBe('COMPLETED');
    expect([new Set(slow.accepted.map(({ task }) => task?.id).filter(Boolean)).size, w.errors]).toEqual([40, []]);
  });

  test('a secret is replaced without loss, and a missing one is reported', async () => {
    const w = await world();
    const hook = await webhook();
    const before = await w.host(pushing());
    const { id: taskId } = await before.a.send([PAUSE], {}, to(hook.url));
    await hook.gets('INPUT_REQUIRED');
    await before.host.close();
    const next = 'n'.repeat(32);
    const lacking = await w.host(pushing({ secrets: [next] }));
    await lacking.a.send([DONE], { taskId });
    await until(() => expect(String(w.errors)).toMatch(/Add the secret/));
    await lacking.host.close();
    await w.host(pushing({ secrets: [next, SECRET] }));
    await hook.gets('COMPLETED');
  });

  test('a task takes its configurations with it, and has no more than its limit', async () => {
    const w = await world();
    const { a } = await w.host(pushing());
    const { url } = await webhook();
    const { id: taskId } = await a.send([PAUSE]);
    for (const id of [...numbers(0, 20), '0']) await create(a, { taskId, id, url });
    await expect(create(a, { taskId, url })).rejects.toThrow(/limit of 20/);
    await expect(a.send([DONE], { taskId }, to(url))).rejects.toThrow(/limit of 20/);
    const store = await openStore(w.db);
    await store.remove([taskId]).finally(() => store.close());
    expect(await query(w.db, 'SELECT id FROM push_configs')).toEqual([]);
  });
});

test('a client of 0.3 gets whole tasks in its own form', async () => {
  const w = await anyWorld();
  const { host } = await w.host(pushing());
  const hook = await webhook();
  const rpc = async (method, params) => {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
    return (await fetch(host.url, { method: 'POST', body, headers: { 'content-type': 'application/json' } })).json();
  };
  const parts = [{ kind: 'data', data: { steps: [...START, ['chunks', 0, 2], DONE] } }];
  const authentication = { schemes: ['Bearer'], credentials: 'hush' };
  const { result } = await rpc('message/send', {
    message: { kind: 'message', messageId: 'm', role: 'user', parts },
    configuration: { blocking: true, pushNotificationConfig: { url: hook.url, authentication } },
  });
  await settled(w.db);
  expect(hook.accepted.map(({ status }) => status.state)).toEqual(['submitted', 'working', 'completed']);
  expect([hook.accepted[2], hook.requests[2].headers.authorization]).toEqual([result, 'Bearer hush']);
  const read = await rpc('tasks/pushNotificationConfig/get', { id: result.id });
  expect(read.result.pushNotificationConfig).toEqual({
    id: result.id,
    url: hook.url,
    authentication: { schemes: ['Bearer'] },
  });
});
