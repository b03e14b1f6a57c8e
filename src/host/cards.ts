import { hash } from 'node:crypto';
import { AgentCard } from '@a2a-js/sdk';
import type { Agent } from './agents.js';
import type { Exchange } from './bindings/exchange.js';
import type { Additions, Route } from './feature.js';
import { Refusal } from './protocol/errors.js';

export const CARD_PATH = '/.well-known/agent-card.json';
export const AGENTS_PATH = '/agents';

/** A card ready to send. */
export interface ServedCard {
  readonly json: string;
  readonly etag: string;
  readonly modified: string;
}

/** The fields that a client of version 0.3 looks for. One of 1.0 ignores them. */
function legacyFields(url: string) {
  return { url, preferredTransport: 'JSONRPC', protocolVersion: '0.3.0' };
}

function served(card: object): ServedCard {
  const json = JSON.stringify(card);
  return { json, etag: `"${hash('sha256', json, 'base64url')}"`, modified: new Date().toUTCString() };
}

/** An agent's card with this host's interfaces, for clients of each version. */
function cardsOf(
  agent: Agent,
  origin: string,
  isFirst: boolean,
  added: readonly Additions[],
): Record<'1.0' | '0.3', ServedCard> {
  const url = `${origin}${AGENTS_PATH}/${agent.name}`;
  // A gRPC address has no path, so the tenant field picks the agent.
  const grpc = { url: new URL(origin).host, protocolBinding: 'GRPC', ...(isFirst ? {} : { tenant: agent.name }) };
  const card = {
    // The SDK's codec leaves out empty fields, and these are required.
    ...{ description: '', version: '', defaultInputModes: [], defaultOutputModes: [], skills: [] },
    ...(AgentCard.toJSON(agent.card) as object),
    capabilities: Object.assign(
      (AgentCard.toJSON(agent.card) as { capabilities: object }).capabilities,
      ...added.map((each) => each.capabilities),
    ),
    supportedInterfaces: [
      { url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
      { url, protocolBinding: 'HTTP+JSON', protocolVersion: '1.0' },
      { ...grpc, protocolVersion: '1.0' },
      ...added.flatMap((each) => each.interfaces?.(agent, { url, tenant: grpc.tenant }) ?? []),
      { url, protocolBinding: 'JSONRPC', protocolVersion: '0.3' },
      ...(isFirst ? [{ ...grpc, protocolVersion: '0.3' }] : []),
    ],
  };
  return { '1.0': served(card), '0.3': served({ ...card, ...legacyFields(url) }) };
}

function serveCard(exchange: Exchange, cards: Record<'1.0' | '0.3', ServedCard>): void {
  const asked = String(exchange.headers['a2a-version'] || '0.3');
  const { json, etag, modified } = cards[asked.startsWith('0.') ? '0.3' : '1.0'];
  const headers = { etag, 'last-modified': modified, 'cache-control': 'max-age=60', vary: 'A2A-Version' };
  if (exchange.headers['if-none-match']?.includes(etag)) exchange.response.writeHead(304, headers).end();
  else exchange.send(200, 'application/json', json, headers);
}

/** The cards of a host's agents, each made when it is first asked for. */
export class Cards {
  readonly #made = new Map<Agent, ReturnType<typeof cardsOf>>();
  readonly route: Route = {
    method: 'GET',
    path: CARD_PATH,
    access: 'public',
    handle: (exchange, { agent }) => serveCard(exchange, this.of(agent)),
  };

  constructor(
    private readonly agents: ReadonlyMap<string, Agent>,
    private readonly added: readonly Additions[],
    private readonly origin: () => string,
  ) {}

  of(name: string | undefined): ReturnType<typeof cardsOf> {
    const [first] = this.agents.values();
    const agent = name === undefined ? first : this.agents.get(name);
    if (!agent) throw new Refusal('METHOD_NOT_FOUND', 'No agent is at this address.');
    const cards = this.#made.get(agent) ?? cardsOf(agent, this.origin(), agent === first, this.added);
    this.#made.set(agent, cards);
    return cards;
  }
}
