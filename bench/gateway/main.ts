// What the gateway adds to a blocking call: npm run bench -- gateway [CALLS]
import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { SendMessageRequest } from '@a2a-js/sdk';
import { reportOf } from '../../src/api/a2a.js';
import { cite, createCapture } from '../../src/api/index.js';
import { connect } from '../../src/host/index.js';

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

const at = (times: number[], share: number) => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)] ?? 0;

/** On Linux, the milliseconds that the gateway's main thread has run for. A busy machine changes these least. */
function cpuTime(): number {
  const file = `/proc/${children.at(-1)?.pid}/schedstat`;
  return existsSync(file) ? Number.parseInt(readFileSync(file, 'utf8'), 10) / 1e6 : Number.NaN;
}

try {
  const sources = join(home, 'sources.jsonl');
  writeFileSync(sources, `${JSON.stringify({ url: capture.url, text: capture.text })}\n`);
  const upstream = await start('--import', 'tsx', 'bench/gateway/upstream.ts');
  const flags = ['--port', '0', '--json', '--offline', '--judge', 'none', '--sources', sources];
  const sides = [
    await connect(upstream),
    await connect(await start('dist/cli/main.js', 'gateway', upstream, ...flags)),
  ];
  const rows = [];
  for (const [name, parts, answer, expected] of CASES) {
    const times: [number[], number[]] = [[], []];
    let cpuBefore = 0;
    // The first half warms the code up.
    for (let call = -calls; call < calls; call++) {
      if (call === 0) cpuBefore = cpuTime();
      for (const [side, client] of sides.entries()) {
        const message = { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts };
        const request = SendMessageRequest.fromJSON({ message, metadata: { answer } });
        const began = performance.now();
        const task = await client.sendMessage(request);
        if (call >= 0) times[side]?.push(performance.now() - began);
        if (side === 1 && reportOf(task)?.summary.quoted !== expected)
          throw new Error(`${name}: a claim did not pass.`);
      }
    }
    const [direct, through] = times.map((each) => at(each, 0.5)) as [number, number];
    const figures = {
      direct,
      gateway: through,
      added: through - direct,
      'gateway p95': at(times[1], 0.95),
      'mean CPU': (cpuTime() - cpuBefore) / calls,
    };
    rows.push({
      name,
      ...Object.fromEntries(Object.entries(figures).map(([key, ms]) => [key, Number(ms.toFixed(2))])),
    });
  }
  console.log(`Median milliseconds of ${calls} calls on each side, interleaved.`);
  console.table(rows);
} finally {
  for (const child of children) child.kill('SIGKILL');
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
