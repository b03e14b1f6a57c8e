import { TaskState } from '@a2a-js/sdk';
import { expect, test } from 'vitest';
import {
  collect,
  DONE,
  everywhere,
  START,
  script,
  scripted,
  seenIn,
  stateOf,
  textsOf,
  until,
} from './harness/index.js';

everywhere((world, binding) => {
  test('a send blocks until the task ends, and the task reads back the same', async () => {
    const { a } = await (await world()).host();
    const task = await a.send([...START, ['chunks', 0, 3], ['status', 'COMPLETED', 'Done.']]);
    expect([stateOf(task), textsOf(task)]).toEqual(['COMPLETED', ['0', '1', '2']]);
    expect(task.history.map(({ role, taskId, contextId }) => [role, taskId, contextId])).toEqual([
      ['ROLE_USER', task.id, task.contextId],
      ['ROLE_AGENT', task.id, task.contextId],
    ]);
    expect(await a.get(task.id)).toEqual(task);
    expect((await a.get(task.id, { historyLength: 1 })).history).toEqual([task.status.message]);
    expect(await a.get(task.id, { historyLength: 0 })).not.toHaveProperty('history');
  });

  test('an agent may answer with a message, which makes no task', async () => {
    const { a } = await (await world()).host();
    const request = script([['reply', 'Hello.']]);
    const { result } = await a.call('SendMessage', request);
    expect(result.message).toMatchObject({ parts: [{ text: 'Hello.' }], contextId: expect.any(String) });
    expect(await collect((await a.stream('SendStreamingMessage', request)).events)).toEqual([result]);
    expect(await a.list()).toMatchObject({ tasks: [], totalSize: 0, nextPageToken: '' });
  });

  test('every kind of part comes back as it was sent', async () => {
    const { a } = await (await world()).host();
    const parts = [
      { text: 'tab\t line\n nul\0 “é” 😀 \u2028', metadata: { a: [1] } },
      { text: '' },
      { raw: 'AAEC/w==', filename: 'a.bin', mediaType: 'application/octet-stream' },
      { url: 'https://mill.example/q3?a=b', mediaType: 'text/html' },
      ...[{ deep: [{ n: 1.5, no: null }] }, [1], 'text', 0, false, null].map((data) => ({ data })),
    ];
    const task = await a.send([], { parts: [{ data: { steps: [...START, ['echo'], DONE] } }, ...parts] });
    expect(task.artifacts[0].parts).toEqual(parts);
    expect(task.history[0].parts.slice(1)).toEqual(parts);
  });

  test('a stream gives the task, then each update once, and closes', async () => {
    const { a } = await (await world()).host();
    const steps = [...START, ['chunk', 'a', { append: false }], ['chunk', 'b', { lastChunk: true }], DONE];
    const events = await collect((await a.stream('SendStreamingMessage', script(steps))).events);
    expect(events).toMatchObject([
      { task: { status: { state: 'TASK_STATE_SUBMITTED' } } },
      { statusUpdate: { taskId: events[0].task.id, status: { state: 'TASK_STATE_WORKING' } } },
      { artifactUpdate: { artifact: { parts: [{ text: 'a' }] } } },
      { artifactUpdate: { artifact: { parts: [{ text: 'b' }] }, append: true, lastChunk: true } },
      { statusUpdate: { status: { state: 'TASK_STATE_COMPLETED' } } },
    ]);
  });

  test.each(['COMPLETED', 'FAILED', 'CANCELED', 'REJECTED'])('a %s task never changes', async (state) => {
    const { a } = await (await world()).host();
    const task = await a.send([...START, ['status', state], ['chunk', 'late'], ['status', 'WORKING'], DONE]);
    expect([stateOf(task), textsOf(task)]).toEqual([state, []]);
    await expect(a.send([DONE], { taskId: task.id })).rejects.toMatchObject({ reason: 'UNSUPPORTED_OPERATION' });
    await expect(a.subscribe(task.id)).rejects.toMatchObject({ reason: 'UNSUPPORTED_OPERATION' });
    if (state === 'CANCELED') expect(await a.cancel(task.id)).toEqual(task);
    else await expect(a.cancel(task.id)).rejects.toMatchObject({ reason: 'TASK_NOT_CANCELABLE' });
    expect(await a.get(task.id)).toEqual(task);
  });

  test.each(['INPUT_REQUIRED', 'AUTH_REQUIRED'])('%s ends a stream, and resumes on another host', async (state) => {
    const w = await world();
    const first = await w.host();
    const request = script([...START, ['chunk', 'a'], ['status', state, 'Which?']]);
    const events = await collect((await first.a.stream('SendStreamingMessage', request)).events);
    expect(seenIn(events).state).toBe(state);
    await first.host.close();

    const { a } = await w.host();
    const { id, contextId } = events[0].task;
    await expect(a.send([DONE], { taskId: id, contextId: 'other' })).rejects.toMatchObject({
      field: 'message.contextId',
    });
    expect(stateOf(await a.send([['task']], { taskId: id }))).toBe(state);
    const task = await a.send([['task'], ['chunk', 'b'], ['report'], DONE], { taskId: id });
    expect(task).toMatchObject({ id, contextId, status: { state: 'TASK_STATE_COMPLETED' } });
    expect(task.artifacts).toMatchObject([
      { parts: [{ text: 'a' }, { text: 'b' }] },
      { parts: [{ data: { history: 4 } }] },
    ]);
  });

  test.each(['waits', 'returns'])('an executor that %s in AUTH_REQUIRED may carry on by itself', async (how) => {
    const w = await world();
    const { a, host } = await w.host();
    const credential = w.signal();
    const rest = [['gate', credential.file], ['status', 'WORKING'], ['chunks', 0, 20], DONE];
    const task = await a.send([
      ...START,
      ['status', 'AUTH_REQUIRED'],
      ...(how === 'waits' ? rest : [['later', ...rest]]),
    ]);
    expect(stateOf(task)).toBe('AUTH_REQUIRED');
    const { events } = await a.subscribe(task.id);
    credential.open();
    expect(seenIn(await collect(events))).toMatchObject({ state: 'COMPLETED', texts: { length: 20 } });
    await until(() => expect(host.load).toEqual({ tasks: 0, followers: 0 }));
  });

  test('a whole Task may be published at any turn, and adds to what is known', async () => {
    const { a } = await (await world()).host();
    const whole = (state, metadata) => ['publish', { kind: 'task', data: { status: { state }, metadata } }];
    const asking = [
      whole(TaskState.TASK_STATE_INPUT_REQUIRED, { one: 1 }),
      ['status', 'INPUT_REQUIRED', 'Which?'],
      ['chunk', 'a'],
    ];
    expect(seenIn(await collect((await a.stream('SendStreamingMessage', script(asking))).events)).texts).toEqual(['a']);
    const paused = await a.send(asking);
    expect([paused.status.message.parts, textsOf(paused)]).toEqual([[{ text: 'Which?' }], ['a']]);
    const task = await a.send([whole(TaskState.TASK_STATE_SUBMITTED, { two: 2 }), DONE], { taskId: paused.id });
    expect([task.metadata, textsOf(task)]).toEqual([{ one: 1, two: 2 }, ['a']]);
  });

  test('tasks of one context run in parallel, and a message may refer to earlier ones', async () => {
    const w = await world();
    const { a } = await w.host();
    const gate = w.signal();
    const slow = await a.begin([...START, ['gate', gate.file], DONE]);
    const { contextId } = slow;
    const quick = await a.send([...START, DONE], { contextId });
    await a.send([...START, DONE]);
    const task = await a.send([['report'], DONE], { contextId, referenceTaskIds: [slow.id, 'unknown', quick.id] });
    expect(task.artifacts[0].parts[0].data).toMatchObject({ references: [slow.id, quick.id], context: [quick.id] });
    expect(stateOf(await a.get(slow.id))).toBe('WORKING');
  });

  test('a listing filters, counts, and pages with no gap or repeat while tasks arrive', async () => {
    const { a } = await (await world()).host();
    const make = (n) =>
      a.send(
        [
          ['chunk', 'x'],
          ['status', n % 3 ? 'COMPLETED' : 'FAILED'],
        ],
        { contextId: `c${n % 2}` },
      );
    const tasks = await Promise.all(Array.from({ length: 12 }, (_, n) => make(n)));
    expect(await a.list({ contextId: 'c0' })).toMatchObject({ totalSize: 6, tasks: { length: 6 } });
    expect(await a.list({ status: 'TASK_STATE_FAILED' })).toMatchObject({ totalSize: 4, tasks: { length: 4 } });
    expect((await a.list({ status: 'TASK_STATE_FAILED', contextId: 'c1' })).totalSize).toBe(2);
    expect((await a.list()).tasks[0]).not.toHaveProperty('artifacts');
    const [full] = (await a.list({ includeArtifacts: true, historyLength: 0 })).tasks;
    expect([textsOf(full), full.history]).toEqual([['x'], undefined]);
    const times = tasks.map(({ status }) => status.timestamp).sort();
    expect((await a.list({ statusTimestampAfter: times[8] })).totalSize).toBe(
      times.filter((t) => t >= times[8]).length,
    );

    const listed = [];
    let pageToken;
    do {
      const page = await a.list({ pageSize: 5, pageToken });
      listed.push(...page.tasks);
      pageToken = page.nextPageToken;
      await make(1);
    } while (pageToken);
    expect(listed.map(({ id }) => id).sort()).toEqual(tasks.map(({ id }) => id).sort());
    expect(listed.map(({ status }) => status.timestamp)).toEqual(times.toReversed());
  });

  test("one agent cannot see another's tasks, and an unknown tenant is refused", async () => {
    const { a, callerOf } = await (await world()).host();
    const other = await callerOf('rerunnable');
    const { id } = await other.send([['status', 'INPUT_REQUIRED']]);
    for (const attempt of [a.get, a.cancel, a.subscribe, (taskId) => a.send([DONE], { taskId })]) {
      await expect(attempt(id)).rejects.toMatchObject({ reason: 'TASK_NOT_FOUND' });
    }
    expect([(await a.list()).totalSize, (await other.list()).totalSize]).toEqual([0, 1]);
    await expect(a.list({ tenant: 'nobody' })).rejects.toMatchObject({ field: 'tenant' });
  });

  test("errors have the specification's code for the binding", async () => {
    const capabilities = {
      streaming: false,
      pushNotifications: true,
      extensions: [{ uri: 'urn:must', required: true }],
    };
    const strict = { ...scripted, card: { ...scripted.card, capabilities }, validateInputModes: true };
    const { a } = await (await world()).host({ agents: [strict] });
    const must = { 'a2a-extensions': 'urn:must' };
    const withType = (mediaType) => script([], { parts: [{ text: 'Hello', mediaType }] });
    const { id } = (await a.call('SendMessage', withType('image/PNG; a=b'), must)).result.task;
    const precondition = (code) => [code, 400, 'FAILED_PRECONDITION'];
    const config = { taskId: id, id: 'c', url: 'http://127.0.0.1:1/' };
    const table = [
      [() => a.get('none'), 'TASK_NOT_FOUND', [-32001, 404, 'NOT_FOUND']],
      [() => a.cancel(id), 'TASK_NOT_CANCELABLE', precondition(-32002)],
      ...['CreateTask%', 'GetTask%', 'ListTask%s', 'DeleteTask%'].map((name) => [
        () => a.call(name.replace('%', 'PushNotificationConfig'), config),
        'PUSH_NOTIFICATION_NOT_SUPPORTED',
        precondition(-32003),
      ]),
      [() => a.stream('SendStreamingMessage', script([]), must), 'UNSUPPORTED_OPERATION', precondition(-32004)],
      [() => a.call('GetExtendedAgentCard', {}), 'UNSUPPORTED_OPERATION', precondition(-32004)],
      [
        () => a.call('SendMessage', withType('audio/wav'), must),
        'CONTENT_TYPE_NOT_SUPPORTED',
        [-32005, 400, 'INVALID_ARGUMENT'],
      ],
      [() => a.send([DONE]), 'EXTENSION_SUPPORT_REQUIRED', precondition(-32008)],
      [() => a.call('ListTasks', {}, { 'a2a-version': '2.0' }), 'VERSION_NOT_SUPPORTED', precondition(-32009)],
      [() => a.list({ pageSize: 101 }), 'INVALID_PARAMS', [-32602, 400, 'INVALID_ARGUMENT']],
    ];
    for (const [attempt, reason, codes] of table) {
      await expect(attempt()).rejects.toMatchObject({ reason, code: binding.codeOf(codes) });
    }
  });
});
