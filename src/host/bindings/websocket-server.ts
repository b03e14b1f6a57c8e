import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { VersionNotSupportedError } from '@a2a-js/sdk/errors';
import { WebSocket, WebSocketServer } from 'ws';
import type { Visit } from '../feature.js';
import type { Limits } from '../options.js';
import { requestedVersion } from '../protocol/admit.js';
import { Refusal } from '../protocol/errors.js';
import { Connection } from './websocket-connection.js';
import { SUBPROTOCOL } from './websocket-protocol.js';

const TOO_BIG = 1009;

export interface WebSocketBinding {
  /** Throws what is to be sent in place of the upgrade. */
  accept(request: IncomingMessage, socket: Duplex, head: Buffer, visit: Visit): void;
  close(): Promise<void>;
}

/** A browser cannot set headers, so service parameters may come in the query. */
function headersOf({ url = '', headers }: IncomingMessage): IncomingHttpHeaders {
  const query = [...new URLSearchParams(url.replace(/^[^?]*/, ''))].map(([name, text]) => [name.toLowerCase(), text]);
  return { ...Object.fromEntries(query.filter(([name]) => name?.startsWith('a2a-'))), ...headers };
}

export function createWebSocket(limits: Limits): WebSocketBinding {
  /** The library closes with no reason when a message is too large, and the caller is owed one. */
  class Explaining extends WebSocket {
    override close(code?: number, reason?: string | Buffer): void {
      const tooBig = `The request is larger than the limit of ${limits.requestBytes} bytes.`;
      super.close(code, code === TOO_BIG ? tooBig : reason);
    }
  }
  const server = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: limits.requestBytes,
    handleProtocols: () => SUBPROTOCOL,
    WebSocket: Explaining,
  });
  const connections = new Set<Connection>();
  let isClosed = false;

  return {
    accept(request, socket, head, visit) {
      if (isClosed) throw new Refusal('UNAVAILABLE', 'The host is shutting down.');
      const headers = headersOf(request);
      if (!headers['sec-websocket-protocol']?.split(',').some((name) => name.trim() === SUBPROTOCOL)) {
        throw new Refusal('INVALID_REQUEST', `Sec-WebSocket-Protocol must name ${SUBPROTOCOL}.`);
      }
      if (requestedVersion(headers) !== '1.0') {
        throw new VersionNotSupportedError('Send "A2A-Version: 1.0", as a header or in the query.');
      }
      server.handleUpgrade(request, socket, head, (webSocket) => {
        const connection = new Connection(webSocket, socket, visit, headers, limits);
        connections.add(connection);
        webSocket.on('close', () => connections.delete(connection));
      });
    },
    async close() {
      isClosed = true;
      await Promise.all([...connections].map((connection) => connection.shutDown()));
    },
  };
}
