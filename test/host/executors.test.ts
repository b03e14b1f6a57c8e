import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Task, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { UnsupportedOperationError } from '@a2a-js/sdk/errors';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { abortSignal, refuse } from '../../src/host/index.js';
import { openStore } from '../../src/store/index.js';
import { collect, DONE, databases, START, script, scripted, stateOf, until, world } from './harness/index.js';

const publish = (bus, { taskId, contextId }, state) =>
  bus.publish({
    kind: 'statusUpdate',
    data: TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status: { state: `TASK_STATE_${state}` } }),
  });
const agentOf = (executor, more = {}) => ({ agents: [{ card: { name: 'a' }, executor, ...more }] });
const aborted = (request) => once(abortSignal(request), 'abort');

async function storeOf(w) {
  const store = await openStore(w.db);
  onTestFinished(() => store.close());
  return store;
}

describe('as in the SDK, a task has one bus', () => {
  test('so the bus of an earlier turn still serves in a later one', async () => {
    let carryOn;
    async function execute(request, bus) {
      if (carryOn) return carryOn();
      carryOn = () => publish(bus, request, 'COMPLETED');
      publish(bus, request, 'INPUT_REQUIRED');
    }
    const { a } = await (await world()).host(agentOf({ execute }));
    const { id } = await a.send([]);
    expect(stateOf(await a.send([], { taskId: id }))).toBe('COMPLETED');
  });

  test.each(['COMPLETED', 'WORKING', 'INPUT_REQUIRED'])(
    'which finishes after %s, unless it is a pause',
    async (state) => {
      const finished = vi.fn();
      const execute = async (request, bus) => publish(bus.on('finished', finished), request, state);
      await (await (await world()).host(agentOf({ execute }))).a.send([]);
      expect(finished).toHaveBeenCalledTimes(state === 'INPUT_REQUIRED' ? 0 : 1);
    },
  );

  test('so execute hears what cancelTask publishes', async () => {
    let heard;
    async function execute(request, bus) {
      publish(bus, request, 'WORKING');
      [heard] = await once(bus, 'event');
    }
    const cancelTask = async (taskId, bus) => publish(bus, { taskId }, 'CANCELED');
    const { a } = await (await world()).host(agentOf({ execute, cancelTask }));
    await a.cancel((await a.begin([])).id);
    expect(heard?.kind).toBe('statusUpdate');
  });
});

test('a Task that is published again keeps what it adds to an artifact', async () => {
  async function execute({ taskId: id }, bus) {
    const turns = { WORKING: { name: 'Answer' }, COMPLETED: { name: 'Answer', metadata: { score: 1 } } };
    for (const [state, head] of Object.entries(turns)) {
      const artifacts = [{ artifactId: 'out', parts: [{ text: 'Yes.' }], ...head }];
      bus.publish({ kind: 'task', data: Task.fromJSON({ id, artifacts, status: { state: `TASK_STATE_${state}` } }) });
    }
  }
  const { a } = await (await world()).host(agentOf({ execute }));
  expect((await a.send([])).artifacts).toMatchObject([{ metadata: { score: 1 }, parts: [{ text: 'Yes.' }] }]);
});

describe.each(databases)('on $name', (database) => {
  describe('cancelTask is not called for a task that goes on', () => {
    async function watched(more = {}) {
      const w = await world(undefined, database);
      const cancelTask = vi.fn();
      const options = agentOf({ ...scripted.executor, cancelTask }, more);
      return { w, cancelTask, hosts: [await w.host(options), await w.host(options)] };
    }

    test('when an answer loses to one on another host', async () => {
      const { cancelTask, hosts } = await watched();
      for (let round = 0; round < 10; round++) {
        const { id } = await hosts[0].a.send([['status', 'INPUT_REQUIRED']]);
        await Promise.allSettled(hosts.map(({ a }) => a.send([DONE], { taskId: id })));
      }
      expect(cancelTask).not.toHaveBeenCalled();
    });

    test.each(['answered elsewhere', 'left at shutdown'])('when it waits for authorisation and is %s', async (how) => {
      const { w, cancelTask, hosts } = await watched();
      const { id } = await hosts[0].a.send([
        ['status', 'AUTH_REQUIRED'],
        ['gate', w.signal().file],
      ]);
      await (how === 'left at shutdown' ? hosts[0].host.close() : hosts[1].a.send([DONE], { taskId: id }));
      await until(() => expect(hosts[0].host.load.tasks).toBe(0));
      expect(cancelTask).not.toHaveBeenCalled();
    });

    test.each(['a failed write', 'a shutdown'])('when it is rerun after %s', async (fault) => {
      const { w, cancelTask, hosts } = await watched({ rerunnable: true });
      const store = await storeOf(w);
      const failWrites = (failing) => store.database.transaction((sql) => database.failWrites(sql, failing));
      const [first, second] = [w.signal(), w.signal()];
      const { id } = await hosts[0].a.begin([
        ...START,
        ['gate', first.file],
        ['chunk', 'a'],
        ['gate', second.file],
        DONE,
      ]);
      await (fault === 'a shutdown' ? hosts[0].host.close() : failWrites(true));
      first.open();
      if (fault !== 'a shutdown') await until(() => expect(w.errors).not.toEqual([])).then(() => failWrites(false));
      second.open();
      await hosts[1].a.reaches(id, 'COMPLETED');
      expect(cancelTask).not.toHaveBeenCalled();
    });
  });

  test.each(['WORKING', 'AUTH_REQUIRED'])('a cancel on another host reaches an executor in %s', async (state) => {
    const w = await world(undefined, database);
    const cancelTask = vi.fn();
    async function execute(request, bus) {
      publish(bus, request, state);
      await aborted(request);
    }
    const [here, there] = [
      await w.host(agentOf({ execute, cancelTask }, { rerunnable: true })),
      await w.host(agentOf({ execute })),
    ];
    await there.a.cancel((await here.a.begin([])).id);
    await until(() => expect(cancelTask).toHaveBeenCalledOnce());
  });

  describe('nobody waits on a log that has been deleted', () => {
    test('a retry on another host of a message that is then refused', async () => {
      const w = await world(undefined, database);
      let isOpen = false;
      async function execute(request) {
        while (!isOpen) await sleep(5);
        await refuse(request, new UnsupportedOperationError('No.'));
      }
      const hosts = [await w.host(agentOf({ execute })), await w.host(agentOf({ execute }))];
      const store = await storeOf(w);
      const request = script([]);
      const reasonAt = ({ a }) => a.call('SendMessage', request).catch(({ reason }) => reason);
      const first = reasonAt(hosts[0]);
      await until(async () => expect(await store.inProgress()).toHaveLength(1));
      const retry = reasonAt(hosts[1]);
      await until(() => expect(hosts[1].host.load.followers).toBe(1));
      isOpen = true;
      expect([await first, await retry]).toEqual(['UNSUPPORTED_OPERATION', 'UNAVAILABLE']);
      expect(await reasonAt(hosts[1])).toBe('UNSUPPORTED_OPERATION');
    });

    test.each(['WORKING', 'INPUT_REQUIRED'])('a subscriber to a task in %s that is erased', async (state) => {
      const w = await world(undefined, database);
      const { a } = await w.host();
      const { id } = await a.begin([
        ['status', state],
        ['gate', w.signal().file],
      ]);
      const { events } = await a.subscribe(id);
      await (await storeOf(w)).remove([id]);
      await expect(collect(events)).rejects.toMatchObject({ reason: 'TASK_NOT_FOUND' });
    });
  });
});
