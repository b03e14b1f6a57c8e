import { A2A_PROTOCOL_VERSION, A2A_VERSION_HEADER, AGENT_CARD_PATH, AgentCard, type AgentInterface } from '@a2a-js/sdk';
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
  type TransportFactory,
} from '@a2a-js/sdk/client';
import { isObject } from '../protocol/requests.js';
import { AgentClient } from './agent-client.js';

export interface ConnectOptions {
  /** Use only this binding: JSONRPC, HTTP+JSON or GRPC. By default, the card's first that this client supports. */
  binding?: string | undefined;
  /** Use only this version of the protocol: 1.0 or 0.3. */
  version?: string | undefined;
  /** Makes every HTTP request, the card's included. */
  fetch?: typeof fetch | undefined;
  signal?: AbortSignal | undefined;
  /** How long to keep trying to resubscribe after a stream drops, in milliseconds. The default is a minute. */
  reconnectMs?: number | undefined;
}

const CARD_TIMEOUT_MS = 30_000;
const legacyCompat = { enabled: true };

/** The bindings that this client speaks, by their names in a card. Each gives its transport and the address to dial. */
const BINDINGS: Record<string, (url: string, options: ConnectOptions) => Promise<[TransportFactory, string]>> = {
  JSONRPC: async (url, { fetch }) => [new JsonRpcTransportFactory({ fetchImpl: fetch, legacyCompat }), url],
  'HTTP+JSON': async (url, { fetch }) => [new RestTransportFactory({ fetchImpl: fetch, legacyCompat }), url],
  async GRPC(url) {
    const [{ GrpcTransportFactory }, { credentials }] = await Promise.all([
      import('@a2a-js/sdk/client/grpc'),
      import('@grpc/grpc-js'),
    ]);
    const { protocol, hostname, port } = addressOf(url);
    const isSecure = protocol === 'https:';
    const grpcChannelCredentials = isSecure ? credentials.createSsl() : credentials.createInsecure();
    const target = `dns:${hostname}:${port || (isSecure ? 443 : 80)}`;
    return [new GrpcTransportFactory({ grpcChannelCredentials, legacyCompat }), target];
  },
};

/** Cards give a gRPC address as a URL or as a bare `host:port`. Port 443 means TLS. */
function addressOf(url: string): URL {
  return new URL(url.includes('://') ? url : `${url.endsWith(':443') ? 'https' : 'http'}://${url}`);
}

/** The card as its agent serves it. `url` is the agent's address, or that of the card itself if it ends in `.json`. */
export async function fetchCard(url: string, options: ConnectOptions = {}): Promise<object> {
  const address = URL.canParse(url) ? new URL(url) : undefined;
  if (!address || !/^https?:$/.test(address.protocol)) {
    throw new TypeError(`An agent's address must be an http or https URL: ${url}`);
  }
  const beneath = new URL(AGENT_CARD_PATH, `${address.origin}${address.pathname.replace(/\/?$/, '/')}`);
  const place = address.pathname.endsWith('.json') ? address : beneath;
  const signal = options.signal ?? AbortSignal.timeout(CARD_TIMEOUT_MS);
  const headers = { [A2A_VERSION_HEADER]: A2A_PROTOCOL_VERSION };
  const response = await (options.fetch ?? fetch)(place, { headers, signal }).catch((error: Error) => {
    const { message } = error.cause instanceof Error && error.cause.message ? error.cause : error;
    throw new Error(`Cannot reach ${address.origin}: ${message}`, { cause: error });
  });
  const card: unknown = await response.json().catch(() => undefined);
  if (response.ok && isObject(card) && typeof card.name === 'string') return card;
  throw new Error(`No Agent Card is at ${place}${response.ok ? '' : `: HTTP ${response.status}`}.`);
}

/** A served card of either version, in the SDK's form. */
export function readCard(served: object): AgentCard {
  if ('supportedInterfaces' in served || !('url' in served)) return AgentCard.fromJSON(served);
  return new DefaultAgentCardResolver({ legacyCompat }).normalizeAgentCard(served);
}

function isUsable({ protocolBinding, protocolVersion }: AgentInterface, options: ConnectOptions): boolean {
  const binding = protocolBinding.toUpperCase();
  const version = /^(1\.0|0\.3)(\.|$)/.exec(protocolVersion)?.[1];
  if (!version || !Object.hasOwn(BINDINGS, binding)) return false;
  return binding === (options.binding?.toUpperCase() ?? binding) && version === (options.version ?? version);
}

/** Reads an agent's card and connects to the first interface in it that this client supports. */
export async function connect(url: string, options: ConnectOptions = {}): Promise<AgentClient> {
  const card = readCard(await fetchCard(url, options));
  const interfaces = card.supportedInterfaces;
  const chosen = interfaces.find((each) => isUsable(each, options));
  const open = chosen && BINDINGS[chosen.protocolBinding.toUpperCase()];
  if (!chosen || !open) {
    const offered = interfaces.map((each) => `${each.protocolBinding} ${each.protocolVersion}`).join(', ');
    throw new Error(`The agent has no interface that this client can use. It offers: ${offered || 'none'}.`);
  }
  const [transport, target] = await open(chosen.url, options);
  // The SDK would make its own choice among several interfaces, so it is shown one.
  const factory = new ClientFactory({
    transports: [transport],
    cardResolver: { resolve: async () => ({ ...card, supportedInterfaces: [{ ...chosen, url: target }] }) },
  });
  return new AgentClient(await factory.createFromUrl(url), card, chosen, options.reconnectMs);
}
