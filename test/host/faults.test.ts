import { describe, expect, onTestFinished, test } from 'vitest';
import { openStore } from '../../src/store/index.js';
import { collect, DONE, everywhere, numbers, START, script, seenIn, stateOf, textsOf, until } from './harness/index.js';

// The faults of the official SDK's request handler, each of which this host must not have.

everywhere((world, _binding, database) => {
  describe('duplicates', () => {
    test('continuing after AUTH_REQUIRED stores each chunk once', async () => {
      const { a } = await (await world()).host();
      const { id } = await a.send([...START, ['chunks', 0, 3], ['status', 'AUTH_REQUIRED']]);
      await a.send([...START, ['chunks', 3, 6], DONE], { taskId: id });
      expect(textsOf(await a.get(id))).toEqual(numbers(0, 6));
    });

    test('a follow-up while WORKING and a refused cancel leave the task as it was', async () => {
      const w = await world();
      const { a } = await w.host();
      const gate = w.signal();
      const { id } = await a.begin([
        ['refuseCancel'],
        ...START,
        ['chunks', 0, 3],
        ['gate', gate.file],
        ['chunks', 3, 6],
        DONE,
      ]);
      await expect(a.send([['chunk', 'x']], { taskId: id })).rejects.toMatchObject({ reason: 'UNSUPPORTED_OPERATION' });
      await expect(a.cancel(id)).rejects.toMatchObject({ reason: 'TASK_NOT_CANCELABLE' });
      gate.open();
      expect(textsOf(await a.reaches(id, 'COMPLETED'))).toEqual(numbers(0, 6));
    });

    test('of concurrent answers to INPUT_REQUIRED, on two hosts, one is executed', async () => {
      const w = await world();
      const hosts = [await w.host(), await w.host()];
      const runs = w.signal();
      const { id } = await hosts[0].a.send([['status', 'INPUT_REQUIRED']]);
      const answers = await Promise.allSettled(
        [...hosts, ...hosts, ...hosts].map(({ a }) =>
          a.send([['note', runs.file], ['chunk', 'x'], DONE], { taskId: id }),
        ),
      );
      expect(answers.map(({ reason }) => reason?.reason).filter(Boolean)).toEqual(
        Array(5).fill('UNSUPPORTED_OPERATION'),
      );
      expect([runs.count(), textsOf(await hosts[1].a.get(id))]).toEqual([1, ['x']]);
    });

    test('a retried message gives the same task: at once, later, and on another host', async () => {
      const w = await world();
      const [{ a }, other] = [await w.host(), await w.host()];
      const runs = w.signal();
      const first = script([['note', runs.file], ...START, ['chunks', 0, 20], ['status', 'INPUT_REQUIRED']]);
      const send = async (caller, request) => (await caller.call('SendMessage', request)).result.task;
      const tasks = await Promise.all([a, a, a].map((caller) => send(caller, first)));
      expect([...tasks, await send(other.a, first)]).toEqual(Array(4).fill(tasks[0]));
      const answer = script([['note', runs.file], DONE], { taskId: tasks[0].id });
      expect(await send(a, answer)).toEqual(await send(other.a, answer));
      expect([runs.count(), (await a.list()).totalSize]).toEqual([2, 1]);
    });

    test('a message id used again for other words is a new message', async () => {
      const { a } = await (await world()).host();
      const say = (text) => a.send([], { messageId: 'same', parts: [{ text }] });
      const [one, two] = [await say('one'), await say('two')];
      expect([textsOf(one), textsOf(two)]).toEqual([['You said: one'], ['You said: two']]);
      expect([await say('one'), await say('two')]).toEqual([one, two]);
    });
  });

  describe('lost events', () => {
    test('subscribers who join at any moment, on any host, see every chunk once', async () => {
      const w = await world();
      const hosts = [await w.host(), await w.host()];
      const gate = w.signal();
      const { id } = await hosts[0].a.begin([
        ...START,
        ['chunks', 0, 700],
        ['gate', gate.file],
        ['chunks', 700, 800],
        DONE,
      ]);
      const readers = [];
      for (let n = 0; n < 8; n++) readers.push(collect((await hosts[n % 2].a.subscribe(id)).events));
      gate.open();
      for (const events of await Promise.all(readers)) {
        expect(seenIn(events)).toEqual({ texts: numbers(0, 800), state: 'COMPLETED' });
      }
    });

    test('closing a stream stops neither the task nor its storage, and leaves no listener', async () => {
      const w = await world();
      const { a, host } = await w.host();
      const gate = w.signal();
      const stream = await a.stream(
        'SendStreamingMessage',
        script([...START, ['gate', gate.file], ['chunks', 0, 40], DONE]),
      );
      const { id } = (await stream.events.next()).value.task;
      const streams = [stream, await a.subscribe(id), await a.subscribe(id)];
      expect(host.load.followers).toBe(3);
      for (const each of streams) each.close();
      await until(() => expect(host.load).toEqual({ tasks: 1, followers: 0 }));
      gate.open();
      expect(textsOf(await a.reaches(id, 'COMPLETED'))).toEqual(numbers(0, 40));
    });
  });

  describe('stuck tasks', () => {
    test.each([
      ['returns with no final state', START, /without finishing/],
      ['publishes nothing', [], /without finishing/],
      ['throws', [...START, ['throw', 'password hunter2']], /internal error/],
      ['publishes a bad state', [['publish', { kind: 'statusUpdate', data: {} }], DONE], /not valid/],
      ['publishes a bad part', [['publish', { kind: 'message', data: { parts: [{ text: 'wire' }] } }]], /not valid/],
      ['outgrows the limit', [['chunks', 0, 100, 1000], DONE], /limit of 50000/],
    ])('a task fails when its executor %s', async (_, steps, reason) => {
      const { a } = await (await world()).host({ limits: { taskSize: 50_000 } });
      const { status } = await a.send(steps);
      expect(status).toMatchObject({
        state: 'TASK_STATE_FAILED',
        message: { parts: [{ text: expect.stringMatching(reason) }] },
      });
      expect(JSON.stringify(status)).not.toContain('hunter2');
    });

    test('a failed write gives an error and no false success, and the task fails once writes work', async () => {
      const w = await world();
      const { a } = await w.host();
      const store = await openStore(w.db);
      onTestFinished(() => store.close());
      const failWrites = (failing) => store.database.transaction((sql) => database.failWrites(sql, failing));
      const gate = w.signal();
      const { id } = await a.begin([...START, ['chunk', 'kept'], ['gate', gate.file], ['chunk', 'lost'], DONE]);
      const { events } = await a.subscribe(id);
      await failWrites(true);
      const unavailable = { reason: 'UNAVAILABLE', retryAfter: '1', message: expect.not.stringContaining('secret') };
      await expect(a.send([...START, DONE])).rejects.toMatchObject(unavailable);
      gate.open();
      await expect(collect(events)).rejects.toMatchObject({ reason: 'UNAVAILABLE' });
      await expect(a.cancel(id)).rejects.toMatchObject(unavailable);
      await failWrites(false);
      const task = await a.reaches(id, 'FAILED');
      expect([textsOf(task), task.status.message.parts[0].text]).toEqual([
        ['kept'],
        expect.stringMatching(/could not write/),
      ]);
      expect((await a.list()).totalSize).toBe(1);
      expect(String(w.errors[0])).toContain('no space');
    });
  });

  describe('cancel', () => {
    test.each([0, 1])('on host %i aborts the executor on host 0, and all agree on the end', async (index) => {
      const w = await world();
      const hosts = [await w.host(), await w.host()];
      const [aborts, never] = [w.signal(), w.signal()];
      const request = script([['noteAbort', aborts.file], ...START, ['chunks', 0, 3000], ['gate', never.file], DONE]);
      const { events } = await hosts[0].a.stream('SendStreamingMessage', request);
      const first = (await events.next()).value;
      const [task, again] = await Promise.all([
        hosts[index].a.cancel(first.task.id),
        hosts[index].a.cancel(first.task.id),
      ]);
      expect(seenIn([first, ...(await collect(events))])).toEqual({ state: 'CANCELED', texts: textsOf(task) });
      await until(() => expect([aborts.count(), hosts[0].host.load.tasks]).toEqual([1, 0]));
      expect([again, await hosts[0].a.get(task.id)]).toEqual([task, task]);
      expect(w.errors).toEqual([]);
    });

    test.each(['INPUT_REQUIRED', 'AUTH_REQUIRED'])('ends a task in %s', async (state) => {
      const { a } = await (await world()).host();
      const { id } = await a.send([['status', state]]);
      const { events } = await a.subscribe(id);
      expect(stateOf(await a.cancel(id))).toBe('CANCELED');
      expect(seenIn(await collect(events)).state).toBe('CANCELED');
    });
  });

  describe('cost', () => {
    test('a reader that does not read is cut off, while a slow one gets everything', async () => {
      const w = await world();
      const { a, host } = await w.host({ limits: { stalledReaderMs: 200 } });
      const patient = await w.host();
      const gate = w.signal();
      const { id } = await a.begin([...START, ['gate', gate.file], ['chunks', 0, 400, 60_000], DONE]);
      const [stalled, slow] = [await a.subscribe(id), await patient.a.subscribe(id)];
      // Until its first read, the client of grpc-js buffers all that arrives, and so would not stall.
      await stalled.events.next();
      gate.open();
      await until(() => expect(host.load).toEqual({ tasks: 0, followers: 0 }));
      await expect(collect(stalled.events)).rejects.toThrow();
      expect(seenIn(await collect(slow.events)).texts.map((text) => text.trim())).toEqual(numbers(0, 400));
    });

    test('overload is refused with Retry-After, and service resumes', async () => {
      const w = await world();
      const { a } = await w.host({ limits: { concurrentTasks: 1, followers: 1 } });
      const gate = w.signal();
      const { id } = await a.begin([...START, ['gate', gate.file], DONE]);
      await expect(a.send([DONE])).rejects.toMatchObject({ reason: 'OVERLOADED', retryAfter: '1' });
      const { events } = await a.subscribe(id);
      await expect(a.subscribe(id)).rejects.toMatchObject({ reason: 'OVERLOADED', retryAfter: '1' });
      gate.open();
      await collect(events);
      expect(stateOf(await a.send([DONE]))).toBe('COMPLETED');
    });
  });

  describe('versions and extensions', () => {
    test('a patch number is ignored, and no version means 0.3', async () => {
      const { a } = await (await world()).host();
      const list = (version) => a.call('ListTasks', {}, { 'a2a-version': version });
      for (const version of ['1.0', '1.0.1', '1.0.27']) expect((await list(version)).result.totalSize).toBe(0);
      for (const version of ['', '0.3', '1.1', '1.00', 'one']) {
        await expect(list(version)).rejects.toMatchObject({ reason: 'VERSION_NOT_SUPPORTED' });
      }
    });

    test('declared extensions are activated and echoed, on streams too', async () => {
      const { a } = await (await world()).host();
      const headers = { 'a2a-extensions': 'urn:test:unknown, urn:test:two' };
      const { result, extensions } = await a.call('SendMessage', script([['report'], DONE]), headers);
      expect([extensions, result.task.artifacts[0].parts[0].data.extensions]).toEqual([
        ['urn:test:two'],
        ['urn:test:two'],
      ]);
      expect((await a.stream('SendStreamingMessage', script([DONE]), headers)).extensions).toEqual(['urn:test:two']);
      expect((await a.call('SendMessage', script([DONE]))).extensions).toEqual([]);
    });

    test("a later chunk adds to an artifact's metadata and extensions", async () => {
      const { a } = await (await world()).host();
      const { artifacts } = await a.send([
        ['chunk', 'a', { name: 'Answer', extensions: ['urn:a'], metadata: { 'urn:a': { sources: [1], first: true } } }],
        ['chunk', 'b', { extensions: ['urn:b', 'urn:a'], metadata: { 'urn:a': { sources: [1, 2] }, 'urn:b': 3 } }],
        DONE,
      ]);
      const metadata = { 'urn:a': { sources: [1, 2], first: true }, 'urn:b': 3 };
      expect(artifacts).toMatchObject([{ name: 'Answer', extensions: ['urn:a', 'urn:b'], metadata }]);
    });
  });
});
