// What the gateway adds to a blocking call: npm run bench -- gateway [CALLS]
import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { SendMessageRequest } from '@a2a-js/sdk';
import { reportOf } from '../../src/api/a2a.js';
import { cite, createCapture } from '../../src/api/index.js';
import { type AgentClient, connect } from '../../src/host/index.js';
import { median } from '../host/servers.js';

const calls = Number(process.argv.find((argument) => /^\d+$/.test(argument)) ?? 500);
const home = mkdtempSync(join(tmpdir(), 'citewire-bench-'));
const children: ChildProcess[] = [];

async function start(...args: string[]) {
  const env = { ...process.env, CITEWIRE_HOME: home };
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  children.push(child);
  for await (const line of createInterface(child.stdout)) return JSON.parse(line).url as string;
  throw new Error(`${args.join(' ')} did not start.`);
}

const claims = Array.from({ length: 10 }, (_, n) => `Shaft ${n + 1} gave ${n + 40} tonnes of ore in October.`);
const capture = createCapture({ url: 'https://mill.example/q3', text: claims.join(' ') });
const envelopes = claims.map((claim) => cite({ claim, passages: [{ capture, quote: claim }], confidence: 0.9 }));
const cited = (count: number) => [
  { text: claims.slice(0, count).join(' ') },
  ...envelopes.slice(0, count).map((data) => ({ data })),
];
const CASES = [
  ['no claim', [{ text: 'Go.' }], [{ data: { order: 7 } }], 0],
  ['1 claim out', [{ text: 'Go.' }], cited(1), 1],
  ['10 claims out', [{ text: 'Go.' }], cited(10), 10],
  ['10 claims in and out', cited(10), cited(10), 10],
] as const;

/** V8 optimises a function only after thousands of calls, and most of the gateway's run once a call. */
const WARM_UP = 1000;

/** Median milliseconds on each side: directly, through the bare proxy and through the gateway. They take turns. */
async function measure(sides: AgentClient[], [name, parts, answer, expected]: (typeof CASES)[number], count: number) {
  const times = sides.map((): number[] => []);
  for (let call = 0; call < count; call++) {
    for (const [side, client] of sides.entries()) {
      const message = { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts };
      const request = SendMessageRequest.fromJSON({ message, metadata: { answer } });
      const began = performance.now();
      const task = await client.sendMessage(request);
      times[side]?.push(performance.now() - began);
      if (side === 2 && reportOf(task)?.summary.quoted !== expected) throw new Error(`${name}: a claim did not pass.`);
    }
  }
  const [direct = 0, bare = 0, gateway = 0] = times.map(median);
  const figures = { direct, 'a bare proxy adds': bare - direct, 'the gateway adds': gateway - direct };
  return { name, ...Object.fromEntries(Object.entries(figures).map(([key, ms]) => [key, Number(ms.toFixed(1))])) };
}

try {
  const sources = join(home, 'sources.jsonl');
  writeFileSync(sources, `${JSON.stringify({ url: capture.url, text: capture.text })}\n`);
  const upstream = await start('--import', 'tsx', 'bench/gateway/upstream.ts');
  const flags = ['--port', '0', '--json', '--offline', '--judge', 'none', '--sources', sources];
  const bare = await start('--import', 'tsx', 'bench/gateway/bare-proxy.ts', upstream, join(home, 'bare.log'));
  const gateway = await start('dist/cli/main.js', 'gateway', upstream, ...flags);
  const sides = await Promise.all([upstream, bare, gateway].map((url) => connect(url)));
  const rows = [{ ...(await measure(sides, CASES[2], calls)), name: '10 claims out, from a cold start' }];
  for (const each of CASES) await measure(sides, each, WARM_UP);
  for (const each of CASES) rows.push(await measure(sides, each, calls));
  console.log(`Median milliseconds of ${calls} calls on each side, interleaved.`);
  console.table(rows);
} finally {
  for (const child of children) child.kill('SIGKILL');
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
