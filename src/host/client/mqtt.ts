import { randomUUID } from 'node:crypto';
import { isIPv6 } from 'node:net';
import type { TransportFactory } from '@a2a-js/sdk/client';
import type { IClientOptions } from 'mqtt';
import { connectBroker } from '../bindings/mqtt-broker.js';
import { MQTT_BINDING, TOPICS } from '../bindings/mqtt-protocol.js';
import { type Link, type LinkOptions, transportOver } from './link.js';
import { Connection } from './mqtt-connection.js';

export interface MqttClientOptions extends LinkOptions {
  mqtt?:
    | {
        /** The broker that `username` and `password` are for, such as `mqtts://broker.example:8883`. No other is shown them. */
        url?: string | undefined;
        username?: string | undefined;
        password?: string | undefined;
        /** This requester's `{org}/{unit}/{agent}`, under which its replies come. The default is random. */
        name?: string | undefined;
        /** How long to wait for a first reply before sending again. A later one may take twice as long. */
        replyMs?: number | undefined;
      }
    | undefined;
}

/** A card gives it, and must not be able to have us publish to any other topic of a broker. */
const REQUEST_TOPIC = /^\/(\$a2a\/v1\/request\/([\w.-]+\/[\w.-]+)\/[\w.-]+)$/;
const backgroundTimer: IClientOptions['timerVariant'] = {
  set: ((run: () => void, ms: number) => setInterval(run, ms).unref()) as never,
  clear: (timer) => clearInterval(timer),
};

/** A transport for the official SDK's client that speaks the MQTT binding. */
export function mqttTransport(address: string, options: MqttClientOptions = {}): TransportFactory {
  const url = URL.parse(address);
  const [, request, unit] = REQUEST_TOPIC.exec(url?.pathname ?? '') ?? [];
  if (!url || !request || !/^mqtts?:$/.test(url.protocol)) {
    throw new TypeError(`An MQTT interface needs an mqtt or mqtts URL that ends in a request topic: ${address}`);
  }
  const { url: ours, username, password, name = `${unit}/${randomUUID()}`, replyMs = 15_000 } = options.mqtt ?? {};
  if (!/^[\w.-]{1,128}(\/[\w.-]{1,128}){2}$/.test(name)) throw new TypeError('mqtt.name must be ORG/UNIT/NAME.');

  if ((username || password) && !ours) throw new TypeError('Set mqtt.url to the broker that the user name is for.');
  const isOurs = ours && new URL(ours).host === url.host && new URL(ours).protocol === url.protocol;
  const [checked] = options.addresses ?? [];
  const target = new URL(`${url.protocol}//${url.host}`);
  if (checked) target.hostname = isIPv6(checked) ? `[${checked}]` : checked;

  const open = async () => {
    const suffix = `${name}/${randomUUID()}`;
    const settings = {
      ...options.tls,
      ...(isOurs && { username, password }),
      ...(target.host !== url.host && { servername: url.hostname }),
      reconnectPeriod: 0,
      timerVariant: backgroundTimer,
    };
    const broker = await connectBroker(target.href, { ...settings, clientId: suffix });
    const reply = `${TOPICS}/reply/${suffix}`;
    // Ending the client is what fails a subscription that the broker never answers.
    broker.client.once('close', () => broker.client.end(true));
    await broker.client.subscribeAsync(reply, { qos: 1 }).catch((cause) => {
      broker.client.end(true);
      throw new Error(`The broker refused a subscription to ${reply}: ${cause.message}`, { cause });
    });
    return new Connection(broker, { request, reply }, replyMs);
  };
  let current: Connection | undefined;
  let opening: Promise<Connection> | undefined;
  async function* link(...[call, headers, signal]: Parameters<Link>) {
    if (!current?.isUsable) {
      opening ??= open().finally(() => {
        opening = undefined;
      });
      current = await opening;
    }
    yield* current.call(call, headers, signal);
  }
  return transportOver(link, MQTT_BINDING, options);
}
