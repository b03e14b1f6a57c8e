import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import type { GrpcBinding } from './bindings/grpc.js';
import type { ErrorListener } from './options.js';
import type { Router } from './router.js';
import { within } from './within.js';

/** How every HTTP/2 connection begins, and no HTTP/1 request does. */
const HTTP2_START = 'PRI';
const FIRST_BYTES_MS = 60_000;
/** Longer than the minute for which common proxies keep a connection, so that it is they who close it. */
const KEEP_ALIVE_MS = 72_000;
const LAST_REPLIES_MS = 2000;
const CLOSE_POLL_MS = 10;

/** One port for all bindings. HTTP/2 connections go to gRPC, which is loaded when the first arrives. */
export class Listener {
  readonly server: Server;
  readonly #sockets = new Set<Socket>();
  readonly #silent = new Set<Socket>();
  #grpc: Promise<GrpcBinding> | undefined;

  constructor(router: Router, loadGrpc: () => Promise<GrpcBinding>, onError: ErrorListener) {
    this.server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, router.request);
    if (router.upgrade) this.server.on('upgrade', router.upgrade);
    const [serveHttp1] = this.server.listeners('connection');
    this.server.removeAllListeners('connection').on('connection', (socket: Socket) => {
      const drop = () => socket.destroy();
      const sort = () => {
        const start: Buffer | null = socket.read(HTTP2_START.length);
        if (!start) return;
        this.#silent.delete(socket);
        socket.off('readable', sort).off('timeout', drop).off('end', drop).setTimeout(0).unshift(start);
        if (start.toString('latin1') !== HTTP2_START) return void serveHttp1?.call(this.server, socket);
        // HTTP/1 servers keep half-closed connections, and HTTP/2 would never notice one.
        socket.allowHalfOpen = false;
        this.#grpc ??= loadGrpc();
        this.#grpc
          .then((grpc) => socket.destroyed || grpc.accept(socket))
          .catch((error) => {
            onError(error, {});
            drop();
          });
      };
      this.#sockets.add(socket);
      this.#silent.add(socket);
      socket.on('close', () => this.#sockets.delete(socket) && this.#silent.delete(socket));
      socket.on('error', drop).on('end', drop).setTimeout(FIRST_BYTES_MS, drop).on('readable', sort);
    });
  }

  /** Resolves to the origin at which it listens. */
  async listen(port: number, host: string): Promise<string> {
    await once(this.server.listen(port, host), 'listening');
    const { address, port: bound } = this.server.address() as AddressInfo;
    return `http://${address.includes(':') ? `[${address}]` : address}:${bound}`;
  }

  /** Stops listening, lets the last replies out, and closes every connection. */
  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve));
    for (const socket of this.#silent) socket.destroy();
    this.#grpc?.then((grpc) => grpc.close(LAST_REPLIES_MS)).catch(() => {});
    const sweep = setInterval(() => this.server.closeIdleConnections(), CLOSE_POLL_MS);
    await within(LAST_REPLIES_MS, closed);
    clearInterval(sweep);
    for (const socket of this.#sockets) socket.destroy();
  }
}
