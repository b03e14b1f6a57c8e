import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPushReceiver } from '../../src/host/index.js';
import { bindings, configFile, DONE, databases, numbers, START, until, world } from '../host/harness/index.js';
import { listen, SECRET, settled, to } from './harness.js';

const TASKS = 20;
/** With the Task, WORKING and COMPLETED, 50 notifications a task. */
const CHUNKS = 47;

test.each(databases)(
  '1,000 notifications arrive in order through 30% failures and kill -9, on $name',
  async (database) => {
    const w = await world(bindings[0], database);
    const args = ['--config', configFile({ push: { secrets: [SECRET], allowLoopback: true, firstRetryMs: 4 } })];
    const first = await w.serve(args);
    const host = await (await fetch(`${first.url}/.well-known/push-jwks.json`)).json();

    const rolls = await fc.sample(fc.noBias(fc.nat(99)), 5000);
    const [heard, refusals] = [new Map(), []];
    let [requests, failures, count] = [0, 0, 0];
    const url = await listen(async (request, response) => {
      const roll = rolls[requests++ % rolls.length];
      if (roll < 30) failures += 1;
      // A third are refused, a third cut off unread, and a third handled with the answer lost.
      if (roll < 10) return void response.writeHead(503).end();
      if (roll < 20) return void request.destroy();
      await receiver.listener(request, roll < 30 ? { writeHead: () => ({ end: () => response.destroy() }) } : response);
    });
    let killed;
    const receiver = createPushReceiver({
      host,
      url,
      onError: (error) => refusals.push(error.message),
      onNotification({ payload: { $case, value } }, { taskId }) {
        const gist =
          $case === 'artifactUpdate' ? value.artifact.parts[0].content.value : `${$case} ${value.status.state}`;
        heard.set(taskId, [...(heard.get(taskId) ?? []), gist]);
        if (++count === 500) killed = sent.then(() => first.kill());
      },
    });

    const sent = Promise.all(
      numbers(0, TASKS).map(() => first.a.send([...START, ['chunks', 0, CHUNKS], DONE], {}, to(url))),
    );
    await until(() => expect(killed).toBeDefined());
    await killed;
    expect(count).toBeLessThan(1000);
    await w.serve(args);
    await settled(w.db);

    const each = ['task 1', 'statusUpdate 2', ...numbers(0, CHUNKS), 'statusUpdate 3'];
    expect(Object.fromEntries(heard)).toEqual(Object.fromEntries((await sent).map(({ id }) => [id, each])));
    expect(count).toBe(1000);
    expect(failures / requests).toBeGreaterThan(0.25);
    expect(refusals.filter((message) => message !== 'aborted')).toEqual([]);
  },
);
