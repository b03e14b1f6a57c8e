import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { SendMessageRequest, type Task, TaskState } from '@a2a-js/sdk';
import { WebSocket } from 'ws';
import { handOff } from '../host/agent.js';
import { load } from '../host/load.js';
import { median } from '../host/servers.js';

// npm run bench -- bindings [--seconds 1] [--rounds 3] [--only TITLE] [--broker mqtt://127.0.0.1:1883]

const { values } = parseArgs({
  options: {
    seconds: { type: 'string', default: '1' },
    rounds: { type: 'string', default: '3' },
    broker: { type: 'string' },
    only: { type: 'string', default: '' },
  },
});
const CALLERS = 32;
const WARM_UP_ROUNDS = 2;
const CHUNKS = 2000;

const folder = mkdtempSync(join(tmpdir(), 'citewire-bench-'));
const args = [join(folder, 'tasks.db'), values.broker ?? ''];
const child = fork(join(import.meta.dirname, 'server.ts'), args, { execArgv: ['--import', 'tsx'] });
const [url] = (await once(child, 'message')) as [string];
const hostCpuMs = async (): Promise<number> => (await Promise.all([once(child, 'message'), child.send('cpu')]))[0][0];

/** Does some work over and over while `goOn` says so, and gives how many units were done. */
type Workload = (goOn: () => boolean) => Promise<number>;

const repeated =
  (callers: number, work: (caller: number) => Promise<number>): Workload =>
  async (goOn) => {
    let done = 0;
    const loop = async (_: unknown, caller: number) => {
      while (goOn()) {
        const units = await work(caller);
        done += units;
      }
    };
    await Promise.all(Array.from({ length: callers }, loop));
    return done;
  };

function check(isRight: boolean, units = 1): number {
  if (!isRight) throw new Error('A task did not complete, or not whole.');
  return units;
}

/** As bare as the HTTP client that it is compared with: prepared text, and one request at a time on each connection. */
const bareWebSocket: Workload = async (goOn) => {
  const template = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params: handOff('#') });
  const dial = () => new WebSocket(url.replace('http', 'ws'), 'a2a.v1', { headers: { 'a2a-version': '1.0' } });
  const sockets = Array.from({ length: CALLERS }, dial);
  await Promise.all(sockets.map((socket) => once(socket, 'open')));
  const done = await repeated(CALLERS, async (caller) => {
    const socket = sockets[caller] as WebSocket;
    socket.send(template.replace('#', randomUUID()));
    const reply = await new Promise<Buffer>((resolve) => socket.once('message', resolve));
    return check(reply.includes('TASK_STATE_COMPLETED'));
  })(goOn);
  for (const socket of sockets) socket.close();
  return done;
};

const { connect } = await import('#dist/host/index.js');
const names = ['JSONRPC', 'WebSocket', ...(values.broker ? ['MQTT'] : [])];
const clients = await Promise.all(names.map((binding) => connect(url, { binding })));
type Client = (typeof clients)[number];
const each = (workload: (client: Client) => Workload) =>
  Object.fromEntries(clients.map((client, index) => [names[index], workload(client)]));

const sends = (callers: number) => (client: Client) =>
  repeated(callers, async () => {
    const task = (await client.sendMessage(SendMessageRequest.fromJSON(handOff(randomUUID())))) as Task;
    return check(task.status?.state === TaskState.TASK_STATE_COMPLETED);
  });

const chunked = (chunks: number, configuration?: object) =>
  SendMessageRequest.fromJSON({
    message: { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text: String(chunks) }] },
    configuration,
  });

const streams = (client: Client) =>
  repeated(1, async () => {
    let events = 0;
    for await (const _ of client.sdk.sendMessageStream(chunked(CHUNKS))) events += 1;
    return check(events === CHUNKS + 3, events);
  });

const arrivals = new Map<string | undefined, () => void>();
const webhook = createServer((request, response) => {
  request.resume().on('end', () => arrivals.get(request.url)?.());
  response.end();
}).listen(0, '127.0.0.1');
await once(webhook, 'listening');
const pushes = repeated(CALLERS, async (caller) => {
  const taskPushNotificationConfig = { url: `http://127.0.0.1:${(webhook.address() as AddressInfo).port}/${caller}` };
  let left = 10;
  const arrived = new Promise<void>((resolve) => arrivals.set(`/${caller}`, () => --left || resolve()));
  await Promise.all([clients[0]?.sendMessage(chunked(7, { taskPushNotificationConfig })), arrived]);
  return 10;
});

const table: Record<string, Record<string, Workload>> = {
  'Tasks, 32 bare clients': {
    JSONRPC: (goOn) => load({ http: url, grpc: url }, 'JSONRPC', handOff, goOn),
    WebSocket: bareWebSocket,
  },
  'Tasks, our client, 32 at once': each(sends(CALLERS)),
  'Tasks, our client, one at a time': each(sends(1)),
  'Stream events, our client': each(streams),
  'Push notifications, 32 tasks at once': { Webhook: pushes },
};

async function measure(workload: Workload) {
  const [cpuBefore, start] = [await hostCpuMs(), performance.now()];
  const done = await workload(() => performance.now() - start < Number(values.seconds) * 1000);
  return { rate: (done * 1000) / (performance.now() - start), cpu: (((await hostCpuMs()) - cpuBefore) * 1000) / done };
}

console.log('| Workload | Binding | A second | Against JSON-RPC | Host CPU, µs each |\n|---|---|---:|---:|---:|');
for (const [title, workloads] of Object.entries(table)) {
  if (!title.includes(values.only)) continue;
  const sides = Object.entries(workloads).map(([name, run]) => ({
    name,
    run,
    rates: [] as number[],
    cpus: [] as number[],
  }));
  for (let round = 1 - WARM_UP_ROUNDS; round <= Number(values.rounds); round++) {
    for (const side of round % 2 ? sides : sides.toReversed()) {
      const { rate, cpu } = await measure(side.run);
      if (round > 0) side.rates.push(rate) && side.cpus.push(cpu);
    }
  }
  for (const { name, rates, cpus } of sides) {
    const ratio = sides.length > 1 ? (median(rates) / median(sides[0]?.rates ?? [])).toFixed(2) : '';
    console.log(`| ${title} | ${name} | ${Math.round(median(rates))} | ${ratio} | ${Math.round(median(cpus))} |`);
  }
}
webhook.close().closeAllConnections();
child.disconnect();
await once(child, 'exit');
rmSync(folder, { recursive: true });
