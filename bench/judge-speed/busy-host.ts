import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { GetTaskRequest, SendMessageRequest, type Task, TaskState } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { asCitations, type Row } from '../judge/rows.js';

const PROGRAM = `
  const [{ createVerifier }, { startHost }, { verifierAgent }] = await Promise.all(
    ['citewire', 'citewire/host', './dist/agents/verifier.js'].map((name) => import(name)),
  );
  const [folder] = process.argv.slice(1);
  const verifier = await createVerifier({ sources: folder + '/sources.jsonl', offline: true });
  const card = { name: 'verifier', description: 'Checks claims.', version: '1' };
  const host = await startHost({ agents: [{ card, executor: verifierAgent(verifier) }], db: folder + '/tasks.db', port: 0 });
  process.stdout.write(host.url);`;

/** Polls a task, from another process, for as long as the host is judging its claims. */
export async function getTaskWhileJudging(rows: Row[]): Promise<Record<'calls' | 'median' | 'p99', number>> {
  const folder = mkdtempSync(join(tmpdir(), 'citewire-busy-'));
  const { claims, sources } = asCitations(rows);
  writeFileSync(join(folder, 'sources.jsonl'), sources.map((source) => JSON.stringify(source)).join('\n'));
  const host = spawn(process.execPath, ['--input-type=module', '-e', PROGRAM, folder], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const [url] = await Promise.race([once(host.stdout, 'data'), once(host, 'exit')]);
    const client = await new ClientFactory().createFromUrl(`${url}`);
    const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: claims.map((data) => ({ data })) };
    let task = (await client.sendMessage(
      SendMessageRequest.fromJSON({ message, configuration: { returnImmediately: true } }),
    )) as Task;
    const times: number[] = [];
    while ([TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING].includes(task.status?.state as TaskState)) {
      await setTimeout(10);
      const start = performance.now();
      task = await client.getTask(GetTaskRequest.fromJSON({ id: task.id, historyLength: 0 }));
      times.push(performance.now() - start);
    }
    if (task.status?.state !== TaskState.TASK_STATE_COMPLETED)
      throw new Error(`The task ended as ${JSON.stringify(task.status)}`);
    times.sort((a, b) => a - b);
    const at = (share: number) => times[Math.floor(share * times.length)] as number;
    return { calls: times.length, median: at(0.5), p99: at(0.99) };
  } finally {
    host.kill();
    rmSync(folder, { recursive: true, force: true });
  }
}
