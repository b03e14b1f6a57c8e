import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { SendMessageRequest } from '@a2a-js/sdk';
import { connect } from 'citewire/host';

const EVENTS = 500;

async function startReplica(db: string) {
  const child = fork(join(import.meta.dirname, 'ticking-replica.ts'), [db], { execArgv: ['--import', 'tsx'] });
  const [url] = await once(child, 'message');
  return { client: await connect(url), stop: () => child.disconnect() };
}

/** From an executor's `publish` on one replica to a subscriber of another, on the machine's one monotonic clock. */
export async function measureLatency(db: string): Promise<void> {
  const [running, watching] = await Promise.all([startReplica(db), startReplica(db)]);
  const message = { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text: String(EVENTS) }] };
  const task = await running.client.sendMessage(
    SendMessageRequest.fromJSON({ message, configuration: { returnImmediately: true } }),
  );
  const delays: number[] = [];
  for await (const { payload } of watching.client.watch((task as { id: string }).id)) {
    for (const { content } of payload?.$case === 'artifactUpdate' ? (payload.value.artifact?.parts ?? []) : []) {
      delays.push(Number(process.hrtime.bigint() - BigInt(content?.value)) / 1e6);
    }
  }
  running.stop();
  watching.stop();
  delays.sort((a, b) => a - b);
  const at = (share: number) => Number(delays[Math.floor(delays.length * share)]?.toFixed(1));
  console.table([{ events: delays.length, 'median ms': at(0.5), '99th percentile ms': at(0.99) }]);
}
