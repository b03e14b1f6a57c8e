import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { pushNotifications } from '../../src/host/push/index.js';
import { openStore } from '../../src/store/index.js';
import { until } from '../host/harness/index.js';

export const SECRET = 'a secret that is for tests and no more';

/** The options of a host that pushes to this machine, and retries at once. */
export const pushing = (options = {}) => ({
  features: [pushNotifications({ secrets: [SECRET], allowLoopback: true, firstRetryMs: 2, ...options })],
});

export const to = (url, more = {}) => ({ taskPushNotificationConfig: { url, ...more } });

export async function listen(listener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** `answer` gives each request's status, or that and its headers. `accepted` has the bodies that got a 200. */
export async function webhook(answer = () => 200) {
  const [requests, accepted] = [[], []];
  const origin = await listen(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const seen = { path: request.url, headers: request.headers, body, at: Date.now() };
    requests.push(seen);
    const [status, headers] = [await answer(seen)].flat();
    if (status === 200) accepted.push(JSON.parse(body));
    response.writeHead(status, headers).end();
  });
  const gets = (state) =>
    until(() => {
      if (!JSON.stringify(accepted.at(-1) ?? '').includes(`TASK_STATE_${state}`)) throw new Error(`No ${state} yet.`);
      return accepted;
    });
  return { origin, url: `${origin}/hook`, requests, accepted, gets };
}

/** Runs a query on a test's database. */
export async function query(db, sql, parameters) {
  const store = await openStore(db);
  try {
    return await store.database.transaction((transaction) => transaction.query(sql, parameters));
  } finally {
    await store.close();
  }
}

/** Waits until no configuration is owed anything more. */
export const settled = (db) =>
  until(async () => {
    if ((await query(db, 'SELECT id FROM push_configs WHERE due_at IS NOT NULL')).length > 0) throw new Error('Open.');
  });
