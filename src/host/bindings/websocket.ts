import type { Feature } from '../feature.js';
import type { WebSocketBinding } from './websocket-server.js';

export const WEBSOCKET_BINDING = 'https://a2a-protocol.org/bindings/experimental-websocket/v1';
export const SUBPROTOCOL = 'a2a.v1';
/** They belong to the connection, and never travel in a request's `serviceParams`. */
export const CREDENTIAL_HEADERS = ['authorization', 'x-api-key', 'cookie'];

/** Serves every agent over WebSocket too, at its own address. The library is loaded by the first connection. */
export function webSocketBinding(): Feature {
  return ({ limits }) => {
    let binding: Promise<WebSocketBinding> | undefined;
    return {
      interfaces: (_, { url }) => [
        { url: url.replace(/^http/, 'ws'), protocolBinding: WEBSOCKET_BINDING, protocolVersion: '1.0' },
      ],
      upgrades: [
        {
          path: '/',
          access: 'caller',
          async handle(...upgrade) {
            binding ??= import('./websocket-server.js').then(({ createWebSocket }) => createWebSocket(limits));
            (await binding).accept(...upgrade);
          },
        },
      ],
      close: async () => (await binding)?.close(),
    };
  };
}
