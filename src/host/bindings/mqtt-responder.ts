import { randomUUID } from 'node:crypto';
import type { IPublishPacket } from 'mqtt';
import type { HostParts } from '../feature.js';
import { isLoopback } from '../loopback.js';
import { Refusal } from '../protocol/errors.js';
import { isObject } from '../protocol/requests.js';
import { within } from '../within.js';
import { idOf, parseEnvelope } from './json-rpc.js';
import type { MqttOptions } from './mqtt.js';
import { type Broker, connectBroker } from './mqtt-broker.js';
import { MqttCall } from './mqtt-call.js';
import { PROPERTY_NAMES, TOPICS } from './mqtt-protocol.js';
import { lastReplies, parseMessage } from './multiplexed.js';

/** The requester chooses it, and the host publishes with its own rights, so it can lead nowhere but to replies. */
const REPLY_TOPIC = /^\$a2a\/v1\/reply(\/[\w.-]{1,128}){1,8}$/;
const MAX_CORRELATION_BYTES = 256;
const MAX_ID_LENGTH = 256;
const GOODBYE_MS = 2000;
const HEADER_NAMES = new Map(Object.entries(PROPERTY_NAMES).map(([header, property]) => [property, header]));

const presence = (status: string, source: string, instance: string) => ({
  contentType: 'application/json',
  userProperties: { 'a2a-status': status, 'a2a-status-source': source, 'a2a-instance': instance },
});

function headersOf({ properties }: IPublishPacket): Record<string, string> {
  return Object.fromEntries(
    Object.entries(properties?.userProperties ?? {}).map(([key, value]) => {
      const name = key.toLowerCase();
      return [HEADER_NAMES.get(name) ?? name, String(value)];
    }),
  );
}

/** One agent's connection to the broker. Each has its own, since a connection has one last will. */
export class Responder {
  readonly #instance = randomUUID();
  readonly #name: string;
  /** By control topic. */
  readonly #calls = new Map<string, MqttCall>();
  /** The reply paths in use, by which a request that the broker delivers twice is known. */
  readonly #paths = new Set<string>();
  #broker: Broker | undefined;
  #card = '';
  #isActive = true;
  #isClosing = false;

  constructor(
    private readonly host: HostParts,
    private readonly options: MqttOptions,
    private readonly agent: string,
  ) {
    this.#name = `${options.org}/${options.unit}/${agent}`;
  }

  async start(): Promise<void> {
    const { url, publicUrl = url, org, unit, ...credentials } = this.options;
    this.#card = await this.host.card(this.agent, this.host.agents.get(this.agent)?.tenants?.[0]);
    const isLocal = [url, publicUrl].every((each) => isLoopback(new URL(each).hostname));
    if (!isLocal && !JSON.parse(this.#card).securityRequirements?.length) {
      throw new RangeError('Will not serve through a broker on another machine without authentication. Set `auth`.');
    }
    const discovery = this.#topic('discovery');
    const broker = await connectBroker(url, {
      ...credentials,
      clientId: `${this.#name}/${this.#instance}`,
      reconnectOnConnackError: true,
      will: {
        topic: discovery,
        payload: this.#card,
        qos: 1,
        retain: true,
        properties: presence('offline', 'lwt', this.#instance),
      },
    });
    this.#broker = broker;
    const { client } = broker;
    const report = (error: unknown) => this.host.onError(error, {});
    client.on('message', (topic, payload, packet) => {
      if (topic === discovery) this.#heardOfAgent(headersOf(packet)).catch(report);
      else if (topic !== this.#topic('request')) this.#control(topic, payload);
      else if (this.#isActive) this.#request(broker, payload, packet);
    });
    client.on('connect', () => void this.#announce('online').catch(report));
    client.on('offline', () => report(new Error('The connection to the MQTT broker was lost. It is being retried.')));
    const topics = [this.#topic('request'), `${this.#topic('control')}/${this.#instance}/+`, discovery];
    await client.subscribeAsync(topics, { qos: 1, rh: 2 });
    await this.#announce('online');
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    const client = this.#broker?.client;
    await lastReplies(this.#calls.values());
    for (const call of this.#calls.values()) call.fail(new Refusal('UNAVAILABLE', 'The host is shutting down.'));
    const goodbye = async () => {
      await this.#announce('offline');
      await client?.endAsync();
    };
    if (client?.connected) await within(GOODBYE_MS, goodbye()).catch(() => {});
    client?.end(true).stream.destroy();
  }

  #topic(kind: string): string {
    return `${TOPICS}/${kind}/${this.#name}`;
  }

  async #announce(status: 'online' | 'offline'): Promise<void> {
    const properties = presence(status, 'agent', this.#instance);
    await this.#broker?.client.publishAsync(this.#topic('discovery'), this.#card, { qos: 1, retain: true, properties });
  }

  /**
   * Of an agent's replicas, the one that last announced itself answers, and the others step in when it leaves. A shared
   * subscription would spread the load, but in Mosquitto 2.0 one never matches a topic that starts with `$`.
   */
  async #heardOfAgent(said: Record<string, string>): Promise<void> {
    if (said['a2a-status'] === 'online') this.#isActive = (said['a2a-instance'] ?? this.#instance) === this.#instance;
    else if (said['a2a-status'] === 'offline' && !this.#isClosing) await this.#announce('online');
  }

  #request(broker: Broker, payload: Buffer, packet: IPublishPacket): void {
    const { responseTopic: topic = '', correlationData } = packet.properties ?? {};
    const path = `${topic} ${correlationData?.toString('hex')}`;
    const hasWayBack = REPLY_TOPIC.test(topic) && (correlationData?.length ?? 0) <= MAX_CORRELATION_BYTES;
    if (!hasWayBack || this.#paths.has(path)) return;
    const { limits, dispatch } = this.host;
    const control = `${this.#topic('control')}/${this.#instance}/${randomUUID()}`;
    const call = new MqttCall(broker, { topic, correlationData, control }, limits);
    this.#calls.set(control, call);
    this.#paths.add(path);
    call.onGone(() => this.#calls.delete(control) && this.#paths.delete(path));
    try {
      if (!correlationData?.length) throw new Refusal('INVALID_REQUEST', 'A request must have Correlation Data.');
      if (payload.length > limits.requestBytes) {
        throw new Refusal('REQUEST_TOO_LARGE', `The request is larger than the limit of ${limits.requestBytes} bytes.`);
      }
      const body = parseMessage(payload);
      // It is repeated in every reply, which must fit the broker's limit.
      if (String(idOf(body)).length > MAX_ID_LENGTH) throw new Refusal('INVALID_REQUEST', 'id: is too long');
      call.id = idOf(body);
      void call.run(dispatch, parseEnvelope(body), { agent: this.agent, headers: headersOf(packet) });
    } catch (error) {
      call.fail(error);
    }
  }

  #control(topic: string, payload: Buffer): void {
    const call = this.#calls.get(topic);
    try {
      const { method, params } = parseEnvelope(parseMessage(payload));
      if (method === 'mqtt/CancelStream') call?.finish();
      if (method === 'mqtt/Ack' && isObject(params)) call?.acknowledged(Number(params.seq));
    } catch (error) {
      call?.fail(error);
    }
  }
}
