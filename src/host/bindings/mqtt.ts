import { z } from 'zod';
import type { Feature } from '../feature.js';
import { isLoopback } from '../loopback.js';
import { MQTT_BINDING, TOPICS } from './mqtt-protocol.js';

const level = z.string().regex(/^[\w.-]{1,64}$/, 'must be up to 64 letters, digits, dots, hyphens and underscores');
const broker = z
  .string()
  .regex(/^mqtts?:\/\/[^/@?#]+\/?$/, 'must be mqtts://HOST:PORT or mqtt://HOST:PORT, with no user name or path')
  .refine(URL.canParse, 'must be a URL')
  .refine(
    (url) => !URL.canParse(url) || url.startsWith('mqtts:') || isLoopback(new URL(url).hostname),
    'must start with mqtts:// unless the broker is on this machine',
  );

export const mqttOptions = z.strictObject({
  url: broker,
  /** Where callers reach the broker, if that is not `url`. */
  publicUrl: broker.optional(),
  /** The topics' `{org}/{unit}`. Hosts with the same stand in for each other, so they must share a database. */
  org: level,
  unit: level,
  username: z.string().optional(),
  password: z.string().optional(),
  /** In PEM: the broker's certificate authority, and this host's certificate and key. */
  ca: z.string().optional(),
  cert: z.string().optional(),
  key: z.string().optional(),
});
export type MqttOptions = z.output<typeof mqttOptions>;

/** Serves every agent over MQTT 5 too, through a broker. */
export function mqttBinding(options: MqttOptions): Feature {
  const { error } = mqttOptions.safeParse(options);
  if (error) throw new RangeError(`The MQTT options are not valid:\n${z.prettifyError(error)}`);
  const { url, publicUrl = url, org, unit } = options;
  return async (host) => {
    const { Responder } = await import('./mqtt-responder.js');
    const responders = [...host.agents.keys()].map((agent) => new Responder(host, options, agent));
    return {
      interfaces: ({ name }, { tenant }) => [
        {
          url: new URL(`/${TOPICS}/request/${org}/${unit}/${name}`, publicUrl).href,
          protocolBinding: MQTT_BINDING,
          protocolVersion: '1.0',
          tenant,
        },
      ],
      async start() {
        for (const responder of responders) await responder.start();
      },
      async close() {
        await Promise.all(responders.map((responder) => responder.close()));
      },
    };
  };
}
