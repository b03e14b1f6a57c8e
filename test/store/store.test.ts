import { copyFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openStore } from '../../src/store/index.js';
import { databases, scratchFolder, until, world } from '../host/harness/index.js';

const scope = { agent: 'a', tenant: '', caller: '' };
const rowOf = (id, more) => ({
  ...scope,
  id,
  contextId: 'c',
  state: 2,
  statusAt: 1,
  seq: 1,
  size: 1,
  fence: 1,
  writer: 'w',
  ...more,
});
const create = (store, after, message) =>
  store.append(() => ({ before: undefined, after, events: ['first'], message }));
const extend = (store, before, events, more, message) =>
  store.append(() => ({ before, after: { ...before, seq: before.seq + events.length, ...more }, events, message }));

async function open(location) {
  const store = await openStore(location);
  onTestFinished(() => store.close());
  return store;
}

describe.each(databases)('on $name', (database) => {
  const fresh = () => database.create(scratchFolder());

  test('a log reads back from any point, however its events were grouped', async () => {
    const store = await open(await fresh());
    let n = 0;
    const commits = fc.array(fc.array(fc.constantFrom(1, 50, 40_000, 70_000), { minLength: 1 }), {
      minLength: 1,
      maxLength: 5,
    });
    const property = fc.property(commits, fc.nat(), async (sizes, pick) => {
      const id = `task ${n++}`;
      const log = ['first'];
      await create(store, rowOf(id));
      for (const commit of sizes) {
        const events = commit.map((size, index) => `${log.length + index}\té`.padEnd(size));
        expect(await extend(store, await store.task(scope, id), events)).toBe(true);
        log.push(...events);
      }
      const read = log.slice(0, pick % log.length);
      while (read.length < log.length) read.push(...(await store.eventsAfter(id, read.length)));
      expect([read, await store.eventsAfter(id, log.length)]).toEqual([log, []]);
      expect(await store.logs([await store.task(scope, id)])).toEqual([log]);
    });
    await fc.assert(property, { numRuns: 15 });
  });

  test('a writer that was overtaken or fenced out writes nothing, and does not hold up its group', async () => {
    const location = await fresh();
    const [store, other] = await Promise.all([open(location), open(location)]);
    const [one, two] = [rowOf('one'), rowOf('two')];
    await Promise.all([create(store, one, { key: 'taken', seq: 1 }), create(store, two)]);
    const heard = [];
    store.watch('one', ({ fence }) => heard.push(fence));
    expect(await other.seize('one')).toMatchObject({ fence: 2, writer: other.database.writer });
    const outcomes = await Promise.all([
      extend(store, one, ['fenced'], {}, { key: 'unused', seq: 2 }),
      extend(store, two, ['won']),
      extend(store, two, ['lost']),
      create(store, rowOf('retry'), { key: 'taken', seq: 1 }),
    ]);
    expect(outcomes).toEqual([false, true, false, false]);
    expect(await extend(other, two, ['stale'])).toBe(false);
    expect([await store.eventsAfter('one', 0), await store.eventsAfter('two', 0)]).toEqual([
      ['first'],
      ['first', 'won'],
    ]);
    expect([await store.message('unused'), await store.count(scope, {})]).toEqual([undefined, 2]);
    await until(() => expect(heard).toContain(2));
  });

  test('no read crosses to another agent, tenant or caller', async () => {
    const store = await open(await fresh());
    await create(store, rowOf('mine'));
    for (const field of Object.keys(scope)) {
      const stranger = { ...scope, [field]: 'other' };
      const filter = { contextId: 'c' };
      expect([await store.task(stranger, 'mine'), await store.list(stranger, filter, 9)]).toEqual([undefined, []]);
      expect([await store.count(stranger, {}), await store.count(stranger, filter)]).toEqual([0, 0]);
    }
  });

  test('under load, counts stay true, other hosts are heard, and a failed write is an error', async () => {
    const location = await fresh();
    const [store, other] = [await open(location), await open(location)];
    let made = 0;
    const burst = () =>
      Promise.all(Array.from({ length: 100 }, () => create(store, rowOf(`t${made}`, { state: 1 + (made++ % 2) }))));
    // Long enough for SQLite's commits to move to their own thread.
    while (made < 6000) expect(new Set(await burst())).toEqual(new Set([true]));
    const heard = [];
    store.watch('t0', ({ state }) => heard.push(state));
    await extend(other, await other.task(scope, 't0'), ['done'], { state: 3 });
    await until(() => expect(heard).toContain(3));
    const attached = [];
    const attachment = async (_sql, id) => void attached.push(id);
    expect([await create(store, rowOf('with'), { key: 'k', seq: 1, attachment }), attached]).toEqual([true, ['with']]);
    await store.remove(['t1', 'with']);
    await other.database.transaction((sql) => database.failWrites(sql, true));
    await expect(burst()).rejects.toThrow('no space');
    expect(await Promise.all([1, 2, 3, undefined].map((state) => other.count(scope, { state })))).toEqual([
      2999, 2999, 1, 5999,
    ]);
  });

  test('a schema from a later release is refused', async () => {
    const location = await fresh();
    await (await open(location)).database.transaction((sql) =>
      sql.query('INSERT INTO migrations (version) VALUES (999)'),
    );
    await expect(openStore(location)).rejects.toThrow(/Upgrade citewire/);
  });
});

test("SQLite's log stays small under steady writes, and all that was written is read after a close", async () => {
  const file = join(scratchFolder(), 'tasks.db');
  const store = await openStore(file);
  const event = (id) => id.padEnd(10_000, id);
  let made = 0;
  let largest = 0;
  const writer = async () => {
    while (made < 8000) {
      const id = `t${made++}`;
      expect(await store.append(() => ({ after: rowOf(id, { size: 10_000 }), events: [event(id)] }))).toBe(true);
      if (made % 100 === 0) largest = Math.max(largest, statSync(`${file}-wal`).size);
    }
  };
  await Promise.all(Array.from({ length: 32 }, writer));
  await store.close();
  // 80 MB were written. A log that is never emptied would be larger still.
  expect(largest).toBeLessThan(80e6);
  const again = await open(file);
  expect(await again.database.query('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  expect([await again.count(scope, {}), await again.eventsAfter('t7999', 0)]).toEqual([8000, [event('t7999')]]);
});

test.skipIf(process.platform === 'win32')("a new SQLite file is its owner's alone", async () => {
  const file = join(scratchFolder(), 'new', 'tasks.db');
  await open(file);
  expect([file, `${file}-wal`].map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o600]);
});

test('a database of schema version 1 opens whole, and its unfinished tasks go on', async () => {
  const w = await world();
  const frozen = (name) => join(import.meta.dirname, 'fixtures', name);
  copyFileSync(frozen('tasks-v1.db'), w.db);
  const { request, completed, paused, working } = JSON.parse(readFileSync(frozen('tasks-v1.json'), 'utf8'));
  const { a, callerOf } = await w.host();
  expect((await a.list({ includeArtifacts: true })).tasks).toEqual([paused, completed]);
  expect((await a.call('SendMessage', request)).result.task).toEqual(completed);
  expect((await a.send([['status', 'COMPLETED']], { taskId: paused.id })).artifacts).toEqual(paused.artifacts);
  expect((await (await callerOf('rerunnable')).reaches(working.id, 'COMPLETED')).artifacts).toEqual(working.artifacts);
});
