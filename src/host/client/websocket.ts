import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { json } from 'node:stream/consumers';
import type { TransportFactory } from '@a2a-js/sdk/client';
import { WebSocket } from 'ws';
import { socketLookup } from '../../net/guard.js';
import { notification } from '../bindings/multiplexed.js';
import { CREDENTIAL_HEADERS, SUBPROTOCOL, WEBSOCKET_BINDING } from '../bindings/websocket-protocol.js';
import { type Link, type LinkOptions, transportOver } from './link.js';
import { IDLE_MS, Inbox } from './multiplexed.js';

const HANDSHAKE_MS = 30_000;
/** Pausing the socket for one slow reader would stall every other call, so past this its stream is ended. */
const MAX_UNREAD_BYTES = 64 * 2 ** 20;
const MAX_MESSAGE_BYTES = 500 * 2 ** 20;

interface Pending {
  inbox: Inbox<{ frame: { method?: unknown }; size: number }>;
  unread: number;
  hasEnded: boolean;
}

/** The message of a refused upgrade, if its body is a short error of HTTP+JSON. */
async function causeIn(response: IncomingMessage): Promise<string | undefined> {
  const isShort = Number(response.headers['content-length']) < 8192;
  const body = isShort ? await json(response).catch(() => undefined) : undefined;
  return (body as { error?: { message?: string } } | undefined)?.error?.message ?? response.statusMessage;
}

class Connection {
  readonly #webSocket: WebSocket;
  readonly #calls = new Map<unknown, Pending>();
  /** The requests made before the handshake is over. */
  #early: string[] | undefined = [];
  #lastId = 0;
  #wasUsed = true;
  #wasHeard = true;

  constructor(url: URL, credentials: Record<string, string>, { tls, addresses }: LinkOptions) {
    const headers = { ...credentials, 'a2a-version': '1.0' };
    const options = { ...tls, headers, handshakeTimeout: HANDSHAKE_MS, maxPayload: MAX_MESSAGE_BYTES };
    const lookup = addresses && { lookup: socketLookup(async () => addresses) };
    const webSocket = new WebSocket(url, SUBPROTOCOL, { ...options, ...lookup, perMessageDeflate: false });
    this.#webSocket = webSocket;
    const timer = setInterval(() => this.#beat(), IDLE_MS).unref();
    webSocket.on('upgrade', ({ socket }) => (socket as Socket).unref());
    webSocket.on('open', () => {
      for (const text of this.#early ?? []) webSocket.send(text);
      this.#early = undefined;
    });
    webSocket.on('unexpected-response', async (_, response) => {
      this.#fail(
        new Error(`${url.host} refused the WebSocket with HTTP ${response.statusCode}: ${await causeIn(response)}`),
      );
    });
    webSocket.on('message', (data: Buffer) => this.#receive(data));
    webSocket.on('pong', () => {
      this.#wasHeard = true;
    });
    webSocket.on('error', (cause) => this.#fail(new Error(`Cannot reach ${url.host}: ${cause.message}`, { cause })));
    webSocket.on('close', (code, reason) => {
      clearInterval(timer);
      this.#fail(new Error(`The WebSocket to ${url.host} closed with code ${code}. ${reason}`.trim()));
    });
  }

  get isUsable(): boolean {
    return this.#webSocket.readyState <= WebSocket.OPEN;
  }

  async *call(...[{ method, params, isStream }, serviceParams, signal]: Parameters<Link>) {
    signal?.throwIfAborted();
    const id = ++this.#lastId;
    const pending: Pending = { inbox: new Inbox(), unread: 0, hasEnded: false };
    this.#calls.set(id, pending);
    try {
      this.#send(JSON.stringify({ jsonrpc: '2.0', id, method, params, serviceParams }));
      for (;;) {
        const message = await pending.inbox.next(signal);
        if (message?.frame.method === 'ws/StreamEnd') return;
        pending.unread -= message?.size ?? 0;
        if (message) yield message.frame;
      }
    } finally {
      this.#calls.delete(id);
      this.#wasUsed = true;
      if (isStream && !pending.hasEnded) this.#send(notification('ws/CancelStream', { id }));
    }
  }

  #send(text: string): void {
    if (this.#early) this.#early.push(text);
    else this.#webSocket.send(text);
  }

  #receive(data: Buffer): void {
    this.#wasHeard = true;
    try {
      const frame = JSON.parse(data.toString());
      const isEnd = frame.method === 'ws/StreamEnd';
      const pending = isEnd || !frame.method ? this.#calls.get(isEnd ? frame.params?.id : frame.id) : undefined;
      if (!pending) return;
      if (pending.unread > MAX_UNREAD_BYTES) pending.inbox.fail(new Error('The stream was not read fast enough.'));
      pending.hasEnded = isEnd || 'error' in frame;
      pending.unread += data.length;
      pending.inbox.put({ frame, size: data.length });
    } catch (cause) {
      this.#fail(new Error('The agent sent a message that is not a JSON object.', { cause }));
    }
  }

  #beat(): void {
    if (this.#early) return;
    if (!this.#wasHeard) this.#fail(new Error('The agent has stopped answering on its WebSocket.'));
    else if (this.#calls.size === 0 && !this.#wasUsed) this.#webSocket.close(1000);
    else this.#webSocket.ping();
    [this.#wasHeard, this.#wasUsed] = [false, false];
  }

  #fail(error: Error): void {
    for (const { inbox } of this.#calls.values()) inbox.fail(error);
    this.#webSocket.terminate();
  }
}

/** A transport for the official SDK's client that speaks the WebSocket binding. */
export function webSocketTransport(address: string, options: LinkOptions = {}): TransportFactory {
  const url = URL.parse(address);
  if (!url || !/^wss?:$/.test(url.protocol))
    throw new TypeError(`A WebSocket interface needs a ws or wss URL: ${address}`);
  let current: { key: string; connection: Connection } | undefined;
  const link: Link = (call, headers, signal) => {
    const entries = Object.entries(headers);
    const credentials = entries.filter(([name]) => CREDENTIAL_HEADERS.includes(name));
    // A connection has one set of credentials. When they are renewed, the old one finishes its calls and falls idle.
    const key = JSON.stringify(credentials);
    if (current?.key !== key || !current.connection.isUsable) {
      current = { key, connection: new Connection(url, Object.fromEntries(credentials), options) };
    }
    return current.connection.call(
      call,
      Object.fromEntries(entries.filter((each) => !credentials.includes(each))),
      signal,
    );
  };
  return transportOver(link, WEBSOCKET_BINDING, options);
}
