import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { audit, openRecords } from '../../src/api/index.js';
import { recheckDue } from '../../src/api/records/recheck.js';
import { rowOfAnswer } from '../../src/api/records/stored.js';
import { createCapture } from '../../src/custody/digest.js';
import { until } from '../host/harness/index.js';
import { newPostgres, POSTGRES_URL } from '../host/harness/postgres.js';
import { envelope, portEnvelope, SOURCES, URL_PORT, URL_Q3 } from '../mill.js';
import { agent, folder } from './chains.js';
import { hosted, MARKER } from './hosted.js';

const OWNER = { tenant: 'mill', caller: 'ann' };

const DATABASES = [
  ['SQLite', () => join(folder(), 'tasks.db')],
  ...(POSTGRES_URL ? [['PostgreSQL', () => newPostgres()]] : []),
];

describe.each(DATABASES)('two hosts on %s', (_, location) => {
  async function pair(db = location()) {
    const both = await Promise.all([openRecords({ db }), openRecords({ db })]);
    onTestFinished(() => Promise.all(both.map((records) => records.close())));
    return both;
  }

  async function answer(records) {
    const sources = [{ ...SOURCES[0], text: `${SOURCES[0].text} \0` }, SOURCES[1]];
    const hop = await agent('writer', { keyring: records.keyring, sources });
    for (const each of [envelope(), portEnvelope()]) hop.add(each);
    const emission = await hop.answer({ text: envelope().claim });
    await records.keep(emission, OWNER);
    return emission.taskId;
  }

  test('share keys, records and references', async () => {
    const [a, b] = await pair();
    const [id] = await Promise.all([answer(a), answer(b)]);
    expect((await a.keyring.signer()).key).toBe((await b.keyring.signer()).key);
    expect(await audit(await b.export(id, OWNER), b)).toMatchObject({ intact: true, trusted: true });
    expect(await b.answers(URL_PORT, OWNER)).toHaveLength(2);

    a.references.origin = 'https://host.example';
    const { url } = await a.references.evidenceFor(OWNER, id).publish(createCapture(SOURCES[0]));
    const { fetchReference } = b.references.evidenceFor(OWNER);
    expect(await fetchReference(url)).toBe(SOURCES[0].text);
    await a.erase({ source: URL_Q3 }, OWNER);
    expect(await b.references.read(url.slice(-43))).toBeUndefined();
    expect(await audit(await b.export(id), b)).toMatchObject({ intact: true, report: { summary: { quoted: 1 } } });
  });

  test("write a record with its task's events or not at all, whatever its message's id", async () => {
    const [{ store, keyring }, b] = await pair();
    const scope = { agent: 'a', ...OWNER };
    const append = async (id, messageId, key = id) => {
      const emission = await (await agent('writer', { keyring })).answer({ text: 'Hello.', messageId });
      const after = { id, contextId: 'c', state: 3, statusAt: 1, seq: 1, size: 1, fence: 1, writer: null, ...scope };
      const records = [rowOfAnswer(emission, OWNER)];
      const stood = await store.append(() => ({ after, events: ['first'], message: { key, seq: 1 }, records }));
      return [stood, (await b.named(emission.receipt, OWNER)).length];
    };
    // Twice, since SQLite's commits move to a thread of their own after a while.
    for (const round of ['first', 'later']) {
      const ids = ['plain', 'with\0nul', randomBytes(5000).toString('hex')];
      expect(await Promise.all(ids.map((id, n) => append(`${round}${n}`, id)))).toEqual(ids.map(() => [true, 1]));
      expect(await append(`${round} retry`, 'again', `${round}0`)).toEqual([false, 0]);
      await Promise.all(Array.from({ length: 64 }, (_, n) => append(`${round} filler ${n}`)));
      await until(() => expect(store.database.joinsGroups?.()).not.toBe(false));
    }
  });

  test('recheck each answer once when it is due, and delete it when it is old', async () => {
    const [a, b] = await pair();
    const ids = [await answer(a), await answer(b)];
    const round = async (date) => {
      vi.setSystemTime(date);
      await Promise.all([a, b].map((records) => recheckDue(records, 7, { offline: true, sources: SOURCES })));
      return Promise.all(ids.map(async (id) => (await a.rechecks(id)).length));
    };
    onTestFinished(() => vi.useRealTimers());
    expect([await round('2026-11-05'), await round('2026-11-10'), await round('2026-11-11')].join(' ')).toBe(
      '0,0 1,1 1,1',
    );
    await a.expire(5);
    expect([await b.answers(URL_Q3), await b.database.query('SELECT digest FROM blobs')]).toEqual([[], []]);
  });

  test("erase a task from the host's logs", async () => {
    const db = location();
    const { send } = await hosted({ db });
    const [{ id }] = [await send('mill'), await send('port')];
    const [records] = await pair(db);
    expect((await records.erase({ task: id })).tasks).toHaveLength(2);
    const rows = await Promise.all(
      ['events', 'records', 'blobs'].map((table) => records.database.query(`SELECT body FROM ${table}`)),
    );
    expect([JSON.stringify(rows).includes(MARKER), rows[1].length]).toEqual([false, 4]);
  });
});
