import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { createServer, IncomingMessage, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { createServer as createTlsServer, type TLSSocket, type Server as TlsServer } from 'node:tls';
import type { GrpcBinding } from './bindings/grpc.js';
import type { Settings } from './config/settings.js';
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

/** Takes up only an offer of WebSocket. Java's client offers h2c with every request, and expects a plain answer. */
class Request extends IncomingMessage {
  declare offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && this.headers.upgrade?.toLowerCase() === 'websocket';
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered;
  }
}

/** What ends TLS, if this host does. It is given connections and never listens. */
export function tlsTerminator({ tls, auth }: Settings): TlsServer | undefined {
  if (typeof tls !== 'object') return undefined;
  const ca = auth?.mtls?.ca;
  try {
    // Node would pass over an authority that it cannot read.
    if (ca) new X509Certificate(ca);
    return createTlsServer({
      ...tls,
      minVersion: 'TLSv1.2',
      handshakeTimeout: FIRST_BYTES_MS,
      // Browsers offer both and get the first. gRPC clients offer only the second.
      ALPNProtocols: ['http/1.1', 'h2'],
      // A caller without a good certificate may still read the card, or show another credential.
      ...(ca && { ca, requestCert: true, rejectUnauthorized: false }),
    }).on('tlsClientError', (_, socket) => socket.destroy());
  } catch (error) {
    const what = ca ? 'tls.cert, tls.key and auth.mtls.ca' : 'tls.cert and tls.key';
    throw new TypeError(`${what} must be PEM, and the key that of the certificate: ${(error as Error).message}`);
  }
}

/** One port for all bindings. HTTP/2 connections go to gRPC, which is loaded when the first arrives. */
export class Listener {
  readonly server: Server;
  readonly #sockets = new Set<Socket>();
  readonly #silent = new Set<Socket>();
  readonly #serveHttp1: (socket: Socket) => void;
  #grpc: Promise<GrpcBinding> | undefined;

  constructor(
    router: Router,
    private readonly tls: TlsServer | undefined,
    private readonly loadGrpc: () => Promise<GrpcBinding>,
    private readonly onError: ErrorListener,
  ) {
    this.server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, IncomingMessage: Request }, router.request);
    if (router.upgrade) this.server.on('upgrade', router.upgrade);
    const [serveHttp1] = this.server.listeners('connection');
    this.#serveHttp1 = (socket) => serveHttp1?.call(this.server, socket);
    this.server.removeAllListeners('connection').on('connection', (socket: Socket) => {
      this.#sockets.add(socket);
      socket.on('close', () => this.#sockets.delete(socket) && this.#silent.delete(socket));
      socket.on('error', () => socket.destroy());
      if (tls) tls.emit('connection', socket);
      else this.#sniff(socket);
    });
    tls?.on('secureConnection', (socket: TLSSocket) => {
      socket.on('error', () => socket.destroy()).disableRenegotiation();
      this.#serve(socket, socket.alpnProtocol === 'h2');
    });
  }

  /** Resolves to the origin at which it listens. */
  async listen(port: number, host: string): Promise<string> {
    await once(this.server.listen(port, host), 'listening');
    const { address, port: bound } = this.server.address() as AddressInfo;
    // A certificate is for the name that the operator gave, and seldom for its address.
    const name = this.tls && host ? host : address;
    return `${this.tls ? 'https' : 'http'}://${name.includes(':') ? `[${name}]` : name}:${bound}`;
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

  /** Without TLS, only a connection's first bytes say which protocol it speaks. */
  #sniff(socket: Socket): void {
    const drop = () => socket.destroy();
    const sort = () => {
      const start: Buffer | null = socket.read(HTTP2_START.length);
      if (!start) return;
      this.#silent.delete(socket);
      socket.off('readable', sort).off('timeout', drop).off('end', drop).setTimeout(0).unshift(start);
      this.#serve(socket, start.toString('latin1') === HTTP2_START);
    };
    this.#silent.add(socket);
    socket.on('end', drop).setTimeout(FIRST_BYTES_MS, drop).on('readable', sort);
  }

  #serve(socket: Socket, isHttp2: boolean) {
    if (!isHttp2) return this.#serveHttp1(socket);
    // HTTP/1 servers keep half-closed connections, and HTTP/2 would never notice one.
    socket.allowHalfOpen = false;
    this.#grpc ??= this.loadGrpc();
    this.#grpc
      .then((grpc) => socket.destroyed || grpc.accept(socket))
      .catch((error) => {
        this.onError(error, {});
        socket.destroy();
      });
  }
}
