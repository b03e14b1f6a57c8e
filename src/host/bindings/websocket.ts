import type { Feature } from '../feature.js';
import { WEBSOCKET_BINDING } from './websocket-protocol.js';
import type { WebSocketBinding } from './websocket-server.js';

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
