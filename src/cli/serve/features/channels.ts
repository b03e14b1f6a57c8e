import { z } from 'zod';
import type { Feature } from '../../../host/index.js';
import { timing } from '../../../host/push/options.js';
import { type ServeContext, section } from '../section.js';

const allowedOrigin = z.strictObject({ origin: z.string(), ca: z.string().optional(), proxy: z.string().optional() });
const access = z.strictObject({
  allowOrigins: z.array(z.union([z.string(), allowedOrigin])).optional(),
  allowLoopback: z.boolean().optional(),
});
const push = access.extend({
  ...timing.shape,
  enabled: z.boolean().default(true),
  secrets: z.array(z.string().min(32)).min(1).optional(),
  tenants: z.record(z.string(), access).optional(),
  proxy: z.string().optional(),
});

async function pushFeatures(settings: z.output<typeof push>, { db, log }: ServeContext): Promise<Feature[]> {
  if (!settings.enabled) return [];
  if (!settings.secrets && db.includes('://')) {
    log('Push notifications are off: with a database server, set push.secrets, the same on every host.');
    return [];
  }
  const [{ pushNotifications }, { secretsIn }] = await Promise.all([
    import('../../../host/push/index.js'),
    import('../../../host/push/secret-file.js'),
  ]);
  // The file is made only once the database, and so its folder, is there.
  return [(host) => pushNotifications({ ...settings, secrets: settings.secrets ?? secretsIn(`${db}-push.key`) })(host)];
}

export const channelsSection = section({
  settings: { push: push.prefault({}) },
  features: (settings, context) => pushFeatures(settings.push, context),
});
