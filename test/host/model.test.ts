import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  bindings,
  databases,
  numbers,
  START,
  script,
  seenIn,
  stateOf,
  textsOf,
  until,
  world,
} from './harness/index.js';

// Random sends, retries, answers, cancels, subscriptions and kills, against what the protocol says must come of them.

const ENDED = ['COMPLETED', 'FAILED', 'CANCELED'];
/** The hosts here have no broker. */
const DIRECT = bindings.filter(({ name }) => name !== 'MQTT');
const turn = {
  chunks: fc.integer({ min: 1, max: 12 }),
  end: fc.constantFrom('COMPLETED', 'INPUT_REQUIRED', 'AUTH_REQUIRED'),
};
const step = (kind, weight, fields = {}) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), pick: fc.nat(), via: fc.nat(), ...fields }),
});
const anyStep = fc.oneof(
  step('send', 8, { ...turn, rerunnable: fc.boolean() }),
  step('answer', 6, turn),
  step('release', 9),
  step('retry', 3),
  step('cancel', 3),
  step('subscribe', 6),
  step('crash', 1),
);

async function play(steps, database) {
  const w = await world(bindings[0], database);
  /** What each task must be. A WORKING one has produced `chunks` and waits at its gate to produce as many again. */
  const tasks = [];
  const streams = [];
  let server = await w.serve();
  let callers = new Map();
  const callerFor = async (task, via) => {
    const binding = DIRECT[via % DIRECT.length];
    const key = `${binding.name} ${task.agent}`;
    if (!callers.has(key)) callers.set(key, await server.callerOf(task.agent, binding));
    return callers.get(key);
  };

  async function startTurn(caller, task, { chunks, end }) {
    const [from, gate] = [task.chunks, w.signal()];
    const work = [
      ...START,
      ['chunks', from, from + chunks],
      ['gate', gate.file],
      ['chunks', from + chunks, from + 2 * chunks],
    ];
    const request = script([...work, ['status', end]], { taskId: task.id }, { returnImmediately: true });
    const { id } = (await caller.call('SendMessage', request)).result.task;
    Object.assign(task, {
      id,
      request,
      gate,
      state: 'WORKING',
      chunks: from + chunks,
      next: { state: end, chunks: from + 2 * chunks },
    });
    await caller.reaches(id, 'WORKING', task.chunks);
  }

  const actions = {
    async answer(caller, task, step) {
      if (task.state.endsWith('_REQUIRED')) return startTurn(caller, task, step);
      await expect(caller.send([], { taskId: task.id })).rejects.toMatchObject({ reason: 'UNSUPPORTED_OPERATION' });
    },
    async release(caller, task) {
      task.gate.open();
      if (task.state === 'WORKING') Object.assign(task, task.next);
      await caller.reaches(task.id, task.state);
    },
    async retry(caller, task) {
      expect((await caller.call('SendMessage', task.request)).result.task.id).toBe(task.id);
    },
    async cancel(caller, task) {
      if (!ENDED.includes(task.state)) task.state = 'CANCELED';
      if (task.state === 'CANCELED') expect(stateOf(await caller.cancel(task.id))).toBe('CANCELED');
      else await expect(caller.cancel(task.id)).rejects.toMatchObject({ reason: 'TASK_NOT_CANCELABLE' });
    },
    async subscribe(caller, task) {
      if (ENDED.includes(task.state))
        return expect(caller.subscribe(task.id)).rejects.toMatchObject({ reason: 'UNSUPPORTED_OPERATION' });
      const { events } = await caller.subscribe(task.id);
      const seen = [(await events.next()).value];
      const read = async () => {
        for await (const event of events) seen.push(event);
      };
      streams.push({
        task,
        seen,
        closedInOrder: read().then(
          () => true,
          () => false,
        ),
      });
    },
    async crash() {
      // Tasks that are let go just before the kill may or may not get to finish.
      const racing = tasks.filter((task, index) => task.state === 'WORKING' && index % 2 === 0);
      for (const task of racing) task.gate.open();
      await server.kill();
      server = await w.serve();
      callers = new Map();
      for (const task of tasks.filter(({ state }) => state === 'WORKING')) {
        const caller = await callerFor(task, 0);
        if (task.agent === 'rerunnable') {
          if (racing.includes(task)) await actions.release(caller, task);
          continue;
        }
        // On a database server, a host takes over the tasks of a dead one some time after it starts.
        await until(async () => expect(stateOf(await caller.get(task.id))).not.toBe('WORKING'));
        const found = await caller.get(task.id);
        if (racing.includes(task) && stateOf(found) === task.next.state) Object.assign(task, task.next);
        else
          Object.assign(task, {
            state: 'FAILED',
            chunks: racing.includes(task) ? Math.max(task.chunks, textsOf(found).length) : task.chunks,
          });
      }
      for (const task of tasks.filter(({ state }) => state === 'WORKING')) {
        task.reruns = task.rerunTurn === task.request ? task.reruns + 1 : 1;
        task.rerunTurn = task.request;
        if (task.reruns === 3) await actions.release(await callerFor(task, 0), task);
      }
    },
  };

  async function check(task, via) {
    const found = await (await callerFor(task, via)).get(task.id);
    expect([stateOf(found), textsOf(found)]).toEqual([task.state, numbers(0, task.chunks)]);
  }

  for (const step of steps) {
    // Recent tasks are the likeliest to be still alive.
    let task = tasks.at(-1 - (step.pick % Math.min(tasks.length, 5)));
    if (step.kind === 'send') {
      task = { agent: step.rerunnable ? 'rerunnable' : 'scripted', chunks: 0 };
      tasks.push(task);
      await startTurn(await callerFor(task, step.via), task, step);
    } else if (task) await actions[step.kind](await callerFor(task, step.via), task, step);
    if (task) await check(task, step.pick);
  }
  for (const task of tasks) {
    await actions.cancel(await callerFor(task, 0), task);
    await check(task, 0);
  }
  for (const { task, seen, closedInOrder } of streams) {
    const isWhole = await closedInOrder;
    const { texts, state } = seenIn(seen);
    expect(texts).toEqual(numbers(0, task.chunks).slice(0, texts.length));
    if (isWhole && ENDED.includes(state)) expect([state, texts.length]).toEqual([task.state, task.chunks]);
  }
  for (const agent of ['scripted', 'rerunnable']) {
    const { totalSize } = await (await callerFor({ agent }, 0)).list();
    expect(totalSize).toBe(tasks.filter((task) => task.agent === agent).length);
  }
  // The host warns of each task that a kill made fail, and that replicas have no push secret. It must have nothing else to report.
  expect(
    w.errors
      .join('')
      .split('\n')
      .filter((line) => line && !/"state":"failed"|^Push notifications are off/.test(line)),
  ).toEqual([]);
  await server.kill();
}

test.each(databases)('random histories end as the model says, on $name', async (database) => {
  const histories = fc.array(anyStep, { minLength: 100, maxLength: 120 });
  await fc.assert(
    fc.property(histories, (steps) => play(steps, database)),
    { numRuns: Number(process.env.MODEL_RUNS ?? 2), endOnFailure: true, unbiased: true },
  );
});
