import type { TrustedKeys } from '../cards/signature.js';
import { verifyCard } from '../cards/verify-card.js';
import { REGISTRY_PATH } from '../registry/protocol.js';
import type { Credentials } from './credentials.js';
import { type FetchOptions, fetchCard, httpUrl, isCard } from './documents.js';

export interface DiscoverOptions extends FetchOptions {
  /** If given, only a card that one of these keys signed is used. */
  trustedKeys?: TrustedKeys | undefined;
  /** The credentials for a registry, if they are not the agent's. */
  registry?: Credentials | undefined;
}

export interface Discovered {
  /** Wire JSON. With `trustedKeys`, what the signature covers. */
  card: object;
  /** The address that the operator named. Absent for a card that the operator supplied, all of whose addresses count. */
  named?: URL;
  isListed?: boolean;
}

async function trusted(card: object, { trustedKeys }: DiscoverOptions): Promise<object> {
  return trustedKeys ? (await verifyCard(card, trustedKeys)).card : card;
}

async function firstListed(search: URL, options: DiscoverOptions): Promise<object> {
  const { RegistryClient } = await import('./registry.js');
  const own = options.registry && { apiKey: undefined, token: undefined, ...options.registry };
  let refusal = '';
  for await (const { card } of new RegistryClient(search.href, { ...options, ...own }).search()) {
    try {
      if (isCard(card)) return await trusted(card, options);
    } catch (error) {
      refusal = ` ${(error as Error).message}`;
    }
  }
  throw new Error(`The registry lists no ${refusal && 'trusted '}agent for ${search}.${refusal}`);
}

/**
 * Finds an agent's card in any of A2A's three ways. `where` is the agent's address, for the well-known URI; the card
 * itself or its URL, for direct configuration; or a registry search such as `https://host/registry/agents?skill=ID`.
 */
export async function discover(where: string | object, options: DiscoverOptions = {}): Promise<Discovered> {
  if (isCard(where)) return { card: await trusted(where, options) };
  if (typeof where !== 'string') throw new TypeError('An Agent Card needs a name.');
  const named = httpUrl(where);
  if (named.pathname.endsWith(REGISTRY_PATH)) return { card: await firstListed(named, options), named, isListed: true };
  return { card: await trusted(await fetchCard(named.href, options), options), named };
}
