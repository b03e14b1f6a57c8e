import { type IncomingMessage, type RequestListener, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { PeerCertificate, TLSSocket } from 'node:tls';
import { browserCheck } from './auth/browser-check.js';
import type { Gate } from './auth/gate.js';
import { ANONYMOUS, type Presented } from './auth/identity.js';
import { Exchange } from './bindings/exchange.js';
import { rpcError, serveJsonRpc } from './bindings/json-rpc.js';
import { sendRestError, serveRest } from './bindings/rest.js';
import { CARD_PATH } from './cards/cards.js';
import type { Settings } from './config/settings.js';
import type { HostParts, Route, Upgrade, Visit } from './feature.js';
import { isLoopback } from './loopback.js';
import { failureOf, invalidField, Refusal } from './protocol/errors.js';

const ADDRESS = /^(?:\/tenants\/([^/]+))?(?:\/agents\/([^/]+))?(.*)$/s;
const HSTS = 'max-age=31536000';

export interface Router {
  request: RequestListener;
  /** Absent if no feature takes upgrades, so that a request which offers one is answered as any other. */
  upgrade: ((request: IncomingMessage, socket: Socket, head: Buffer) => void) | undefined;
}

export interface RouterParts extends Pick<HostParts, 'dispatch' | 'limits' | 'onError'> {
  gate: Gate;
  settings: Settings;
  routes: readonly Route[];
  upgrades: readonly Upgrade[];
}

const certificates = new WeakMap<Socket, PeerCertificate>();

function certificateOf(socket: Socket): PeerCertificate | undefined {
  if (!(socket as TLSSocket).authorized) return undefined;
  const certificate = certificates.get(socket) ?? (socket as TLSSocket).getPeerCertificate();
  if (!certificate?.raw) return undefined;
  certificates.set(socket, certificate);
  return certificate;
}

function presentedBy({ headers, request: { socket } }: Exchange): Presented {
  return { headers, certificate: () => certificateOf(socket) };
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
export function createRouter({ gate, settings, routes, upgrades, dispatch, limits, onError }: RouterParts): Router {
  const { auth, tls, publicUrl } = settings;
  const checkBrowser = browserCheck(Boolean(auth && tls), publicUrl);
  // On localhost it would bind every other server on this machine to TLS too.
  const sendsHsts = typeof tls === 'object' && publicUrl !== undefined && !isLoopback(new URL(publicUrl).hostname);

  async function visit(exchange: Exchange, place: Route | Upgrade): Promise<Visit> {
    const [, tenant, agent, path = ''] = ADDRESS.exec(exchange.path) ?? [];
    const { access } = place;
    const isPublic = access === 'public' || access === 'probe';
    if (access !== 'probe') checkBrowser(exchange.headers, isPublic);
    const presented = presentedBy(exchange);
    const identity = isPublic
      ? { ...ANONYMOUS, tenant: gate.knownTenant(tenant ?? '') }
      : await gate.visit(presented, tenant, access === 'caller' ? undefined : access.scope);
    return {
      identity,
      agent,
      params: paramsOf(place, path),
      dispatch: async (incoming) => dispatch({ ...incoming, tenant, grant: await gate.authenticate(presented) }),
    };
  }

  async function route(exchange: Exchange): Promise<void> {
    const method = exchange.request.method === 'HEAD' ? 'GET' : exchange.request.method;
    const [, tenant, agent, path = ''] = ADDRESS.exec(exchange.path) ?? [];
    // The official Go SDK takes an address with a path for that of the card itself.
    const asksForCard = method === 'GET' && agent !== undefined && (path === '' || path === '/');
    const found = routes.find((each) => each.method === method && matches(each, asksForCard ? CARD_PATH : path));
    if (found) return found.handle(exchange, await visit(exchange, found));

    checkBrowser(exchange.headers, false);
    const isJsonRpc = method === 'POST' && (path === '' || path === '/');
    let grant: Awaited<ReturnType<Gate['authenticate']>>;
    try {
      // Before the body is read, so that a stranger cannot have the host hold and parse one.
      grant = await gate.authenticate(presentedBy(exchange));
    } catch (error) {
      if (!isJsonRpc) throw error;
      const failure = failureOf(error);
      return exchange.send(failure.http, 'application/json', rpcError(null, failure), failure.headers);
    }
    const bound: HostParts['dispatch'] = (incoming) => dispatch({ ...incoming, tenant, grant });
    return isJsonRpc ? serveJsonRpc(exchange, bound, agent) : serveRest(exchange, bound, agent, path);
  }

  async function answer(exchange: Exchange, work: (exchange: Exchange) => Promise<void>) {
    try {
      if (sendsHsts) exchange.response.setHeader('strict-transport-security', HSTS);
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
    // A request may come while an earlier one's response still has the socket.
    if ((socket as { _httpMessage?: unknown })._httpMessage) return void socket.destroy();
    response.on('finish', () => socket.destroySoon()).assignSocket(socket);
    void answer(new Exchange(request, response, limits), async (exchange) => {
      const found = upgrades.find((each) => matches(each, ADDRESS.exec(exchange.path)?.[3] ?? ''));
      if (!found) throw new Refusal('METHOD_NOT_FOUND', 'Nothing takes an upgrade at this path.');
      await found.handle(request, socket, head, await visit(exchange, found));
      response.detachSocket(socket);
    });
  }

  return {
    request: (request, response) => void answer(new Exchange(request, response, limits), route),
    upgrade: upgrades.length > 0 ? upgrade : undefined,
  };
}
