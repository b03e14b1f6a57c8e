import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { envelopesOf, parcelOf } from '../../src/a2a/parts.js';
import { builtInAgents } from '../../src/agents/index.js';
import { connect, startHost } from '../../src/host/index.js';
import { EXAMPLES, folderWith } from './folders.js';

const CLI = join(import.meta.dirname, '../../dist/cli/main.js');
const QUESTION = 'How long does the crossing take?';

function run(cwd, ...args) {
  const env = { ...process.env, CITEWIRE_HOME: '' };
  return spawnSync(process.execPath, [CLI, 'ask', ...args], { cwd, env, encoding: 'utf8' });
}

test('the task is there after a restart, through GetTask and ListTasks', async () => {
  const cwd = folderWith();
  const { status, stdout } = run(cwd, QUESTION, '--docs', EXAMPLES, '--json');
  const { answer, envelopes, report, taskId, writerTaskId } = JSON.parse(stdout);
  expect([status, report.summary.verified]).toEqual([0, 1]);

  const team = await builtInAgents();
  const host = await startHost({ agents: team.agents, db: join(cwd, '.citewire/tasks.db'), port: 0 });
  onTestFinished(() => host.close().then(team.close));
  for (const [url, id] of [
    [host.url, taskId],
    [host.agentUrl('writer'), writerTaskId],
  ]) {
    const client = await connect(url);
    for (const task of [await client.get(id), (await client.list()).tasks[0]]) {
      expect([parcelOf(task).text, envelopesOf(task)]).toEqual([answer, envelopes]);
    }
  }
});

test('every command finds the database that CITEWIRE_DB names', () => {
  const cwd = folderWith();
  const env = { ...process.env, CITEWIRE_HOME: '', CITEWIRE_DB: join(cwd, 'named.db') };
  const cli = (...args) =>
    execFileSync(process.execPath, [CLI, ...args], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  const { taskId } = JSON.parse(cli('ask', QUESTION, '--docs', EXAMPLES, '--json'));
  cli('export', taskId, '--out', 'first.json');
  cli('db', 'backup', 'copy.db');
  cli('export', taskId, '--out', 'second.json', '--db', 'copy.db');
  const made = ['named.db', 'second.json', '.citewire/tasks.db'].map((name) => existsSync(join(cwd, name)));
  expect(made).toEqual([true, true, false]);
});

test('a person sees the claim, its verdict, its source, and what could not be read', () => {
  const cwd = folderWith({
    'docs/times.txt': 'The crossing takes 35 minutes.',
    'docs/broken.docx': 'PK\x03\x04 cut off',
  });
  const { status, stdout, stderr } = run(cwd, QUESTION, '--docs', 'docs');
  expect(stdout).toMatch(/takes 35 minutes\. \[1\]\s+verified[\s\S]*docs\/times\.txt/);
  expect(stderr).toMatch(/Not searched: .*broken\.docx/);
  expect(status).toBe(0);
});

test.each([
  [['Who is the king of France?', '--docs', EXAMPLES], 1, /hold no answer/],
  [[QUESTION, '--docs', '.'], 1, /no documents/],
  [[QUESTION], 2, /--docs/],
  [[QUESTION, '--docs', 'nowhere'], 2, /no folder or file at .*nowhere/],
  [[QUESTION, '--docs', EXAMPLES, '--model', 'gpt'], 2, /names no model/],
])('%j exits %i and says why', (args, code, message) => {
  const { status, stdout, stderr } = run(folderWith(), ...args);
  expect(stdout + stderr).toMatch(message);
  expect(status).toBe(code);
});
