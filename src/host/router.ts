import { type IncomingMessage, type RequestListener, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { ANONYMOUS } from './auth/identity.js';
import { Exchange } from './bindings/exchange.js';
import { serveJsonRpc } from './bindings/json-rpc.js';
import { sendRestError, serveRest } from './bindings/rest.js';
import { AGENTS_PATH } from './cards.js';
import type { HostParts, Route, Upgrade, Visit } from './feature.js';
import { checkHostAndOrigin } from './loopback.js';
import { invalidField, Refusal } from './protocol/errors.js';

const ADDRESS = new RegExp(`^(?:${AGENTS_PATH}/([^/]+))?(.*)$`, 's');

export interface Router {
  request: RequestListener;
  /** Absent if no feature takes upgrades, so that a request which offers one is answered as any other. */
  upgrade: ((request: IncomingMessage, socket: Socket, head: Buffer) => void) | undefined;
}

const matches = ({ path: pattern }: Route | Upgrade, path: string) =>
  typeof pattern === 'string' ? pattern === (path || '/') : pattern.test(path || '/');

function paramsOf({ path: pattern }: Route | Upgrade, path: string): Visit['params'] {
  const groups = (typeof pattern === 'string' ? undefined : pattern.exec(path || '/')?.groups) ?? {};
  try {
    return Object.fromEntries(Object.entries(groups).map(([name, text]) => [name, text && decodeURIComponent(text)]));
  } catch {
    throw invalidField('path', 'is not percent-encoded correctly');
  }
}

/** Sends each HTTP request to a feature's route or to a binding. The first agent also answers at the root. */
export function createRouter(host: HostParts, routes: readonly Route[], upgrades: readonly Upgrade[]): Router {
  const { dispatch, limits, onError } = host;

  function route(exchange: Exchange): Promise<void> | void {
    const method = exchange.request.method === 'HEAD' ? 'GET' : exchange.request.method;
    const [, agent, path = ''] = ADDRESS.exec(exchange.path) ?? [];
    const found = routes.find((each) => each.method === method && matches(each, path));
    if (found?.access !== 'probe') checkHostAndOrigin(exchange.headers);
    if (found) return found.handle(exchange, { identity: ANONYMOUS, agent, params: paramsOf(found, path), dispatch });
    if (method === 'POST' && (path === '' || path === '/')) return serveJsonRpc(exchange, dispatch, agent);
    return serveRest(exchange, dispatch, agent, path);
  }

  async function answer(exchange: Exchange, work: (exchange: Exchange) => Promise<void> | void) {
    try {
      await work(exchange);
    } catch (error) {
      if (!(error instanceof Refusal)) onError(error, {});
      if (exchange.response.headersSent) exchange.response.destroy();
      else sendRestError(exchange, error);
    }
  }

  function upgrade(request: IncomingMessage, socket: Socket, head: Buffer) {
    const response = new ServerResponse(request);
    response.shouldKeepAlive = false;
    response.on('finish', () => socket.destroySoon()).assignSocket(socket);
    void answer(new Exchange(request, response, limits), async (exchange) => {
      checkHostAndOrigin(exchange.headers);
      const [, agent, path = ''] = ADDRESS.exec(exchange.path) ?? [];
      const found = upgrades.find((each) => matches(each, path));
      if (!found) throw new Refusal('METHOD_NOT_FOUND', 'Nothing takes an upgrade at this path.');
      await found.handle(request, socket, head, {
        identity: ANONYMOUS,
        agent,
        params: paramsOf(found, path),
        dispatch,
      });
      response.detachSocket(socket);
    });
  }

  return {
    request: (request, response) => void answer(new Exchange(request, response, limits), route),
    upgrade: upgrades.length > 0 ? upgrade : undefined,
  };
}
