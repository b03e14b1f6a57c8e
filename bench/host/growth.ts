import { randomUUID } from 'node:crypto';
import { SendMessageRequest } from '@a2a-js/sdk';
import { connect } from '../../src/host/index.js';
import { handOff } from './agent.js';
import { fill } from './fill.js';
import { BINDINGS, load } from './load.js';
import { median, startServer } from './servers.js';

const saying = (text: string) => (messageId: string) => ({
  message: { messageId, role: 'ROLE_USER', parts: [{ text }] },
});
const megabytes = (bytes: number) => Math.round(bytes / 1e6);

/** The time from sending a message until our client has decoded the last of its chunks. */
export async function measureStreaming(most = 20_000): Promise<void> {
  const server = await startServer('citewire');
  const rows = [];
  for (const binding of BINDINGS) {
    const client = await connect(server.http, { binding });
    const row: Record<string, unknown> = { binding };
    for (const chunks of [most / 10, most / 2, most]) {
      const times = [];
      const before = await server.usage();
      for (let n = 0; n < 3; n++) {
        const start = performance.now();
        let seen = 0;
        for await (const { payload } of client.stream(SendMessageRequest.fromJSON(saying(`${chunks}`)(randomUUID())))) {
          if (payload?.$case === 'artifactUpdate') seen += 1;
        }
        if (seen !== chunks) throw new Error(`${seen} of ${chunks} chunks came over ${binding}.`);
        times.push(performance.now() - start);
      }
      row[`${chunks} chunks, ms`] = Math.round(median(times));
      if (chunks === most)
        row["host's CPU, ms"] = Math.round(((await server.usage()).cpuMs - before.cpuMs) / times.length);
    }
    rows.push(row);
  }
  await server.stop();
  console.table(rows);
}

/** Reads on a host with a thousand short tasks and on one with `many`, in turns. */
export async function measureReads(many = 1_000_000): Promise<void> {
  const SAMPLES = 300;
  const hosts = [];
  for (const size of [1000, many]) {
    const server = await startServer('citewire');
    const ids = await fill(server.db, size, SAMPLES);
    hosts.push({ server, ids });
  }
  const rows = [];
  for (const binding of BINDINGS) {
    const sides = await Promise.all(
      hosts.map(async ({ server, ids }) => ({ ids, client: await connect(server.http, { binding }), pageToken: '' })),
    );
    type Side = (typeof sides)[number];
    const reads = {
      GetTask: ({ client, ids }: Side, n: number) => client.get(ids[n] ?? ''),
      async ListTasks(side: Side) {
        side.pageToken = (await side.client.list({ pageToken: side.pageToken })).nextPageToken;
      },
    };
    for (const [operation, read] of Object.entries(reads)) {
      const times = sides.map((): number[] => []);
      for (let n = 0; n < SAMPLES; n++) {
        for (const [index, side] of sides.entries()) {
          const start = performance.now();
          await read(side, n);
          times[index]?.push(performance.now() - start);
        }
      }
      const [small = 0, large = 0] = times.map((each) => Number(median(each).toFixed(2)));
      rows.push({
        binding,
        operation,
        'ms at 1000': small,
        [`ms at ${many}`]: large,
        ratio: Number((large / small).toFixed(2)),
      });
    }
  }
  await Promise.all(hosts.map(({ server }) => server.stop()));
  console.table(rows);
}

/** The host's memory after each fifth of `tasks` hand-offs, a third of them on each binding. */
export async function measureMemory(tasks = 200_000): Promise<void> {
  const server = await startServer('citewire');
  const rows = [];
  let total = 0;
  for (let step = 0; step < 5; step++) {
    for (const binding of BINDINGS) total += await load(server, binding, handOff, (sent) => sent < tasks / 15);
    const { rss, heapUsed } = await server.usage(true);
    rows.push({ tasks: total, 'heap, MB': megabytes(heapUsed), 'resident, MB': megabytes(rss) });
  }
  await server.stop();
  console.table(rows);
}
