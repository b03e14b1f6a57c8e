import { expect, test } from 'vitest';
import {
  collect,
  DONE,
  everywhere,
  numbers,
  world as plainWorld,
  START,
  script,
  seenIn,
  stateOf,
  textsOf,
  until,
} from './harness/index.js';

everywhere((world) => {
  test('after kill -9, all that was acknowledged is there, and each task is rerun or failed', async () => {
    const w = await world();
    const first = await w.serve();
    const [gate, runs] = [w.signal(), w.signal()];
    const steps = [...START, ['note', runs.file], ['chunks', 0, 30], ['gate', gate.file], ['chunks', 30, 40], DONE];
    const safe = await first.callerOf('rerunnable');
    const [lost, rerun] = [await first.a.begin(steps), await safe.begin(steps)];
    const paused = await first.a.send([['status', 'INPUT_REQUIRED']]);
    await Promise.all([first.a.reaches(lost.id, 'WORKING', 30), safe.reaches(rerun.id, 'WORKING', 30)]);

    // A host that starts beside a live one leaves its tasks alone.
    const { a, callerOf } = await w.host();
    const b = await callerOf('rerunnable');
    expect([stateOf(await a.get(lost.id)), runs.count()]).toEqual(['WORKING', 2]);
    const { events } = await b.subscribe(rerun.id);
    await first.kill();
    gate.open();

    expect(seenIn(await collect(events))).toEqual({ texts: numbers(0, 40), state: 'COMPLETED' });
    expect(textsOf(await b.get(rerun.id))).toEqual(numbers(0, 40));
    const failed = await a.reaches(lost.id, 'FAILED');
    expect([textsOf(failed), runs.count()]).toEqual([numbers(0, 30), 3]);
    expect(failed.status.message.parts[0].text).toMatch(/host stopped.*not declared safe to rerun/);
    expect(await a.get(paused.id)).toEqual(paused);
  });

  test('SIGTERM refuses new work, and lets a running task and its stream finish', async () => {
    const w = await world();
    const { a, kill } = await w.serve();
    const gate = w.signal();
    const { events } = await a.stream(
      'SendStreamingMessage',
      script([...START, ['gate', gate.file], ['chunk', 'x'], DONE]),
    );
    const exited = kill('SIGTERM');
    await until(() => expect(a.send([DONE])).rejects.toMatchObject({ reason: 'UNAVAILABLE', retryAfter: '1' }));
    gate.open();
    expect(seenIn(await collect(events))).toEqual({ texts: ['x'], state: 'COMPLETED' });
    expect(await exited).toEqual([0, null]);
  });
});

/** Stops a host in the middle of a rerunnable task's `steps`, and gives the task as the next host finishes it. */
async function rerunOf(stepsAround, before) {
  const w = await plainWorld();
  const first = await w.host();
  const caller = await first.callerOf('rerunnable');
  const [second, reached] = [w.signal(), w.signal()];
  const onlyFirst = (...steps) => [
    'unless',
    second.file,
    ...steps,
    ['status', 'WORKING', 'Halfway.'],
    ['note', reached.file],
    ['gate', second.file],
  ];
  const taskId = before && (await caller.send(before)).id;
  const { id } = await caller.begin(stepsAround(onlyFirst), { taskId });
  await until(() => expect(reached.count()).toBe(1));
  await first.host.close();
  second.open();
  return (await (await w.host()).callerOf('rerunnable')).reaches(id, 'COMPLETED');
}

test('a rerun that comes out differently replaces the earlier output', async () => {
  const task = await rerunOf((onlyFirst) => [
    ['status', 'WORKING', 'Reading.'],
    ['chunk', 'same', { id: 'random' }],
    ['random', { id: 'random' }],
    ['chunk', 'short', { id: 'shorter' }],
    onlyFirst(['chunk', 'extra', { id: 'shorter' }], ['chunk', 'gone', { id: 'dropped' }]),
    ['chunk', 'end', { id: 'random' }],
    DONE,
  ]);
  expect(textsOf(task)).toEqual(['same', expect.any(String), 'end', 'short']);
  expect(task.history.map(({ parts }) => parts[0].text)).toEqual([undefined, 'Reading.', 'Halfway.']);
});

test("a rerun of a later turn keeps the earlier turn's output", async () => {
  const before = [
    ['chunks', 0, 2],
    ['status', 'INPUT_REQUIRED'],
  ];
  const task = await rerunOf((onlyFirst) => [...START, ['chunks', 2, 4], onlyFirst(), ['chunks', 4, 6], DONE], before);
  expect(textsOf(task)).toEqual(numbers(0, 6));
});

test('a task that is interrupted again and again is given up', async () => {
  const w = await plainWorld();
  let { host, callerOf } = await w.host();
  const { id } = await (await callerOf('rerunnable')).begin([...START, ['gate', w.signal().file]]);
  for (let n = 0; n < 4; n++) {
    await host.close();
    ({ host, callerOf } = await w.host());
  }
  expect((await (await callerOf('rerunnable')).get(id)).status.message.parts[0].text).toMatch(/rerun 3 times/);
});

test('a host that is told not to recover leaves orphans, and a suspended host keeps its tasks', async () => {
  const w = await plainWorld();
  const first = await w.serve();
  const { id } = await first.a.begin([...START, ['gate', w.signal().file]]);
  first.child.kill('SIGSTOP');
  const beside = await w.host();
  expect(stateOf(await beside.a.get(id))).toBe('WORKING');
  await beside.host.close();
  await first.kill();
  expect(stateOf(await (await w.host({ recover: false })).a.get(id))).toBe('WORKING');
  expect(stateOf(await (await w.host()).a.get(id))).toBe('FAILED');
});

test('when the file can grow no more, sends fail, and every acknowledged task is kept', async () => {
  const w = await plainWorld();
  const full = await w.serve([], ['sh', '-c', 'ulimit -f 2000; exec "$@"', 'sh']);
  const kept = [];
  const fill = async () => {
    while (kept.length < 100) kept.push(await full.a.send([['chunk', 'x'.repeat(50_000)], DONE]));
  };
  await expect(fill()).rejects.toMatchObject({ reason: 'UNAVAILABLE' });
  expect(await full.a.get(kept[0].id)).toEqual(kept[0]);
  await full.kill();
  const { tasks } = await (await w.host()).a.list({ includeArtifacts: true, pageSize: 100 });
  expect(tasks.toReversed()).toEqual(kept);
});

test('retention deletes only ended tasks, and only when asked', async () => {
  const w = await plainWorld();
  const { a } = await w.host();
  await a.send([DONE]);
  const paused = await a.send([['status', 'INPUT_REQUIRED']]);
  await w.host({ retentionDays: 1 });
  expect((await a.list()).totalSize).toBe(2);
  await w.host({ retentionDays: 1e-9 });
  await until(async () => expect(await a.list()).toMatchObject({ totalSize: 1, tasks: [paused] }));
});
