import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { audit, openRecords } from '../../src/api/records/index.js';
import { decodeEvent, isTerminal } from '../../src/host/engine/events.js';
import { openStore } from '../../src/store/index.js';
import { bindings, stateOf, until, world } from '../host/harness/index.js';
import { newPostgres } from '../host/harness/postgres.js';
import { envelope } from '../mill.js';
import { POSTGRES_BIN, startPostgres } from './server.js';

const FAULTS = Number(process.env.FAULTS ?? 50);
const LEASE_MS = 1200;
const CALLERS = 6;
const AGENT = ['--agent', join(import.meta.dirname, 'fixtures', 'citing-agent.mjs')];

const countsIn = (artifacts = []) =>
  artifacts.flatMap(({ artifactId, parts }) => (artifactId === 'count' ? parts.map(({ data }) => data.n) : []));

test.skipIf(!POSTGRES_BIN)(
  `three replicas on PostgreSQL under load lose nothing through ${FAULTS} faults`,
  { timeout: 900_000 },
  async () => {
    const server = await startPostgres();
    onTestFinished(() => server.remove());
    const db = newPostgres(server.url, LEASE_MS);
    const w = await world(bindings[0], { create: async () => db });
    const start = async () => {
      const replica = await w.serve(AGENT);
      return { ...replica, citing: await replica.callerOf('citing') };
    };
    const replicas = await Promise.all([start(), start(), start()]);

    /** By task id: each sequence of chunks that a stream delivered, and each terminal state that anyone was told. */
    const told = new Map();
    let messages = 0;
    let running = true;
    let turn = 0;
    /** Tries one replica after another, as a client behind a load balancer does. */
    async function persist(call) {
      for (let attempt = 0; attempt < 2000; attempt++) {
        try {
          return await call(replicas[turn++ % 3].citing);
        } catch (error) {
          // Only a dead connection or a retryable refusal is allowed.
          if (error.reason !== undefined && error.reason !== 'UNAVAILABLE') throw error;
          await sleep(50);
        }
      }
      throw new Error('No replica answered.');
    }
    async function follow(id, caller) {
      const { streams, states } = told.get(id);
      const seen = [];
      streams.push(seen);
      try {
        for await (const { task, artifactUpdate, statusUpdate } of (await caller.subscribe(id)).events) {
          seen.push(...countsIn(task?.artifacts ?? (artifactUpdate && [artifactUpdate.artifact])));
          const state = statusUpdate && stateOf(statusUpdate);
          if (state && state !== 'WORKING') return states.push({ state, seen });
        }
      } catch (error) {
        if (error.reason !== 'UNSUPPORTED_OPERATION') throw error;
        const task = await caller.get(id);
        return states.push({ state: stateOf(task), seen: countsIn(task.artifacts) });
      }
      throw new Error('The stream ended early.');
    }
    async function load() {
      while (running) {
        const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ data: envelope() }] };
        const number = messages++;
        const { task } = await persist(
          async (caller) =>
            (await caller.call('SendMessage', { message, configuration: { returnImmediately: true } })).result,
        );
        told.set(task.id, { streams: [countsIn(task.artifacts)], states: [] });
        const cancel = async (caller) => {
          await sleep(number % 500);
          const canceled = await caller
            .cancel(task.id)
            .catch((error) => (error.reason === 'TASK_NOT_CANCELABLE' ? undefined : Promise.reject(error)));
          if (canceled) told.get(task.id).states.push({ state: stateOf(canceled), seen: countsIn(canceled.artifacts) });
        };
        await Promise.all([
          persist((caller) => follow(task.id, caller)),
          persist((caller) => follow(task.id, caller)),
          number % 7 === 0 && persist(cancel),
        ]);
      }
    }
    const loads = Promise.all(Array.from({ length: CALLERS }, load));
    loads.catch(() => {
      running = false;
    });

    const faults = {
      async kill(at) {
        await replicas[at].kill();
        replicas[at] = await start();
      },
      async freeze(at) {
        replicas[at].child.kill('SIGSTOP');
        await sleep(LEASE_MS * 2);
        replicas[at].child.kill('SIGCONT');
      },
      async restart() {
        await server.crash();
        await server.start();
      },
    };
    const fault = fc.tuple(fc.constantFrom(...Object.keys(faults)), fc.nat(2), fc.integer({ min: 100, max: 700 }));
    for (const [kind, at, pause] of await fc.sample(fault, FAULTS)) {
      await sleep(pause);
      if (running) await faults[kind](at);
    }
    running = false;
    await loads;

    const store = await openStore(db);
    const records = await openRecords({ db: store });
    onTestFinished(async () => void (await Promise.resolve(records.close()).then(() => store.close())));
    await until(async () => expect(await store.inProgress()).toEqual([]));
    // A message that was retried made one task.
    expect((await persist((caller) => caller.list())).totalSize).toBe(messages);
    const outcomes = { COMPLETED: 0, CANCELED: 0, FAILED: 0, rerun: 0 };
    for (const [id, { streams, states }] of told) {
      const [log] = (await store.logs(await store.tasksOfAnyScope([id]))).map((lines) => lines.map(decodeEvent));
      const task = await persist((caller) => caller.get(id));
      const counts = countsIn(task.artifacts);
      expect(counts).toEqual(Array.from({ length: stateOf(task) === 'COMPLETED' ? 12 : counts.length }, (_, n) => n));
      expect(log.filter(({ kind, state }) => kind === 'status' && isTerminal(state))).toEqual([log.at(-1)]);
      for (const seen of streams) expect(seen).toEqual(counts.slice(0, seen.length));
      for (const ending of states) expect(ending).toEqual({ state: stateOf(task), seen: counts });
      outcomes[stateOf(task)]++;
      if (log.some(({ kind }) => kind === 'rerun')) outcomes.rerun++;
      if (stateOf(task) !== 'COMPLETED') continue;
      const bundle = await records.export(id);
      expect(await audit(bundle, { keyring: records.keyring })).toMatchObject({
        problems: [],
        intact: true,
        trusted: true,
        report: { summary: { quoted: 1 } },
      });
      // The record is of the run whose answer the task holds.
      expect(JSON.stringify(task)).toContain(bundle.receipts.at(-1));
    }
    process.stderr.write(`${FAULTS} faults, ${messages} tasks: ${JSON.stringify(outcomes)}\n`);
    expect(Math.min(outcomes.COMPLETED, outcomes.CANCELED, outcomes.rerun)).toBeGreaterThan(0);
  },
);
