import { hash } from 'node:crypto';
import { AgentCard } from '@a2a-js/sdk';
import type { Agent } from './agents.js';
import type { Exchange } from './bindings/exchange.js';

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
export function cardsOf(agent: Agent, origin: string, isFirst: boolean): Record<'1.0' | '0.3', ServedCard> {
  const url = `${origin}${AGENTS_PATH}/${agent.name}`;
  // A gRPC address has no path, so the tenant field picks the agent.
  const grpc = { url: new URL(origin).host, protocolBinding: 'GRPC', ...(isFirst ? {} : { tenant: agent.name }) };
  const card = {
    // The SDK's codec leaves out empty fields, and these are required.
    ...{ description: '', version: '', defaultInputModes: [], defaultOutputModes: [], skills: [] },
    ...(AgentCard.toJSON(agent.card) as object),
    supportedInterfaces: [
      { url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
      { url, protocolBinding: 'HTTP+JSON', protocolVersion: '1.0' },
      { ...grpc, protocolVersion: '1.0' },
      { url, protocolBinding: 'JSONRPC', protocolVersion: '0.3' },
      ...(isFirst ? [{ ...grpc, protocolVersion: '0.3' }] : []),
    ],
  };
  return { '1.0': served(card), '0.3': served({ ...card, ...legacyFields(url) }) };
}

export function serveCard(exchange: Exchange, cards: Record<'1.0' | '0.3', ServedCard>): void {
  const asked = String(exchange.headers['a2a-version'] || '0.3');
  const { json, etag, modified } = cards[asked.startsWith('0.') ? '0.3' : '1.0'];
  const headers = { etag, 'last-modified': modified, 'cache-control': 'max-age=60', vary: 'A2A-Version' };
  if (exchange.headers['if-none-match']?.includes(etag)) exchange.response.writeHead(304, headers).end();
  else exchange.send(200, 'application/json', json, headers);
}
