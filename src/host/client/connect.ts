import { isIPv6 } from 'node:net';
import { AgentCard, type AgentInterface } from '@a2a-js/sdk';
import {
  type CallInterceptor,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
  type TransportFactory,
} from '@a2a-js/sdk/client';
import { MQTT_BINDING } from '../bindings/mqtt-protocol.js';
import { WEBSOCKET_BINDING } from '../bindings/websocket-protocol.js';
import { AgentClient } from './agent-client.js';
import { credentialHeaders, hasCredentials } from './credentials.js';
import { type DiscoverOptions, discover } from './discover.js';
import type { MqttClientOptions } from './mqtt.js';
import { isEncrypted, unreachable, type Way, wayTo } from './reach.js';

export { fetchCard } from './documents.js';

export interface ConnectOptions extends DiscoverOptions, Pick<MqttClientOptions, 'mqtt'> {
  /** Use only this binding: JSONRPC, HTTP+JSON, GRPC, WebSocket or MQTT. By default, the card's first of these. */
  binding?: string | undefined;
  /** Use only this version of the protocol: 1.0 or 0.3. */
  version?: string | undefined;
  /** How long to keep trying to resubscribe after a stream drops, in milliseconds. The default is a minute. */
  reconnectMs?: number | undefined;
}

/** What a binding is opened with. Its credentials are only those that this address may be shown. */
type Opening = Omit<ConnectOptions, keyof Way> &
  Way & {
    headers(): Promise<Record<string, string>>;
    /** Whether only the SDK's transports will do: they alone speak version 0.3, and call the user's own `fetch`. */
    needsSdk: boolean;
  };

const legacyCompat = { enabled: true };

function httpOptions({ fetch, headers }: Opening) {
  const fetchImpl: typeof fetch = async (url, init) =>
    fetch(url, { ...init, headers: { ...(init?.headers as Record<string, string>), ...(await headers()) } }).catch(
      (error) => {
        // All that `fetch` itself says is "fetch failed".
        throw error instanceof TypeError && error.cause instanceof Error
          ? unreachable(String(url), error.cause)
          : error;
      },
    );
  return { fetchImpl, legacyCompat };
}

/** The bindings that this client speaks, by their names in a card. Each gives its transport and the address to dial. */
const BINDINGS: Record<string, (url: string, options: Opening) => Promise<[TransportFactory, string]>> = {
  async JSONRPC(url, options) {
    if (options.needsSdk) return [new JsonRpcTransportFactory(httpOptions(options)), url];
    return [await (await import('./json-rpc.js')).jsonRpcTransport(url, options), url];
  },
  'HTTP+JSON': async (url, options) => [new RestTransportFactory(httpOptions(options)), url],
  async GRPC(url, { tls, addresses: [checked] = [] }) {
    const [{ GrpcTransportFactory }, { credentials }] = await Promise.all([
      import('@a2a-js/sdk/client/grpc'),
      import('@grpc/grpc-js'),
    ]);
    const address = new URL(url);
    const isSecure = isEncrypted(address);
    const [ca, key, cert] = [tls?.ca, tls?.key, tls?.cert].map((pem) => (pem ? Buffer.from(pem) : null));
    const grpcChannelCredentials = isSecure ? credentials.createSsl(ca, key, cert) : credentials.createInsecure();
    // Without a certificate to hold a name to, the address that was checked is the one to dial.
    const host = isSecure || !checked ? address.hostname : isIPv6(checked) ? `[${checked}]` : checked;
    const target = `dns:${host}:${address.port || (isSecure ? 443 : 80)}`;
    return [new GrpcTransportFactory({ grpcChannelCredentials, legacyCompat }), target];
  },
  [WEBSOCKET_BINDING]: async (url, options) => [(await import('./websocket.js')).webSocketTransport(url, options), url],
  [MQTT_BINDING]: async (url, options) => [(await import('./mqtt.js')).mqttTransport(url, options), url],
};
const SHORT_NAMES: Record<string, string> = { WEBSOCKET: WEBSOCKET_BINDING, MQTT: MQTT_BINDING };

/** A gRPC address is often a bare `host:port`. It has TLS on port 443, or if the same card's web addresses have. */
function addressOf({ url }: AgentInterface, card: AgentCard, named: URL | undefined): URL {
  const others = [named?.href, ...card.supportedInterfaces.map((each) => each.url)];
  const isSecure = url.endsWith(':443') || others.some((each) => each?.startsWith('https:'));
  const address = URL.parse(url.includes('://') ? url : `${isSecure ? 'https' : 'http'}://${url}`);
  if (!address) throw new Error(`The agent's card gives an address that is not valid: ${url.slice(0, 200)}`);
  return address;
}

/** A served card of either version, in the SDK's form. */
export function readCard(served: object): AgentCard {
  if ('supportedInterfaces' in served || !('url' in served)) return AgentCard.fromJSON(served);
  return new DefaultAgentCardResolver({ legacyCompat }).normalizeAgentCard(served);
}

const openerOf = ({ protocolBinding }: AgentInterface) =>
  Object.entries(BINDINGS).find(([name]) => name.toUpperCase() === protocolBinding.toUpperCase())?.[1];

function isUsable(each: AgentInterface, options: ConnectOptions): boolean {
  const binding = each.protocolBinding.toUpperCase();
  const version = /^(1\.0|0\.3)(\.|$)/.exec(each.protocolVersion)?.[1];
  if (!version || !openerOf(each)) return false;
  const wanted = options.binding?.toUpperCase() ?? binding;
  return binding === (SHORT_NAMES[wanted]?.toUpperCase() ?? wanted) && version === (options.version ?? version);
}

/** The SDK's gRPC transport takes metadata only as service parameters. */
function asMetadata(headers: Opening['headers']): CallInterceptor {
  return {
    async before(args) {
      const serviceParameters = { ...args.options?.serviceParameters, ...(await headers()) };
      args.options = { ...args.options, serviceParameters };
    },
    after: async () => {},
  };
}

/** Finds an agent's card, as `discover` does, and connects to the first interface in it that this client supports. */
export async function connect(where: string | object, options: ConnectOptions = {}): Promise<AgentClient> {
  const { card: served, named, isListed } = await discover(where, options);
  const card = readCard(served);
  const interfaces = card.supportedInterfaces;
  const chosen = interfaces.find((each) => isUsable(each, options));
  const open = chosen && openerOf(chosen);
  if (!chosen || !open) {
    const offered = interfaces.map((each) => `${each.protocolBinding} ${each.protocolVersion}`).join(', ');
    throw new Error(`The agent has no interface that this client can use. It offers: ${offered || 'none'}.`);
  }
  const address = addressOf(chosen, card, isListed ? undefined : named);
  const origin = `${address.protocol}//${address.host}`;
  const way = await wayTo(address, named ?? address, options, isListed);
  if (hasCredentials(options) && !hasCredentials(way) && Object.keys(card.securitySchemes).length > 0) {
    throw new Error(`The agent's card leads to ${origin}. To show it the credentials, allow that origin.`);
  }
  if (way.addresses && /^(ws|mqtt):$/.test(address.protocol)) {
    // These clients resolve the name again, and without a certificate nothing holds it to the address that was checked.
    throw new Error(`The agent's card leads to ${origin}, which has no TLS. To go there, allow that origin.`);
  }
  const headers = () => credentialHeaders(way, card);
  const isGrpc = open === BINDINGS.GRPC;
  const needsSdk = options.fetch !== undefined || chosen.protocolVersion.startsWith('0.');
  const opening = { ...options, apiKey: undefined, token: undefined, ...way, headers, needsSdk };
  const [transport, target] = await open(isGrpc ? address.href : chosen.url, opening);
  // The SDK would make its own choice among several interfaces, so it is shown one. It echoes that one's tenant.
  const factory = new ClientFactory({
    transports: [transport],
    clientConfig: { interceptors: isGrpc ? [asMetadata(headers)] : [] },
    cardResolver: { resolve: async () => ({ ...card, supportedInterfaces: [{ ...chosen, url: target }] }) },
  });
  return new AgentClient(await factory.createFromUrl(address.href), card, chosen, options.reconnectMs);
}
