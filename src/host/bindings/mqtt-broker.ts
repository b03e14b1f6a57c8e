import type { Socket } from 'node:net';
import { connect, type IClientOptions, type MqttClient } from 'mqtt';

/** Room for a packet's topic and properties beside its payload. */
const PACKET_OVERHEAD = 4096;

export interface Broker {
  readonly client: MqttClient;
  /** The largest payload. A broker disconnects a client that sends more, and so ends all its other calls too. */
  readonly maxBytes: number;
}

/** Resolves once the broker has accepted the connection. The first attempt is not retried. */
export function connectBroker(url: string, options: IClientOptions): Promise<Broker> {
  // Without this, a broker keeps only a few messages in flight, and drops what overflows its queue.
  const properties = { receiveMaximum: 65_535 };
  const client = connect(url, { protocolVersion: 5, properties, connectTimeout: 10_000, ...options });
  client.on('connect', () => (client.stream as Socket).setNoDelay(true));
  return new Promise((resolve, reject) => {
    const fail = (cause?: Error) => {
      client.off('close', fail).end(true);
      const why = cause?.message || (cause as NodeJS.ErrnoException)?.code || 'it closed the connection';
      reject(new Error(`Cannot connect to the MQTT broker at ${new URL(url).host}: ${why}.`, { cause }));
    };
    client.on('error', () => {});
    client.once('error', fail).once('close', fail);
    client.once('connect', ({ properties }) => {
      client.off('error', fail).off('close', fail);
      resolve({ client, maxBytes: (properties?.maximumPacketSize ?? 2 ** 28) - PACKET_OVERHEAD });
    });
  });
}
