import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { mqttBinding, mqttOptions } from '../../../host/bindings/mqtt.js';
import { webSocketBinding } from '../../../host/bindings/websocket.js';
import type { Feature } from '../../../host/index.js';
import { timing } from '../../../host/push/options.js';
import { isPostgresUrl } from '../../../store/postgres/location.js';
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

const readPem = (file: string | undefined, { path }: ServeContext) => file && readFileSync(path(file), 'utf8');

function withCertificates(given: z.output<typeof access>, context: ServeContext) {
  const allowOrigins = given.allowOrigins?.map((each) =>
    typeof each === 'string' ? each : { ...each, ca: readPem(each.ca, context) },
  );
  return { ...given, allowOrigins };
}

async function pushFeatures(settings: z.output<typeof push>, context: ServeContext): Promise<Feature[]> {
  const { db, log } = context;
  if (!settings.enabled) return [];
  if (!settings.secrets && isPostgresUrl(db)) {
    log('Push notifications are off: with a database server, set push.secrets, the same on every host.');
    return [];
  }
  const [{ pushNotifications }, { secretsIn }] = await Promise.all([
    import('../../../host/push/index.js'),
    import('../../../host/push/secret-file.js'),
  ]);
  const tenants = Object.entries(settings.tenants ?? {}).map(([name, each]) => [name, withCertificates(each, context)]);
  const options = { ...settings, ...withCertificates(settings, context), tenants: Object.fromEntries(tenants) };
  // The file is made only once the database, and so its folder, is there.
  return [(host) => pushNotifications({ ...options, secrets: settings.secrets ?? secretsIn(`${db}-push.key`) })(host)];
}

export const channelsSection = section({
  settings: { push: push.prefault({}), websocket: z.boolean().default(true), mqtt: mqttOptions.optional() },
  async features({ push, websocket, mqtt }, context) {
    const features = await pushFeatures(push, context);
    if (websocket) features.push(webSocketBinding());
    if (mqtt) {
      const [ca, cert, key] = [mqtt.ca, mqtt.cert, mqtt.key].map((file) => readPem(file, context));
      features.push(mqttBinding({ ...mqtt, ca, cert, key }));
    }
    return features;
  },
});
