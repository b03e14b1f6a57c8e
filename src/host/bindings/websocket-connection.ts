import type { IncomingHttpHeaders } from 'node:http';
import type { Duplex } from 'node:stream';
import { A2A_ERROR_DOMAIN, ERROR_INFO_TYPE } from '@a2a-js/sdk/errors';
import type { WebSocket } from 'ws';
import type { Visit } from '../feature.js';
import type { Limits } from '../options.js';
import { type Failure, failureOf, Refusal } from '../protocol/errors.js';
import { isOperation } from '../protocol/operations.js';
import { isObject } from '../protocol/requests.js';
import { drained } from './drained.js';
import { idOf, parseEnvelope, type RpcId, rpcError, rpcResult } from './json-rpc.js';
import { lastReplies, notification, OpenCall, parseMessage } from './multiplexed.js';
import { CREDENTIAL_HEADERS } from './websocket-protocol.js';

const MAX_IN_FLIGHT = 1000;
const IDLE_MS = 300_000;
const CLOSE = { normal: 1000, goingAway: 1001, binary: 1003, credentials: 4001 };
/** The binding's own names for refusals, which all have one code. */
const REASONS: Record<number, string> = {
  401: 'WS_CREDENTIALS_EXPIRED',
  403: 'WS_PERMISSION_DENIED',
  429: 'WS_RATE_LIMITED',
};

function errorFrame(id: RpcId, failure: Failure, reason = REASONS[failure.http]): string {
  if (!reason) return rpcError(id, failure);
  const info = { '@type': ERROR_INFO_TYPE, reason, domain: A2A_ERROR_DOMAIN };
  return rpcError(id, { ...failure, jsonRpc: -32000, details: [info, ...failure.details] });
}

function withServiceParams(headers: IncomingHttpHeaders, serviceParams: unknown): IncomingHttpHeaders {
  if (serviceParams === undefined || serviceParams === null) return headers;
  const invalid = (problem: string) => new Refusal('INVALID_REQUEST', `serviceParams: ${problem}`);
  if (!isObject(serviceParams)) throw invalid('must be an object');
  const given = new Map<string, string>();
  for (const [key, value] of Object.entries(serviceParams)) {
    const name = key.toLowerCase();
    if (typeof value !== 'string') throw invalid('each value must be a string');
    if (given.has(name)) throw invalid('two keys differ only in case');
    if (CREDENTIAL_HEADERS.includes(name)) throw invalid('credentials belong in the upgrade request');
    given.set(name, value);
  }
  return { ...headers, ...Object.fromEntries(given) };
}

class Call extends OpenCall {
  constructor(
    private readonly connection: Connection,
    private readonly id: RpcId,
  ) {
    super();
  }

  protected sendResult(json: string, extensions: readonly string[]) {
    // The specification has no place for the echo of extensions, and lets a response have further members.
    const echo =
      extensions.length > 0 ? `,"serviceParams":${JSON.stringify({ 'a2a-extensions': extensions.join(', ') })}` : '';
    return this.connection.send(rpcResult(this.id, json + echo));
  }

  protected sendStreamEnd(): void {
    this.connection.send(notification('ws/StreamEnd', { id: this.id }));
  }

  protected sendError(error: unknown): void {
    const failure = failureOf(error);
    this.connection.send(errorFrame(this.id, failure));
    if (failure.http === 401) queueMicrotask(() => this.connection.end(CLOSE.credentials, error));
  }
}

/** One caller's WebSocket, and the calls in flight on it. */
export class Connection {
  readonly #calls = new Map<unknown, Call>();
  #catchingUp: Promise<void> | undefined;
  #expiry: NodeJS.Timeout | undefined;
  #pingedAt: number | undefined;
  #usedAt = Date.now();

  constructor(
    private readonly webSocket: WebSocket,
    private readonly socket: Duplex,
    private readonly visit: Visit,
    private readonly headers: IncomingHttpHeaders,
    private readonly limits: Limits,
  ) {
    const heartbeat = setInterval(() => this.#beat(), limits.heartbeatMs);
    const dropCalls = () => {
      for (const call of this.#calls.values()) call.drop();
    };
    webSocket.on('message', (data: Buffer, isBinary) => {
      if (isBinary) this.end(CLOSE.binary, new Refusal('INVALID_REQUEST', 'Messages must be text.'));
      else if (webSocket.readyState === webSocket.OPEN) this.#receive(data);
    });
    webSocket.on('pong', () => {
      this.#pingedAt = undefined;
    });
    // An error is the caller's breach of the framing. The library answers it with the right close code.
    webSocket.on('error', dropCalls).on('close', () => {
      clearInterval(heartbeat);
      clearTimeout(this.#expiry);
      dropCalls();
    });
    this.#watchExpiry();
  }

  /** While the caller is behind, this returns a promise of its catching up, and no more requests are read. */
  send(text: string): Promise<void> | undefined {
    const { socket, webSocket } = this;
    if (socket.writableCorked === 0) {
      // The replies that one commit releases leave in one write.
      socket.cork();
      process.nextTick(() => socket.uncork());
    }
    webSocket.send(text);
    if (this.#catchingUp || !socket.writableNeedDrain) return this.#catchingUp;
    webSocket.pause();
    this.#catchingUp = drained(socket, this.limits.stalledReaderMs).then((caughtUp) => {
      this.#catchingUp = undefined;
      if (caughtUp) webSocket.resume();
      else webSocket.terminate();
    });
    return this.#catchingUp;
  }

  /** Fails the calls in flight, so that the caller knows which did not complete, and closes. */
  end(code: number, error: unknown): void {
    for (const call of this.#calls.values()) call.fail(error);
    this.webSocket.close(
      code,
      failureOf(error)
        .message.replace(/[^ -~]/g, '?')
        .slice(0, 120),
    );
  }

  async shutDown(): Promise<void> {
    await lastReplies(this.#calls.values());
    this.end(CLOSE.goingAway, new Refusal('UNAVAILABLE', 'The host is shutting down.'));
  }

  #receive(data: Buffer): void {
    this.#usedAt = Date.now();
    let id: RpcId = null;
    try {
      const body = parseMessage(data);
      id = idOf(body);
      const request = parseEnvelope(body);
      if (id === null) {
        if (isOperation(request.method)) throw new Refusal('INVALID_REQUEST', 'id: is required');
        const call = request.method === 'ws/CancelStream' ? this.#calls.get(idOf(request.params)) : undefined;
        if (call?.isStream) call.finish();
        return;
      }
      if (this.#calls.has(id)) throw new Refusal('INVALID_REQUEST', 'id: is that of a request still in flight');
      if (this.#calls.size >= MAX_IN_FLIGHT) {
        const refusal = new Refusal('OVERLOADED', `A connection may have ${MAX_IN_FLIGHT} requests in flight.`);
        return void this.send(errorFrame(id, failureOf(refusal), 'WS_TOO_MANY_IN_FLIGHT'));
      }
      const headers = withServiceParams(this.headers, (body as { serviceParams?: unknown }).serviceParams);
      const call = new Call(this, id);
      this.#calls.set(id, call);
      call.onGone(() => this.#calls.delete(id));
      void call.run(this.visit.dispatch, request, { agent: this.visit.agent, headers });
    } catch (error) {
      this.send(errorFrame(id, failureOf(error)));
    }
  }

  #beat(): void {
    const now = Date.now();
    if (this.#calls.size > 0) this.#usedAt = now;
    if (now - this.#usedAt > IDLE_MS) this.webSocket.close(CLOSE.normal, 'The connection was idle.');
    if (this.#pingedAt === undefined) {
      this.#pingedAt = now;
      this.webSocket.ping();
    } else if (now - this.#pingedAt > this.limits.stalledReaderMs && !this.#catchingUp) this.webSocket.terminate();
  }

  #watchExpiry(): void {
    const left = (this.visit.identity.expiresAt ?? Number.POSITIVE_INFINITY) - Date.now();
    if (left <= 0) this.end(CLOSE.credentials, new Refusal('UNAUTHENTICATED', 'The credentials have expired.'));
    // A timer cannot wait for longer than 24 days.
    else this.#expiry = setTimeout(() => this.#watchExpiry(), Math.min(left, 2 ** 31 - 1));
  }
}
