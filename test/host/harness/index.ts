import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, onTestFinished, vi } from 'vitest';
import { fetchCard, startHost } from '../../../src/host/index.js';
import rerunnable from '../fixtures/rerunnable-agent.mjs';
import scripted from '../fixtures/scripted-agent.mjs';
import { bindings } from './bindings.js';
import { databases } from './databases.js';

export { bindings, databases, rerunnable, scripted };

export const CLI = join(import.meta.dirname, '../../../dist/cli/main.js');
export const fixture = (name) => join(import.meta.dirname, '../fixtures', name);

export const START = [['task'], ['status', 'WORKING']];
export const DONE = ['status', 'COMPLETED'];

export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });
export const stateOf = (task) => task.status.state.replace('TASK_STATE_', '');
export const textsOf = (task) => (task.artifacts ?? []).flatMap(({ parts }) => parts.map(({ text }) => text));
export const numbers = (from, to) => Array.from({ length: to - from }, (_, n) => String(from + n));

/** A SendMessageRequest that has the scripted agent take these steps. */
export function script(steps, message = {}, configuration = undefined) {
  return {
    message: { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ data: { steps } }], ...message },
    configuration,
  };
}

export async function collect(events) {
  const all = [];
  for await (const event of events) all.push(event);
  return all;
}

/** Every text that a stream delivered, in its first Task or in updates, and the last state. */
export function seenIn(events) {
  const texts = events.flatMap(({ task, artifactUpdate }) =>
    textsOf(task ?? { artifacts: artifactUpdate && [artifactUpdate.artifact] }),
  );
  return { texts, state: stateOf(events.map(({ task, statusUpdate }) => task ?? statusUpdate).findLast(Boolean)) };
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'citewire-host-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function configFile(config) {
  const file = join(scratchFolder(), 'config.json');
  writeFileSync(file, JSON.stringify(config));
  return file;
}

async function callerOf(binding, url) {
  const { supportedInterfaces } = await fetchCard(url);
  const caller = await binding.open(
    supportedInterfaces.find(({ protocolBinding }) => protocolBinding === (binding.uri ?? binding.name)),
  );
  onTestFinished(() => caller.close());
  const result = async (...args) => (await caller.call(...args)).result;
  return {
    ...caller,
    send: async (...args) => (await result('SendMessage', script(...args))).task,
    /** Starts a task without waiting for it. */
    begin: async (steps, message) =>
      (await result('SendMessage', script(steps, message, { returnImmediately: true }))).task,
    get: (id, more) => result('GetTask', { id, ...more }),
    list: (params = {}) => result('ListTasks', params),
    cancel: (id) => result('CancelTask', { id }),
    subscribe: (id) => caller.stream('SubscribeToTask', { id }),
    /** Waits until a task is in a state and has at least so many chunks. */
    reaches: (id, state, chunks = 0) =>
      until(async () => {
        const task = await result('GetTask', { id });
        if (stateOf(task) !== state || textsOf(task).length < chunks) throw new Error(`Still ${stateOf(task)}.`);
        return task;
      }),
  };
}

/** One test's database, with ways to start hosts on it and to signal to their agents. All ends with the test. */
export async function world(binding = bindings[0], database = databases[0]) {
  const folder = scratchFolder();
  const db = await database.create(folder);
  const errors = [];
  const withCallers = async (url) => ({
    a: await callerOf(binding, url),
    callerOf: (name, via = binding) => callerOf(via, `${url}/agents/${name}`),
  });
  return {
    db,
    folder,
    errors,
    /** A file that the agent waits for, or notes things in. */
    signal() {
      const file = join(folder, randomUUID());
      const count = () => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').length - 1 : 0);
      return { file, open: () => writeFileSync(file, ''), count };
    },
    /** A host in this process. `a` calls its first agent. */
    async host({ limits, features = [], ...options } = {}) {
      const needed = await binding.prepare?.();
      const onError = (error) => errors.push(error);
      const host = await startHost({
        agents: [scripted, rerunnable],
        db,
        port: 0,
        onError,
        limits: { drainMs: 0, ...limits },
        features: needed ? [...features, needed.feature] : features,
        ...options,
      });
      onTestFinished(() => host.close());
      return { host, ...(await withCallers(host.url)) };
    },
    /** `citewire serve` in a process of its own. `prefix` is a command to run it under. */
    async serve(args = [], prefix = [], names = ['scripted', 'rerunnable']) {
      const agents = names.flatMap((name) => ['--agent', fixture(`${name}-agent.mjs`)]);
      const config = (await binding.prepare?.())?.config;
      const [command, ...rest] = [
        ...prefix,
        process.execPath,
        CLI,
        'serve',
        '--json',
        '--port',
        '0',
        '--db',
        db,
        ...agents,
        ...(config ? ['--config', configFile(config)] : []),
        ...args,
      ];
      const child = spawn(command, rest, { stdio: ['ignore', 'pipe', 'pipe'] });
      child.stderr.on('data', (text) => errors.push(String(text)));
      const exited = once(child, 'exit');
      const kill = (signal = 'SIGKILL') => {
        child.kill(signal);
        return exited;
      };
      onTestFinished(() => kill().then(() => {}));
      const failed = exited.then(() => Promise.reject(new Error(`The host exited: ${errors.join('')}`)));
      const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), failed]);
      const { url } = JSON.parse(line);
      return { url, child, kill, exited, ...(await withCallers(url)) };
    },
  };
}

/** Declares a suite once for each binding on each database. */
export function everywhere(suite) {
  for (const database of databases) {
    for (const binding of bindings) {
      describe(`${binding.name} on ${database.name}`, () => suite(() => world(binding, database), binding, database));
    }
  }
}
