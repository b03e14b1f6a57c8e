import { z } from 'zod';
import { PushStore } from '../../store/push.js';
import type { Additions, HostParts } from '../feature.js';
import { PushConfigs } from './configs.js';
import { PushKeys } from './keys.js';
import { type PushOptions, timing as timingSchema } from './options.js';
import { Runner, SWEEP_MS } from './runner.js';
import { JWKS_PATH } from './signature.js';
import { Webhooks } from './webhooks.js';

export async function startPush(host: HostParts, options: PushOptions): Promise<Additions> {
  const { store, onError } = host;
  const { data: timing, error } = timingSchema.safeParse(options);
  if (!timing) throw new RangeError(`The push options are not valid:\n${z.prettifyError(error)}`);
  const unknown = Object.keys(options.tenants ?? {}).find((tenant) => !host.directory.has(tenant));
  if (unknown) throw new RangeError(`push.tenants names "${unknown}", which is not in tenants.`);
  const keys = new PushKeys(options.secrets ?? [], timing.keyLifetimeHours);
  const webhooks = new Webhooks(options);
  const parts = { store, configs: await PushStore.open(store.database), keys, webhooks, timing, onError };
  const runner = new Runner(parts);
  host.push = new PushConfigs(parts, runner);
  store.onCommit((written) => {
    for (const { after } of written ?? []) runner.wake(after.id);
  });
  return {
    capabilities: { pushNotifications: true },
    routes: [
      {
        method: 'GET',
        path: JWKS_PATH,
        access: 'public',
        handle: (exchange) =>
          exchange.send(200, 'application/jwk-set+json', keys.jwks, { 'cache-control': 'max-age=600' }),
      },
    ],
    start: () => host.schedule('push', SWEEP_MS, () => runner.sweep()),
    async close() {
      await runner.close();
      webhooks.close();
    },
  };
}
