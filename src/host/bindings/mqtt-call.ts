import type { Limits } from '../options.js';
import { failureOf, Refusal } from '../protocol/errors.js';
import { echo } from './exchange.js';
import { type RpcId, rpcError, rpcResult } from './json-rpc.js';
import type { Broker } from './mqtt-broker.js';
import { ACK_REQUESTED, SEQ } from './mqtt-protocol.js';
import { notification, OpenCall } from './multiplexed.js';

/** A broker drops what a subscriber is slow to take, so no more than two such windows go unacknowledged. */
const WINDOW = { messages: 100, bytes: 2 ** 20 };
/** Inside the 15 s for which a requester waits before it sends again. */
const LONGEST_HEARTBEAT_MS = 10_000;

export interface ReplyPath {
  readonly topic: string;
  readonly correlationData: Buffer | undefined;
  /** Where the requester acknowledges and cancels. It leads to this host alone, and cannot be guessed. */
  readonly control: string;
}

/** A call's replies, numbered. No connection joins the two ends, so each learns by acknowledgements that the other is there. */
export class MqttCall extends OpenCall {
  id: RpcId = null;
  #seq = 0;
  #window = { messages: 0, bytes: 0 };
  /** The acknowledgements that are awaited, oldest first. */
  readonly #awaited: { seq: number; timer: NodeJS.Timeout }[] = [];
  #resume: (() => void) | undefined;

  constructor(
    private readonly broker: Broker,
    private readonly path: ReplyPath,
    private readonly limits: Limits,
  ) {
    super();
    const beat = () => this.#awaited.length > 0 || this.#publish(notification('mqtt/Heartbeat', { id: this.id }), true);
    const heartbeat = setInterval(beat, Math.min(limits.heartbeatMs, LONGEST_HEARTBEAT_MS));
    this.onGone(() => {
      clearInterval(heartbeat);
      this.acknowledged(this.#seq);
    });
  }

  acknowledged(seq: number): void {
    while (this.#awaited[0] && this.#awaited[0].seq <= seq) clearTimeout(this.#awaited.shift()?.timer);
    if (this.#awaited.length < 2) this.#resume?.();
  }

  protected sendResult(json: string, extensions: readonly string[]): Promise<void> | undefined {
    const payload = Buffer.from(rpcResult(this.id, json));
    if (payload.length > this.broker.maxBytes) {
      throw new Refusal(
        'REQUEST_TOO_LARGE',
        `The response is over the broker's limit of ${this.broker.maxBytes} bytes.`,
      );
    }
    const window = { messages: this.#window.messages + 1, bytes: this.#window.bytes + payload.length };
    const isFull = this.isStream && (window.messages >= WINDOW.messages || window.bytes >= WINDOW.bytes);
    this.#window = isFull ? { messages: 0, bytes: 0 } : window;
    this.#publish(payload, isFull, echo(extensions));
    if (this.#awaited.length < 2) return undefined;
    return new Promise((resolve) => {
      this.#resume = resolve;
    });
  }

  protected sendStreamEnd(): void {
    this.#publish(notification('mqtt/StreamEnd', { id: this.id }), false);
  }

  protected sendError(error: unknown): void {
    const failure = failureOf(error);
    const headers = Object.entries(failure.headers).map(([name, value]) => [`a2a-${name}`, value]);
    this.#publish(rpcError(this.id, failure), false, Object.fromEntries(headers));
  }

  #publish(payload: string | Buffer, wantsAck: boolean, more?: Record<string, string>): void {
    const { topic, correlationData, control } = this.path;
    const seq = ++this.#seq;
    const properties = {
      ...(correlationData && { correlationData }),
      contentType: 'application/json',
      responseTopic: control,
      userProperties: { ...more, [SEQ]: String(seq), ...(wantsAck && { [ACK_REQUESTED]: 'true' }) },
    };
    // If the broker refuses it, there is no way left to tell the requester anything.
    this.broker.client.publish(topic, payload, { qos: 1, properties }, (error) => error && this.drop());
    if (!wantsAck) return;
    const cutOff = () => this.fail(new Refusal('UNAVAILABLE', `Reply ${seq} was not acknowledged in time.`));
    this.#awaited.push({ seq, timer: setTimeout(cutOff, this.limits.stalledReaderMs) });
  }
}
