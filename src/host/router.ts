import type { RequestListener } from 'node:http';
import { Exchange } from './bindings/exchange.js';
import { serveJsonRpc } from './bindings/json-rpc.js';
import { sendRestError, serveRest } from './bindings/rest.js';
import { AGENTS_PATH, CARD_PATH, type cardsOf, serveCard } from './cards.js';
import { checkHostAndOrigin } from './loopback.js';
import { Refusal } from './protocol/errors.js';
import type { Dispatch, Services } from './protocol/operations.js';

const ADDRESS = new RegExp(`^(?:${AGENTS_PATH}/([^/]+))?(.*)$`, 's');

/** Sends each HTTP request to an agent's card or to a binding. The first agent also answers at the root. */
export function createRouter(
  { limits, onError }: Services,
  dispatch: Dispatch,
  cards: ReadonlyMap<string, ReturnType<typeof cardsOf>>,
): RequestListener {
  function route(exchange: Exchange): Promise<void> | void {
    checkHostAndOrigin(exchange.headers);
    const { method } = exchange.request;
    const [, agent, path = ''] = ADDRESS.exec(exchange.path) ?? [];
    if (method === 'POST' && (path === '' || path === '/')) return serveJsonRpc(exchange, dispatch, agent);
    if (path !== CARD_PATH || (method !== 'GET' && method !== 'HEAD'))
      return serveRest(exchange, dispatch, agent, path);
    const card = agent === undefined ? cards.values().next().value : cards.get(agent);
    if (!card) throw new Refusal('METHOD_NOT_FOUND', 'No agent is at this address.');
    serveCard(exchange, card);
  }

  return async (request, response) => {
    const exchange = new Exchange(request, response, limits);
    try {
      await route(exchange);
    } catch (error) {
      if (!(error instanceof Refusal)) onError(error, {});
      if (response.headersSent) response.destroy();
      else sendRestError(exchange, error);
    }
  };
}
