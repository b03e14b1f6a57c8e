import { randomBytes } from 'node:crypto';
import type { Socket } from 'node:net';
import type { IPublishPacket } from 'mqtt';
import type { Broker } from '../bindings/mqtt-broker.js';
import { ACK_REQUESTED, PROPERTY_NAMES, SEQ } from '../bindings/mqtt-protocol.js';
import { notification } from '../bindings/multiplexed.js';
import type { Link } from './link.js';
import { IDLE_MS, Inbox } from './multiplexed.js';

const ATTEMPTS = 3;
const NO_SUBSCRIBERS = 0x10;
/** A reply names it, and must not be able to have us publish to any other topic. */
const CONTROL_TOPIC = /^\$a2a\/v1\/control(\/[\w.-]{1,128}){1,8}$/;

/** A requester's connection to a broker, and the calls in flight on it. */
export class Connection {
  /** By Correlation Data, in hex. */
  readonly #calls = new Map<string, Inbox<IPublishPacket>>();
  readonly #idle: NodeJS.Timeout;

  constructor(
    private readonly broker: Broker,
    private readonly topics: { request: string; reply: string },
    private readonly replyMs: number,
  ) {
    const { client } = broker;
    const inboxOf = ({ properties }: IPublishPacket) =>
      this.#calls.get(properties?.correlationData?.toString('hex') ?? '');
    const unconfirmed = new Map<number | undefined, Inbox<IPublishPacket> | undefined>();
    this.#idle = setTimeout(() => this.#calls.size > 0 || client.end(), IDLE_MS).unref();
    client.on('message', (_topic, _payload, packet) => inboxOf(packet)?.put(packet));
    client.on('packetsend', (packet) => packet.cmd === 'publish' && unconfirmed.set(packet.messageId, inboxOf(packet)));
    client.on('packetreceive', (packet) => {
      if (packet.cmd !== 'puback') return;
      if (packet.reasonCode === NO_SUBSCRIBERS) {
        unconfirmed.get(packet.messageId)?.fail(new Error(`No agent is listening at ${topics.request}.`));
      }
      unconfirmed.delete(packet.messageId);
    });
    client.on('close', () => {
      client.end(true);
      for (const inbox of this.#calls.values()) inbox.fail(new Error('The connection to the MQTT broker was lost.'));
    });
    (client.stream as Socket).unref();
  }

  get isUsable(): boolean {
    return this.broker.client.connected && !this.broker.client.disconnecting;
  }

  /** Sending again is safe, since the binding has an agent know a message by its id. */
  async *call(...[{ method, params, isStream }, headers, signal]: Parameters<Link>) {
    const payload = Buffer.from(JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }));
    const named = Object.entries(headers).map(([name, value]) => [PROPERTY_NAMES[name] ?? name, value]);
    if (payload.length + JSON.stringify(named).length > this.broker.maxBytes) {
      throw new Error(`The request is over the broker's limit of ${this.broker.maxBytes} bytes.`);
    }
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      signal?.throwIfAborted();
      const correlationData = randomBytes(16);
      const inbox = new Inbox<IPublishPacket>();
      this.#calls.set(correlationData.toString('hex'), inbox);
      try {
        const properties = {
          correlationData,
          responseTopic: this.topics.reply,
          userProperties: Object.fromEntries(named),
        };
        this.broker.client.publish(this.topics.request, payload, { qos: 1, properties }, (cause) => {
          if (cause) inbox.fail(new Error(`The broker refused the request: ${cause.message}`, { cause }));
        });
        const first = await inbox.next(signal, this.replyMs);
        if (first) return yield* this.#replies(first, inbox, isStream, signal);
      } finally {
        this.#calls.delete(correlationData.toString('hex'));
        this.#idle.refresh();
      }
    }
    throw new Error(`The agent at ${this.topics.request} did not answer in ${ATTEMPTS} attempts.`);
  }

  async *#replies(first: IPublishPacket, inbox: Inbox<IPublishPacket>, isStream: boolean, signal?: AbortSignal) {
    const control = first.properties?.responseTopic ?? '';
    const tell = (method: string, params: object) => {
      if (CONTROL_TOPIC.test(control))
        this.broker.client.publish(control, notification(method, params), { qos: 1 }, () => {});
    };
    let [seq, hasEnded] = [0, false];
    try {
      for (
        let packet: IPublishPacket | undefined = first;
        packet;
        packet = await inbox.next(signal, 2 * this.replyMs)
      ) {
        const said = packet.properties?.userProperties ?? {};
        // While one replica takes over from another, both may answer.
        if ((packet.properties?.responseTopic ?? '') !== control) continue;
        // QoS 1 may deliver twice, and a broker whose queue is full drops messages without a word.
        if (Number(said[SEQ]) <= seq) continue;
        if (Number(said[SEQ]) !== ++seq) throw new Error(`The broker lost reply ${seq}.`);
        if (said[ACK_REQUESTED]) tell('mqtt/Ack', { seq });
        const response = JSON.parse(packet.payload.toString());
        if (response?.method === 'mqtt/Heartbeat') continue;
        hasEnded = !isStream || !response?.result;
        if (response?.method === 'mqtt/StreamEnd') return;
        yield response;
      }
      throw new Error(`The agent at ${this.topics.request} has stopped answering.`);
    } finally {
      if (!hasEnded) tell('mqtt/CancelStream', {});
    }
  }
}
