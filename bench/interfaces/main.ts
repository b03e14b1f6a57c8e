import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { SendMessageRequest, type Task } from '@a2a-js/sdk';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { createVerifier, type Report } from 'citewire';
import { reportOf } from 'citewire/a2a';
import { connect } from 'citewire/host';
import { median } from '../host/servers.js';

// One job, checking a Markdown answer's quotes, through each interface that offers it.

const SIZES = [1, 2000];
const ROUNDS = 7;
const CLI = 'dist/cli/main.js';

const home = mkdtempSync(join(tmpdir(), 'citewire-bench-'));
const env = { ...process.env, CITEWIRE_HOME: home } as Record<string, string>;
const fact = (n: number) => `Shaft ${n} gave ${n + 40} tonnes of ore in October`;
const sources = join(home, 'sources.jsonl');
const lines = Array.from({ length: 100 }, (_, page) => {
  const text = Array.from({ length: 20 }, (_, n) => `${fact(page * 20 + n)}.`).join(' ');
  return JSON.stringify({ url: `https://mill.example/${page}`, text });
});
writeFileSync(sources, lines.join('\n'));
const answerOf = (claims: number) =>
  Array.from(
    { length: claims },
    (_, n) => `It says "${fact(n)}" ([report](https://mill.example/${Math.floor(n / 20)})).`,
  ).join('\n\n');

async function timed(work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let round = -1; round < ROUNDS; round++) {
    const start = performance.now();
    await work();
    if (round >= 0) times.push(performance.now() - start);
  }
  return Number(median(times).toFixed(1));
}

const flags = ['--sources', sources, '--offline', '--judge', 'none'];
const run = (args: string[], input?: string) =>
  spawnSync(process.execPath, args, { env, input, maxBuffer: 2 ** 30 }).stdout.toString();
const verifier = await createVerifier({ sources, offline: true, judge: 'none' });
const server = spawn(process.execPath, [CLI, 'serve', '--json', '--port', '0', ...flags], {
  env,
  stdio: ['ignore', 'pipe', 'inherit'],
});
const mcp = new Client({ name: 'bench', version: '1' });
try {
  const { url } = JSON.parse((await once(createInterface(server.stdout), 'line'))[0]);
  await mcp.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', ...flags], env }));
  const interfaces: Record<string, (answer: string) => Promise<Report | undefined>> = {
    library: (answer) => verifier.verify(answer),
    'command, as a whole process': async (answer) => JSON.parse(run([CLI, 'verify', '-', '--json', ...flags], answer)),
    'MCP tool': async (answer) =>
      (await mcp.callTool({ name: 'verify_answer', arguments: { answer } })).structuredContent as Report,
  };
  const taskIds = new Map<string, string>();
  for (const binding of ['JSONRPC', 'HTTP+JSON', 'GRPC', 'WebSocket']) {
    const client = await connect(`${url}/agents/verifier/`, { binding });
    interfaces[`verifier agent, ${binding}`] = async (text) => {
      const message = { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text }] };
      const task = (await client.sendMessage(SendMessageRequest.fromJSON({ message }))) as Task;
      taskIds.set(text, task.id);
      return reportOf(task);
    };
  }

  const rows: Record<string, Record<string, number>> = {};
  for (const size of SIZES) {
    const answer = answerOf(size);
    const note = async (name: string, work: () => Promise<unknown>) => {
      rows[name] = { ...rows[name], [`${size} claims, ms`]: await timed(work) };
    };
    for (const [name, check] of Object.entries(interfaces)) {
      await note(name, async () => {
        if ((await check(answer))?.summary.quoted !== size) throw new Error(`${name} did not pass ${size} claims.`);
      });
    }
    await note("console, a task's page", async () => {
      const page = await (await fetch(`${url}/console/view/task?id=${taskIds.get(answer)}`)).text();
      if (!page.includes(`id="claim-${size}"`)) throw new Error('The page lacks a claim.');
    });
  }
  console.table(rows);
  console.table({
    'node alone, ms': await timed(() => run(['-e', '0'])),
    '--help, ms': await timed(() => run([CLI, '--help'])),
  });
} finally {
  server.kill('SIGKILL');
  await Promise.all([mcp.close(), verifier.close()]);
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
// The clients keep their connections open.
process.exit();
