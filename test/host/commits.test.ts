import { setImmediate as nextTurn } from 'node:timers/promises';
import { Task } from '@a2a-js/sdk';
import { ContentTypeNotSupportedError } from '@a2a-js/sdk/errors';
import { describe, expect, test, vi } from 'vitest';
import { refuse } from '../../src/host/index.js';
import { databases, everywhere, script, stateOf, until, world } from './harness/index.js';

const publish = (bus, { taskId: id, contextId }, state) =>
  bus.publish({ kind: 'task', data: Task.fromJSON({ id, contextId, status: { state: `TASK_STATE_${state}` } }) });

async function hosting(w, execute) {
  const seen = { commits: [], store: undefined, engine: undefined };
  const feature = ({ store, engine }) => {
    Object.assign(seen, { store, engine });
    store.onCommit((written) => seen.commits.push(...written));
    return {};
  };
  const agents = [{ card: { name: 'a' }, executor: { execute, async cancelTask() {} } }];
  return { ...(await w.host({ agents, features: [feature] })), ...seen };
}

describe.each(databases)('on $name', (database) => {
  test('a blocking call whose task ends within moments takes one commit, and any other is on disk at once', async () => {
    let isRead = () => true;
    const { a, commits } = await hosting(await world(undefined, database), async (request, bus) => {
      publish(bus, request, 'WORKING');
      for (let n = 0; n < 5 || !isRead(); n++) await nextTurn();
      publish(bus, request, 'COMPLETED');
    });
    // The moment never passes, however busy the machine.
    const timers = vi.spyOn(globalThis, 'setTimeout');
    const real = timers.getMockImplementation() ?? (await import('node:timers')).setTimeout;
    timers.mockImplementation((run, ms, ...rest) => real(run, ms === 10 ? 60_000 : ms, ...rest));
    try {
      expect([stateOf(await a.send([])), commits.length]).toEqual(['COMPLETED', 1]);
      isRead = () => commits.length > 1;
      expect(stateOf(await a.begin([]))).toBe('WORKING');
    } finally {
      timers.mockRestore();
    }
  });

  test('a task whose id its executor gives away can be read and cancelled from the first instant', async () => {
    let asked;
    const { a } = await hosting(await world(undefined, database), async (request, bus) => {
      publish(bus, request, 'WORKING');
      asked = a.get(request.taskId).then(async (got) => [got, await a.cancel(request.taskId)]);
      await asked;
    });
    expect(stateOf(await a.send([]))).toBe('CANCELED');
    expect((await asked).map(stateOf)).toEqual(['WORKING', 'CANCELED']);
  });
});

everywhere((open) => {
  test('a refused message gives its error, leaves nothing behind, and can be sent again', async () => {
    let isRefused = true;
    const { a, store, engine } = await hosting(await open(), async (request, bus) => {
      if (isRefused && (await refuse(request, new ContentTypeNotSupportedError('No images.')))) return;
      publish(bus, request, 'WORKING');
      const isTooLate = !(await refuse(request, new ContentTypeNotSupportedError('Too late.')));
      publish(bus, request, isTooLate ? 'COMPLETED' : 'FAILED');
    });
    const request = script([]);
    const error = { reason: 'CONTENT_TYPE_NOT_SUPPORTED', message: 'No images.' };
    await expect(a.call('SendMessage', request)).rejects.toMatchObject(error);
    await expect(a.stream('SendStreamingMessage', request)).rejects.toMatchObject(error);
    for (const table of ['tasks', 'events', 'messages']) {
      expect(await store.database.query(`SELECT * FROM ${table}`)).toEqual([]);
    }
    isRefused = false;
    expect(stateOf((await a.call('SendMessage', request)).result.task)).toBe('COMPLETED');
    await until(() => expect(engine.load).toEqual({ tasks: 0, followers: 0 }));
  });
});
