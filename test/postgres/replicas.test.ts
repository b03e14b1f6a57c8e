import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { openStore } from '../../src/store/index.js';
import { postgresSettings } from '../../src/store/postgres/location.js';
import {
  bindings,
  CLI,
  collect,
  DONE,
  numbers,
  START,
  seenIn,
  stateOf,
  textsOf,
  until,
  world,
} from '../host/harness/index.js';
import { newPostgres } from '../host/harness/postgres.js';
import { POSTGRES_BIN, startPostgres } from './server.js';

const cli = (...args) => promisify(execFile)(process.execPath, [CLI, ...args]);

test('by default a dead replica is found well within 30 s, and a wrong setting is named', () => {
  expect(postgresSettings('postgres://db/tasks')).toMatchObject({ leaseMs: 15_000, schema: 'citewire' });
  expect(() => postgresSettings('postgres://db/tasks?schema=a;b')).toThrow(/schema in the URL/);
});

test('a database that cannot be opened is named without its password', async () => {
  const failure = await openStore('postgres://mill:hunter2@127.0.0.1:1/tasks?sslpassword=hunter3').catch(
    (error) => error,
  );
  expect(failure.message).toMatch(/^Cannot open the database postgres:\/\/127.0.0.1:1\/tasks: .*ECONNREFUSED/);
  expect(failure.message).not.toMatch(/hunter/);
});

describe.skipIf(!POSTGRES_BIN)('replicas on PostgreSQL', () => {
  let server;
  beforeAll(async () => {
    server = await startPostgres();
    return () => server.remove();
  });
  const shared = (db = newPostgres(server.url)) => world(bindings[0], { create: async () => db });

  test('hosts that start together on an empty database all come up', async () => {
    const w = await shared();
    const hosts = await Promise.all(Array.from({ length: 6 }, () => w.host()));
    await Promise.all(hosts.map(({ a }) => a.send([DONE])));
    expect([(await hosts[0].a.list()).totalSize, w.errors]).toEqual([6, []]);
  });

  test('a stream and a cancel on one replica reach a task that runs on another', async () => {
    const w = await shared();
    const [here, there] = [await w.host(), await w.serve()];
    const aborted = w.signal();
    const { id } = await there.a.begin([
      ...START,
      ['noteAbort', aborted.file],
      ['chunks', 0, 9],
      ['gate', w.signal().file],
    ]);
    await here.a.reaches(id, 'WORKING', 9);
    const { events } = await here.a.subscribe(id);
    expect(stateOf(await here.a.cancel(id))).toBe('CANCELED');
    expect(seenIn(await collect(events))).toEqual({ texts: numbers(0, 9), state: 'CANCELED' });
    await until(() => expect(aborted.count()).toBe(1));
  });

  test('a replica that was frozen past its lease writes nothing when it wakes', async () => {
    const w = await shared();
    const frozen = await w.serve();
    const gate = w.signal();
    const { id } = await frozen.a.begin([...START, ['chunk', 'before'], ['gate', gate.file], ['chunk', 'after'], DONE]);
    await frozen.a.reaches(id, 'WORKING', 1);
    frozen.child.kill('SIGSTOP');
    const { a } = await w.host();
    const failed = await a.reaches(id, 'FAILED');
    gate.open();
    frozen.child.kill('SIGCONT');
    expect(stateOf(await frozen.a.send([DONE]))).toBe('COMPLETED');
    await frozen.kill('SIGTERM');
    expect([textsOf(failed), await a.get(id)]).toEqual([['before'], failed]);
  });

  test('a scheduled job runs on one replica each period, and text with NUL comes back whole', async () => {
    const db = newPostgres(server.url);
    const stores = await Promise.all([openStore(db), openStore(db), openStore(db)]);
    let runs = 0;
    const turn = (ms) =>
      Promise.all(stores.map(({ database }) => database.takeTurn('count', ms, async () => void runs++)));
    await turn(1);
    runs = 0;
    await until(async () => expect(await turn(3_600_000).then(() => runs)).toBeGreaterThan(0));
    await turn(3_600_000);
    expect(runs).toBe(1);
    const text = 'a\0b\uFFFF0?';
    expect(await stores[0].database.query("SELECT CAST(? AS TEXT) AS text, '?' AS mark", [text])).toEqual([
      { text, mark: '?' },
    ]);
    await Promise.all(stores.map((store) => store.close()));
  });

  test('one command moves a SQLite installation, and a dump restores it', async () => {
    const old = await world();
    const { a, host } = await old.host();
    const done = await a.send([...START, ['chunks', 0, 600, 300], DONE], { messageId: 'once' });
    const paused = await a.send([['status', 'INPUT_REQUIRED']]);
    const db = newPostgres(server.url);
    await expect(cli('db', 'copy', '--from', old.db, '--to', db)).rejects.toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Stop it first'),
    });
    await host.close();
    expect(JSON.parse((await cli('db', 'copy', '--json', '--from', old.db, '--to', db)).stdout)).toMatchObject({
      tasks: 2,
    });
    await expect(cli('db', 'copy', '--from', old.db, '--to', db)).rejects.toMatchObject({
      stderr: expect.stringContaining('already holds data'),
    });

    const { schema } = postgresSettings(db);
    await server.tool('pg_dump', '--format=custom', `--schema=${schema}`, '--file=backup', server.url);
    await server.tool('psql', '-c', 'CREATE DATABASE restored', server.url);
    await server.tool('pg_restore', '--no-owner', `--dbname=${server.url.replace(/postgres$/, 'restored')}`, 'backup');

    for (const location of [db, db.replace('/postgres?', '/restored?')]) {
      const moved = (await (await shared(location)).host()).a;
      expect(await moved.send([...START, ['chunks', 0, 600, 300], DONE], { messageId: 'once' })).toEqual(done);
      expect(stateOf(await moved.send([DONE], { taskId: paused.id }))).toBe('COMPLETED');
      expect((await moved.list()).totalSize).toBe(2);
    }
  });
});

test('a backup of a SQLite file is whole while its host runs', async () => {
  const w = await world();
  const done = await (await w.host()).a.send([['chunk', 'kept'], DONE]);
  const backup = join(w.folder, 'backups', 'tasks.db');
  await cli('db', 'backup', backup, '--db', w.db);
  expect(await (await w.host({ db: backup })).a.get(done.id)).toEqual(done);
  await expect(cli('db', 'backup', backup, '--db', w.db)).rejects.toMatchObject({ code: 2 });
});
