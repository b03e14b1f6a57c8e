import { expect, test } from 'vitest';
import { collect, DONE, everywhere, START, script, seenIn } from '../host/harness/index.js';
import { pushing, to, webhook } from './harness.js';

const PAUSE = ['status', 'INPUT_REQUIRED'];

everywhere((world) => {
  test('configurations are created, read, listed and deleted, and no secret is read back', async () => {
    const { a } = await (await world()).host(pushing());
    const hook = await webhook();
    const call = async (name, params) => (await a.call(name.replace('%', 'PushNotificationConfig'), params)).result;
    const { id: taskId } = await a.send([PAUSE]);
    const secrets = { token: 'hush-1', authentication: { scheme: 'Bearer', credentials: 'hush-2' } };
    const shown = (id) => ({ id, taskId, url: `${hook.url}/${id}`, authentication: { scheme: 'Bearer' } });
    for (const id of ['b', 'a', 'c'])
      expect(await call('CreateTask%', { ...shown(id), ...secrets })).toEqual(shown(id));
    expect(await call('GetTask%', { taskId, id: 'a' })).toEqual(shown('a'));
    const page = await call('ListTask%s', { taskId, pageSize: 2 });
    const rest = await call('ListTask%s', { taskId, pageToken: page.nextPageToken });
    expect([page.configs, rest.configs, rest.nextPageToken || '']).toEqual([
      [shown('a'), shown('b')],
      [shown('c')],
      '',
    ]);

    for (const id of ['a', 'a', 'c']) await call('DeleteTask%', { taskId, id });
    await expect(call('GetTask%', { taskId, id: 'a' })).rejects.toMatchObject({ reason: 'TASK_NOT_FOUND' });
    for (const name of ['CreateTask%', 'GetTask%', 'ListTask%s', 'DeleteTask%']) {
      await expect(call(name, { ...shown('b'), taskId: 'none' })).rejects.toMatchObject({ reason: 'TASK_NOT_FOUND' });
    }
    await a.send([['chunk', 'x'], DONE], { taskId });
    expect(seenIn(await hook.gets('COMPLETED'))).toEqual({ texts: ['x'], state: 'COMPLETED' });
    for (const request of hook.requests) {
      expect(request).toMatchObject({
        path: '/hook/b',
        headers: {
          authorization: 'Bearer hush-2',
          'x-a2a-notification-token': 'hush-1',
          'content-type': 'application/a2a+json',
        },
      });
    }
  });

  test("a message's own configuration gets what its stream gets", async () => {
    const { a } = await (await world()).host(pushing());
    const hook = await webhook();
    const { events } = await a.stream(
      'SendStreamingMessage',
      script([...START, ['chunks', 0, 9], DONE], {}, to(hook.url)),
    );
    expect(await collect(events)).toEqual(await hook.gets('COMPLETED'));
  });
});
