import { EventEmitter, once } from 'node:events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parcelOf } from '../../src/api/a2a.js';
import { audit } from '../../src/api/index.js';
import { sealBundle } from '../../src/custody/bundle.js';
import { openTombstone } from '../../src/custody/tombstone.js';
import { envelope, SOURCES, URL_PORT, URL_Q3 } from '../mill.js';
import { folder, research, write } from './chains.js';
import { filesWith, hosted, LARGE, MARKED, MARKER, recordsIn } from './hosted.js';

async function audited(records, id, options) {
  const result = await audit(await records.export(id, options), { keyring: records.keyring });
  expect([result.problems, result.trusted]).toEqual([[], true]);
  return result.report.claims.map(({ claim, verdict }) => (claim ? verdict : 'erased'));
}
const count = async ({ database }, table) => (await database.query(`SELECT * FROM ${table}`)).length;

test("every agent's answer can be exported after a restart, and each capture is stored once", async () => {
  const { home, host, send, records } = await hosted();
  const { id } = await send('mill port');
  const blobs = await count(records, 'blobs');
  await Promise.all([send('mill port'), send('mill')]);
  await host.close();
  const later = await recordsIn(home);
  expect(await count(later, 'blobs')).toBe(blobs);
  const answers = await later.answers(`${URL_PORT}?utm_source=x`);
  expect(answers.map(({ agent, claims }) => [agent, claims.length]).sort()).toEqual(
    ['research', 'research', 'writer', 'writer'].map((agent) => [agent, 1]),
  );
  for (const { task_id } of answers) expect(await audited(later, task_id)).toEqual(['quoted', 'quoted']);
  expect((await later.answers(LARGE.aliases[0], { limit: 5 })).map(({ claims }) => claims[0].claim)).toEqual(
    Array(5).fill(MARKED),
  );

  expect(JSON.stringify(await later.export(id))).not.toContain('Note 400 ');
  expect(JSON.stringify(await later.export(id, { full: true }))).toContain('Note 400 ');
  expect(await audited(later, id, { full: true })).toEqual(['quoted', 'quoted']);
});

describe('an answer that was signed and never delivered', () => {
  /** Records the answer of a host that had lost the task. It is the latest of all. */
  async function signLate(records, taskId) {
    const { emission } = await write(await research(), { taskId });
    emission.report.custody.hops.at(-1).signed_at = '2099-01-01T00:00:00Z';
    await records.keep(emission);
    return emission.receipt;
  }
  const receiptsOn = async (records, url, options) => (await records.answers(url, options)).map((each) => each.receipt);

  test('does not stand for its task or rest on a source, even once the log is erased', async () => {
    const { send, records } = await hosted();
    const task = await send('mill');
    const [delivered, listed] = [await records.export(task.id), await receiptsOn(records, URL_Q3)];
    const lost = await signLate(records, task.id);
    expect((await records.export(task.id)).receipts).toEqual(delivered.receipts);
    expect([await receiptsOn(records, URL_Q3), await receiptsOn(records, URL_PORT)]).toEqual([listed, []]);
    expect(await receiptsOn(records, URL_Q3, { limit: 1 })).toEqual(listed.slice(0, 1));
    expect((await records.export(lost)).report.claims).toHaveLength(2);

    await records.erase({ source: URL_Q3 });
    expect((await records.export(task.id)).receipts).toEqual(delivered.receipts);
    expect(await receiptsOn(records, URL_PORT)).toEqual([]);
  });

  test('is no answer of a task that is still running, or that ended without one', async () => {
    const gate = new EventEmitter();
    const paused = once(gate, 'reached');
    const { send, records, client } = await hosted({ pause: () => gate.emit('reached') && once(gate, 'open') });
    onTestFinished(() => gate.emit('open'));
    const { id } = await send('mill', { returnImmediately: true });
    await paused;
    const lost = await signLate(records, id);
    expect([await receiptsOn(records, URL_PORT), (await records.export(id)).task_id]).toEqual([[], id]);
    await client.cancel(id);
    expect(await receiptsOn(records, URL_PORT)).toEqual([]);
    await expect(records.export(id)).rejects.toThrow(new RegExp(`before its signed answer was delivered.*${lost}`));
  });

  test('is not taken for delivered once the log has expired', async () => {
    const gate = new EventEmitter();
    const paused = once(gate, 'reached');
    const { send, records, client } = await hosted({ onAnswer: () => gate.emit('reached') && once(gate, 'open') });
    const { id } = await send('port', { returnImmediately: true });
    await paused;
    await client.cancel(id);
    gate.emit('open');
    await vi.waitFor(() => expect(records.export(id)).rejects.toThrow(/before its signed answer was delivered/));
    await records.store.remove([id]);
    await expect(records.export(id)).rejects.toThrow(/before its signed answer was delivered/);
    expect((await records.answers(URL_PORT)).map(({ agent }) => agent)).toEqual(['writer']);
  });
});

test("one owner's records are not another's to read or erase", async () => {
  const records = await recordsIn(folder());
  const [ann, bob] = [
    { tenant: 'a', caller: 'ann' },
    { tenant: 'b', caller: 'ann' },
  ];
  const answer = async () => (await write(await research(), { taskId: 'same' })).emission;
  const hers = await answer();
  await records.keep(hers, ann);
  await expect(records.export('same', bob)).rejects.toThrow(/no signed answer/);
  await expect(records.recheck(hers.receipt, bob)).rejects.toThrow(/no signed answer/);
  expect(await records.answers(URL_Q3, bob)).toEqual([]);
  await records.keep(await answer(), bob);
  await expect(records.export('same')).rejects.toThrow(/Several callers/);
  await records.erase({ source: URL_Q3 }, bob);
  await records.erase({ task: 'same' }, bob);
  expect([(await records.export('same', ann)).answer, (await records.export('same', bob)).answer]).toEqual([
    hers.text,
    null,
  ]);
  expect([await records.tombstones(ann), (await records.tombstones(bob)).length]).toEqual([[], 2]);
});

test('a large capture is served to whoever holds its reference, until that expires', async () => {
  const { send, records, host } = await hosted({ share: 'all' });
  const task = await send('mill');
  const { reference } = parcelOf(task).data.find((part) => part.reference);
  expect(await (await fetch(reference.url)).text()).toBe(LARGE.text);
  expect((await fetch(`${host.url}/captures/${'A'.repeat(43)}`)).status).toBe(404);

  const elsewhere = await recordsIn(folder());
  const { fetchReference } = elsewhere.references.evidenceFor({ tenant: '', caller: '' });
  await expect(fetchReference(reference.url)).rejects.toThrow(/only if the operator allows/);
  const allowed = await recordsIn(folder(), { allowOrigins: [host.url] });
  expect(await allowed.references.evidenceFor({ tenant: '', caller: '' }).fetchReference(reference.url)).toBe(
    LARGE.text,
  );

  vi.setSystemTime(Date.now() + 24 * 3_600_000);
  onTestFinished(() => vi.useRealTimers());
  expect((await fetch(reference.url)).status).toBe(404);
  await records.expire();
  expect(await count(records, 'capture_references')).toBe(0);
  expect(await audited(records, task.id)).toEqual(['quoted']);
  await records.expire(0.5);
  expect([await count(records, 'records'), await count(records, 'blobs')]).toEqual([0, 0]);
});

describe('a source that changes later', () => {
  const { text } = SOURCES[0];
  const aside = (reason) => [{ kind: 'outside_main', reason, start: 0, end: text.length }];
  test.each([
    ['unchanged', { text }],
    ['changed_quote_intact', { text: `${text} A correction follows.` }],
    ['changed_quote_gone', { text: text.replace('14%', '11%') }],
    ['changed_quote_gone', { text, regions: aside('hidden') }],
    ['changed_quote_gone', { text, regions: aside('comment') }],
    ['unavailable', { text: 'The quarter was dry.', complete: false }],
    ['unavailable', { text, url: 'https://elsewhere.example/' }],
  ])('is %s, and the record stays as it was', async (status, now) => {
    const records = await recordsIn(folder());
    const { emission } = await write(await research([envelope()]));
    await records.keep(emission);
    const { seal: _, ...before } = await records.export(emission.taskId);
    const options = { offline: true, sources: [{ url: URL_Q3, ...now }] };
    const results = [
      await records.recheck(emission.taskId, options),
      await records.recheck(await records.export(emission.taskId), options),
    ];
    expect(results.map(({ sources }) => sources[0].status)).toEqual([status, status]);
    if (now.text.includes('11%')) expect(results[0].sources[0].quotes[0].nearest).toContain('11%');
    expect(await records.rechecks(emission.taskId)).toEqual(expect.arrayContaining(results));
    expect(await records.export(emission.taskId)).toMatchObject(before);
  });

  test.each(['flagged', 'ignored'])(
    'keeps a quote that was outside its main text from the start, and %s',
    async (effect) => {
      const records = await recordsIn(folder());
      const sources = [{ ...SOURCES[0], regions: aside('comment') }];
      const { emission } = await write(await research([envelope()], { sources }), {
        policy: { effects: { outside_main_text: effect } },
      });
      await records.keep(emission);
      expect((await records.recheck(emission.taskId, { sources })).summary.unchanged).toBe(1);
    },
  );

  test('is compared by its passages where the record has no more', async () => {
    const records = await recordsIn(folder());
    const { emission } = await write(
      await research([envelope({}, { supporting_excerpt: MARKED })], { sources: [LARGE] }),
    );
    await records.keep(emission);
    const against = async (text) =>
      (await records.recheck(emission.taskId, { sources: [{ url: URL_Q3, text }] })).sources[0];
    expect(await against(LARGE.text)).toMatchObject({ status: 'unchanged', passages_only: true });
    expect(await against(LARGE.text.replaceAll('Note 899', 'Memo'))).toMatchObject({ status: 'changed_quote_intact' });
  });
});

describe('erasing', () => {
  test.each([URL_Q3, `${LARGE.aliases[0]}#top`])(
    'the source %s leaves no byte of it, and the rest audits',
    async (source) => {
      const { home, send, records, client } = await hosted({ share: 'all' });
      const [both, mill, port] = [await send('mill port'), await send('mill'), await send('port')];
      await records.recheck(both.id, { sources: [LARGE, SOURCES[1]] });
      const dry = await records.erase({ source }, { dryRun: true });
      expect(await audited(records, both.id)).toEqual(['quoted', 'quoted']);
      expect(filesWith(MARKER, home)).not.toEqual([]);

      const erasure = await records.erase({ source }, { reason: 'Licence ended' });
      expect([erasure.tasks.length, erasure.answers]).toEqual([4, dry.answers]);
      expect([...filesWith(MARKER, home), ...filesWith('mill.example', home)]).toEqual([]);
      expect(await openTombstone(erasure.tombstone)).toMatchObject({
        reason: 'Licence ended',
        key: (await records.keyring.signer()).key,
      });
      expect(await audited(records, both.id)).toEqual(['erased', 'quoted']);
      expect(await audited(records, mill.id)).toEqual(['erased']);
      expect(await audited(records, port.id)).toEqual(['quoted']);
      await expect(client.get(both.id)).rejects.toThrow(/not found/);
      expect((await client.get(port.id)).artifacts).toEqual(port.artifacts);
      expect((await records.rechecks(both.id))[0].sources.map(({ url }) => url)).toEqual([URL_PORT]);
      expect(await records.erase({ source })).toMatchObject({ tasks: [], answers: [], tombstone: null });
    },
  );

  test('a task takes it from every agent that handled it, and leaves what another task rests on', async () => {
    const { home, send, records } = await hosted({ share: 'all' });
    const [secret, other] = [await send('mill port, asks quokkaperson'), await send('port')];
    await records.recheck(secret.id, { sources: [LARGE] });
    const { tasks } = await records.erase({ task: secret.id });
    expect(tasks).toHaveLength(2);
    expect([...filesWith('quokkaperson', home), ...filesWith(MARKER, home)]).toEqual([]);
    for (const id of tasks) expect(await audited(records, id)).toEqual(['erased', 'erased']);
    expect(await audited(records, other.id)).toEqual(['quoted']);
  });

  test('a task takes those that follow on from it, and names the later ones of its conversation', async () => {
    const { home, send, records } = await hosted();
    const { contextId, ...earlier } = await send('port');
    const secret = await send('port, asks quokkaperson', undefined, { contextId });
    const follower = await send('quokkaperson again', undefined, { referenceTaskIds: [earlier.id, secret.id] });
    const next = await send('mill', undefined, { contextId });
    const { tasks, later } = await records.erase({ task: secret.id });
    expect([tasks.length, tasks.includes(follower.id), later]).toEqual([4, true, [next.id]]);
    expect(filesWith('quokkaperson', home)).toEqual([]);
    expect(await audited(records, earlier.id)).toEqual(['quoted']);
  });

  test('finds a source that only the text of a task links to, and not one with a longer address', async () => {
    const { send, records } = await hosted();
    const source = 'https://kiln.example/q3';
    const [linked] = [
      await send(`See ([it](${source}?utm_source=x)).`),
      await send(`See ${source}0 and ${source}?id=2.`),
    ];
    const { tasks } = await records.erase({ source });
    expect([tasks.length, tasks.includes(linked.id)]).toEqual([2, true]);
    expect((await records.export(linked.id)).answer).toBeNull();
  });

  test('waits for a task that is still running', async () => {
    const gate = new EventEmitter();
    const paused = once(gate, 'reached');
    const { send, records } = await hosted({ pause: () => gate.emit('reached') && once(gate, 'open') });
    const { id } = await send('mill', { returnImmediately: true });
    await paused;
    await expect(records.erase({ task: id })).rejects.toThrow(/still running/);
    gate.emit('open');
  });

  test("one answer's tombstone excuses nothing in another, and hides no rejection", async () => {
    const records = await recordsIn(folder());
    const invented = envelope({}, { supporting_excerpt: 'Ore output rose 41% in the third quarter.' });
    const [first, second] = [
      await write(await research([invented]), { sources: SOURCES }),
      await write(await research()),
    ];
    await records.keep(first.emission);
    await records.erase({ task: first.emission.taskId });
    await records.keep(second.emission);
    const erased = await records.export(first.emission.taskId);
    const check = async (bundle) => audit(await sealBundle(bundle, second.signer), { keyring: records.keyring });
    erased.report.claims[0].findings = [];
    expect((await check(erased)).report.claims[0].verdict).toBe('rejected');
    const borrowed = { ...(await records.export(second.emission.taskId)), answer: null, tombstones: erased.tombstones };
    expect((await check(borrowed)).problems.map(({ code }) => code)).toEqual(['tombstone', 'answer']);
  });
});
