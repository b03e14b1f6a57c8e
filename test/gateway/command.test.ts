import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Task } from '@a2a-js/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../src/host/index.js';
import { envelope, SOURCES } from '../mill.js';
import { requestOf, stateOf } from './set-up.js';
import { stockAgent } from './stock-agent.js';

const CLI = 'dist/cli/main.js';
const home = process.env.CITEWIRE_HOME as string;

const run = (...args) =>
  new Promise<{ code; stdout; stderr }>((resolve) =>
    execFile(process.execPath, [CLI, ...args], (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );

test('the command presents its token, rejects by its flag, and stores a record that audits', async () => {
  const before = ({ headers }, response, next) =>
    headers.authorization === 'Bearer letmein' ? next() : response.status(401).end();
  const upstream = await stockAgent((turn) => turn.answer(turn.parts), { before });
  const sources = join(home, 'sources.jsonl');
  writeFileSync(sources, SOURCES.map((source) => JSON.stringify(source)).join('\n'));
  const flags = ['--port', '0', '--json', '--offline', '--judge', 'none', '--reject', '--sources', sources];
  const child = spawn(process.execPath, [CLI, 'gateway', upstream.url, ...flags], {
    env: { ...process.env, CITEWIRE_TOKEN: 'letmein' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(async () => {
    upstream.close();
    if (child.kill()) await once(child, 'exit');
  });
  const [line] = await once(createInterface(child.stdout), 'line');
  const client = await connect(JSON.parse(line).url);
  const send = (data) => client.sendMessage(requestOf([{ text: data.claim }, { data }])) as Promise<Task>;

  expect(stateOf(await send(envelope({}, { supporting_excerpt: 'The kiln was sold.' })))).toBe('REJECTED');
  const bundle = join(home, 'bundle.json');
  expect(await run('export', (await send(envelope())).id, '--out', bundle)).toMatchObject({ code: 0 });
  const { intact, trusted, report } = JSON.parse((await run('audit', bundle, '--json')).stdout);
  expect([intact, trusted, report.summary.quoted]).toEqual([true, true, 1]);
  expect(report.custody.hops.map(({ agent }) => agent).slice(-3)).toEqual(['gateway', 'stock-agent', 'gateway']);
});

test('an address with no agent is named', async () => {
  const { url, close } = await stockAgent(() => {});
  onTestFinished(close);
  const { code, stderr } = await run('gateway', `${url}/absent`, '--port', '0', '--judge', 'none');
  expect([code, stderr]).toEqual([2, expect.stringContaining(`${url}/absent`)]);
});
