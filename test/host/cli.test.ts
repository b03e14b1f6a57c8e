import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, fixture, world } from './harness/index.js';

function citewire(...args) {
  return new Promise((resolve) => {
    execFile(process.execPath, [CLI, ...args], (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

test('the agent commands drive a task from its start to its end', async () => {
  const w = await world();
  const { host } = await w.host();
  const agent = (command, ...args) => citewire('agent', command, host.url, ...args);
  const json = async (...args) => JSON.parse((await agent(...args, '--json')).stdout);
  const steps = join(w.folder, 'steps.json');
  writeFileSync(steps, `\uFEFF${JSON.stringify({ steps: [['status', 'INPUT_REQUIRED', 'Which?']] })}`, 'utf16le');

  expect((await agent('card')).stdout).toMatch(/^Scripted 1.0.0\n.*JSONRPC.*obey/s);
  const said = await agent('send', 'Hello', '\x1b[2Jthere', '--binding', 'grpc');
  expect(said).toMatchObject({
    code: 0,
    stdout: 'You said: Hello \uFFFD[2Jthere\n',
    stderr: expect.stringMatching(/completed\n$/),
  });
  const { id, status } = await json('send', '--data', steps);
  expect(status.state).toBe('TASK_STATE_INPUT_REQUIRED');
  expect(await json('list', '--state', 'input-required')).toMatchObject({ totalSize: 1, tasks: [{ id }] });
  expect((await json('cancel', id)).status.state).toBe('TASK_STATE_CANCELED');
  expect(await agent('watch', id)).toMatchObject({ code: 1, stderr: expect.stringContaining('canceled') });
  expect(await agent('get', 'none')).toMatchObject({ code: 2, stderr: 'citewire: Task not found: none\n' });
});

test('serve says why it cannot start', async () => {
  const w = await world();
  const { host } = await w.host();
  const notes = join(w.folder, 'notes.mjs');
  writeFileSync(notes, '// Neither an agent nor a database, and long enough for SQLite to see that.\n'.repeat(9));
  const agent = ['--agent', fixture('scripted-agent.mjs')];
  for (const [args, message] of [
    [['--agent', notes], /must default-export/],
    [[...agent, '--db', notes], /Cannot open the database .*not a database/],
    [[...agent, '--db', w.db, '--port', new URL(host.url).port], /is in use/],
  ]) {
    expect(await citewire('serve', ...args)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  }
});

test('serve takes an agent that was compiled to CommonJS, and keeps its logging out of --json', async () => {
  const w = await world();
  const agent = join(w.folder, 'agent.cjs');
  writeFileSync(
    agent,
    `Object.defineProperty(exports, '__esModule', { value: true });
     console.log('Loading.');
     exports.default = { card: { name: 'Old' }, executor: { async execute() {} } };`,
  );
  const child = spawn(process.execPath, [CLI, 'serve', '--json', '--port', '0', '--db', w.db, '--agent', agent]);
  const exited = once(child, 'exit');
  onTestFinished(async () => void (child.kill() && (await exited)));
  const [[out], [logged]] = await Promise.all([once(child.stdout, 'data'), once(child.stderr, 'data')]);
  expect([JSON.parse(out).agents[0].name, String(logged)]).toEqual(['old', 'Loading.\n']);
});
