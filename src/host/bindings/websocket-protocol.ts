// The names that both ends of the WebSocket binding use.

export const WEBSOCKET_BINDING = 'https://a2a-protocol.org/bindings/experimental-websocket/v1';
export const SUBPROTOCOL = 'a2a.v1';
/** They belong to the connection, and never travel in a request's `serviceParams`. */
export const CREDENTIAL_HEADERS = ['authorization', 'x-api-key', 'cookie'];
