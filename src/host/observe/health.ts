import type { Feature } from '../feature.js';
import { within } from '../within.js';

/** A database that takes longer than this to answer counts as away. */
const READY_MS = 2000;

/** `/healthz` says that the process runs. `/readyz` says that it should be sent requests. */
export const healthFeature: Feature = ({ store, engine }) => {
  async function obstacle(): Promise<string | undefined> {
    if (engine.isDraining) return 'The host is shutting down.';
    let answered = false;
    const probe = store.database.query('SELECT 1').then(() => {
      answered = true;
    });
    await within(READY_MS, probe).catch(() => {});
    return answered ? undefined : 'The host cannot reach its database.';
  }
  const headers = { 'cache-control': 'no-store' };
  return {
    routes: [
      {
        method: 'GET',
        path: '/healthz',
        access: 'probe',
        handle: (exchange) => exchange.send(200, 'text/plain', 'ok\n', headers),
      },
      {
        method: 'GET',
        path: '/readyz',
        access: 'probe',
        async handle(exchange) {
          const reason = await obstacle();
          exchange.send(reason ? 503 : 200, 'text/plain', `${reason ?? 'ok'}\n`, headers);
        },
      },
    ],
  };
};
