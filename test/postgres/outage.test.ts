import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openStore } from '../../src/store/index.js';
import { Store } from '../../src/store/store.js';
import { bindings, collect, DONE, START, script, seenIn, until, world } from '../host/harness/index.js';
import { newPostgres } from '../host/harness/postgres.js';
import { POSTGRES_BIN, startPostgres } from './server.js';

describe.skipIf(!POSTGRES_BIN)('an outage of PostgreSQL', () => {
  let server;
  beforeAll(async () => {
    server = await startPostgres();
    return () => server.remove();
  });

  /** A task that waits on one replica, and a second replica to read it from. */
  async function waitingTask() {
    const w = await world(bindings[0], { create: async () => newPostgres(server.url, 15_000) });
    const [first, second] = await Promise.all([w.serve(), w.host()]);
    const gate = w.signal();
    const steps = [...START, ['gate', gate.file], ['chunk', 'x'], DONE];
    const { id } = await first.a.begin(steps, { messageId: 'once' });
    await first.a.reaches(id, 'WORKING');
    const status = async (path) => (await fetch(first.url + path)).status;
    const restore = async () => {
      await server.start();
      await until(async () => expect(await status('/readyz')).toBe(200));
    };
    return { first, second, gate, id, retry: script(steps, { messageId: 'once' }), status, restore };
  }

  /** Stops the server just before the next read of a log in this process. Resolves once that read has failed. */
  function crashUnderReader() {
    const failed = Promise.withResolvers();
    const read = vi.spyOn(Store.prototype, 'eventsAfter').mockImplementationOnce(async function (...args) {
      read.mockRestore();
      await server.crash();
      return this.eventsAfter(...args).finally(failed.resolve);
    });
    onTestFinished(() => read.mockRestore());
    return failed.promise;
  }

  test('gives retryable errors, and service resumes with running tasks unharmed', async () => {
    const { first, second, gate, id, status, restore } = await waitingTask();
    const { events } = await second.a.subscribe(id);
    await server.crash();
    for (const call of [
      () => first.a.send([DONE]),
      () => first.a.get(id),
      () => first.a.list(),
      () => first.a.cancel(id),
    ]) {
      await expect(call()).rejects.toMatchObject({ reason: 'UNAVAILABLE', retryAfter: '1' });
    }
    expect([await status('/healthz'), await status('/readyz')]).toEqual([200, 503]);
    await restore();
    gate.open();
    expect(seenIn(await collect(events))).toEqual({ texts: ['x'], state: 'COMPLETED' });
  });

  const readers = {
    'a subscriber': async ({ second, id }) => collect((await second.a.subscribe(id)).events),
    'a streaming call': async ({ second, retry }) =>
      collect((await second.a.stream('SendStreamingMessage', retry)).events),
    'a blocking call': async ({ second, retry }) => [(await second.a.call('SendMessage', retry)).result],
  };

  test.for(Object.keys(readers))('does not end %s that was reading the log', async (name) => {
    const task = await waitingTask();
    const crashed = crashUnderReader();
    const seen = readers[name](task).then(seenIn, (error) => error);
    await crashed;
    await task.restore();
    task.gate.open();
    expect(await seen).toEqual({ texts: ['x'], state: 'COMPLETED' });
  });

  test('does not hide the last event from a reader that it caught fetching it', async () => {
    const task = await waitingTask();
    const reads = vi.spyOn(Store.prototype, 'eventsAfter');
    const seen = readers['a subscriber'](task).then(seenIn, (error) => error);
    await until(() => expect(reads).toHaveResolved());
    reads.mockRestore();
    const crashed = crashUnderReader();
    await task.first.a.cancel(task.id).catch(() => {});
    await crashed;
    await task.restore();
    expect(await seen).toEqual({ texts: [], state: 'CANCELED' });
  });

  test('under a scheduled job leaves no rejection unhandled, and the job runs again afterwards', async () => {
    const store = await openStore(newPostgres(server.url));
    const unhandled = vi.fn();
    process.on('unhandledRejection', unhandled);
    onTestFinished(async () => {
      process.off('unhandledRejection', unhandled);
      await store.close();
    });
    const runs = async (job) => {
      await store.database.takeTurn('job', 1, job).catch(() => {});
      expect(job).toHaveBeenCalled();
    };
    const [crash, next] = [vi.fn(server.crash), vi.fn(async () => {})];
    await until(() => runs(crash));
    await server.start();
    await until(() => runs(next));
    expect(unhandled).not.toHaveBeenCalled();
  });

  test('does not keep a host from shutting down under a reader', async () => {
    const task = await waitingTask();
    const crashed = crashUnderReader();
    const ending = readers['a subscriber'](task).catch((error) => error);
    await crashed;
    onTestFinished(() => server.start().then(() => {}));
    await task.second.host.close();
    expect(await ending).toMatchObject({ reason: 'UNAVAILABLE', message: 'The host is shutting down.' });
  });
});
