import { randomUUID, randomUUIDv7 } from 'node:crypto';
import { encodeEvent, hostStatus } from '../../src/host/engine/events.js';
import { type Append, openStore } from '../../src/store/index.js';

const GROUP = 5000;
const COMPLETED = 3;

function shortTask(): Append {
  const ids = { id: randomUUIDv7(), contextId: randomUUIDv7() };
  const messageId = randomUUID();
  const body = JSON.stringify({ messageId, role: 'ROLE_USER', parts: [{ text: 'Hello' }] });
  const events = [
    encodeEvent({ kind: 'received', messageId, version: '1.0', rerunnable: false, body }),
    encodeEvent({ kind: 'artifact', artifact: { artifactId: 'answer' }, body: '{"text":"Hello to you."}' }),
    encodeEvent(hostStatus(ids, COMPLETED)),
  ];
  const scope = { agent: 'bench', tenant: '', caller: '' };
  const progress = { state: COMPLETED, statusAt: Date.now(), seq: events.length, size: events.join('').length };
  const after = { ...ids, ...scope, ...progress, fence: 1, writer: null };
  return { before: undefined, after, events, message: { key: ids.id, seq: 1 } };
}

/** Writes short, completed tasks straight to a store, and gives the ids of `samples` of them, evenly spread. */
export async function fill(db: string, tasks: number, samples: number): Promise<string[]> {
  const store = await openStore(db);
  const ids: string[] = [];
  for (let made = 0; made < tasks; made += GROUP) {
    const appends = Array.from({ length: Math.min(GROUP, tasks - made) }, shortTask);
    await Promise.all(appends.map((append) => store.append(() => append)));
    for (const { after } of appends) ids.push(after.id);
  }
  await store.close();
  return Array.from({ length: samples }, (_, n) => ids[Math.floor((n * tasks) / samples)] ?? '');
}
