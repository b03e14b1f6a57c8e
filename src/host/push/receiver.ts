import type { IncomingMessage, ServerResponse } from 'node:http';
import type { StreamResponse } from '@a2a-js/sdk';
import type { JSONWebKeySet, JWTVerifyGetKey } from 'jose';
import { LRUCache } from 'lru-cache';
import { responseFromWire } from '../protocol/codec.js';
import * as signature from './signature.js';

export type PushDelivery = Pick<signature.Claims, 'taskId' | 'configId' | 'seq'>;

export interface PushReceiverOptions {
  /** The host's origin, where its keys are fetched from, or the keys themselves. Never take it from a request. */
  host: string | JSONWebKeySet;
  /** The webhook's URL, exactly as it was registered. */
  url: string;
  /** Whose tasks to accept. A host signs for all its callers, and any of them can register any URL. */
  tenant?: string;
  caller?: string;
  /** Called once for each notification, in order within a task. If it throws, the host sends that one again. */
  onNotification(notification: StreamResponse, delivery: PushDelivery): unknown;
  /** Hears of each request that is not accepted, and why. */
  onError?(error: unknown): void;
  /** The last `seq` handled, by task and configuration. Supply one that is shared and durable to span processes. */
  handled?: {
    get(key: string): number | undefined | Promise<number | undefined>;
    set(key: string, seq: number): unknown;
  };
  /** The largest body that `listener` reads. The default is 64 MiB. */
  maxBytes?: number;
}

type HeaderSource = Headers | Readonly<Record<string, string | string[] | undefined>>;

export interface PushReceiver {
  /** Takes a request's headers and raw body, and resolves to the HTTP status to answer with. */
  receive(headers: HeaderSource, body: string | Uint8Array): Promise<number>;
  /** The same as a listener for `node:http` or Express, where no body parser may come before it. */
  listener(request: IncomingMessage, response: ServerResponse): Promise<void>;
}

const CLOCK_SKEW_SECONDS = 60;

class Unaccepted extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(`A push notification was refused: ${message}`);
  }
}

async function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= maxBytes) chunks.push(chunk);
  }
  if (size > maxBytes) throw new Unaccepted(413, `its body is over ${maxBytes} bytes.`);
  return Buffer.concat(chunks);
}

/** The webhook's side: it checks each delivery's signature, and refuses replays. */
export function createPushReceiver(options: PushReceiverOptions): PushReceiver {
  const { host, url, tenant = '', caller = '', maxBytes = 64 * 2 ** 20 } = options;
  const source = typeof host === 'string' ? new URL(signature.JWKS_PATH, host) : host;
  const handled = options.handled ?? new LRUCache<string, number>({ max: 100_000 });
  // With no durable record, what was signed before this receiver began may have been handled by the one before.
  const notBefore = options.handled ? 0 : Math.floor(Date.now() / 1000);
  const attempts = new LRUCache<string, true>({ max: 100_000 });
  const handling = new Set<string>();
  let keys: JWTVerifyGetKey | undefined;

  async function verify(headers: HeaderSource): Promise<signature.Claims> {
    const { createLocalJWKSet, createRemoteJWKSet, jwtVerify } = await import('jose');
    keys ??= source instanceof URL ? createRemoteJWKSet(source) : createLocalJWKSet(source);
    const name = signature.SIGNATURE_HEADER;
    const token = headers instanceof Headers ? headers.get(name) : headers[name];
    if (typeof token !== 'string') throw new Unaccepted(401, `it has no ${name} header.`);
    const { payload } = await jwtVerify(token, keys, {
      algorithms: [signature.ALGORITHM],
      typ: signature.SIGNATURE_TYPE,
      audience: url,
      maxTokenAge: signature.LIFETIME_SECONDS,
      clockTolerance: CLOCK_SKEW_SECONDS,
    }).catch((error) => Promise.reject(new Unaccepted(401, `its signature is not good: ${error.message}.`)));
    const claims = signature.claims.parse(payload);
    if (claims.tenant === tenant && claims.caller === caller) return claims;
    throw new Unaccepted(403, `it is for caller "${claims.caller}" of tenant "${claims.tenant}".`);
  }

  async function handle(claims: signature.Claims, body: string | Uint8Array): Promise<void> {
    const { jti, iat, taskId, configId, seq } = claims;
    if (signature.digestOf(body) !== claims.bodySha256) throw new Unaccepted(401, 'its body is not what was signed.');
    if (attempts.has(jti) || iat < notBefore) throw new Unaccepted(409, 'it is a replay.');
    attempts.set(jti, true);
    const key = `${taskId} ${configId}`;
    if (handling.has(key)) throw new Unaccepted(409, 'an earlier one of its task is still being handled.');
    handling.add(key);
    try {
      // The host did not hear the answer and has tried again. It is told the same, and nothing is done twice.
      if (seq <= ((await handled.get(key)) ?? 0)) return;
      const notification = responseFromWire(JSON.parse(Buffer.from(body).toString()));
      if (!notification.payload) throw new Unaccepted(400, 'it is not of A2A 1.0.');
      await options.onNotification(notification, { taskId, configId, seq });
      await handled.set(key, seq);
    } finally {
      handling.delete(key);
    }
  }

  /** The body is read only once the signature has been found good. */
  async function statusOf(headers: HeaderSource, read: () => Promise<string | Uint8Array>): Promise<number> {
    try {
      await handle(await verify(headers), await read());
      return 204;
    } catch (error) {
      options.onError?.(error);
      return error instanceof Unaccepted ? error.status : 500;
    }
  }

  return {
    receive: (headers, body) => statusOf(headers, async () => body),
    async listener(request, response) {
      response.writeHead(await statusOf(request.headers, () => readBody(request, maxBytes))).end();
    },
  };
}
