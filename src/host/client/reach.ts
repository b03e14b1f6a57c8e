import type { Dispatcher } from 'undici';
import type { HostResolver } from '../../net/index.js';
import { isLoopback } from '../loopback.js';
import { type Credentials, hasCredentials } from './credentials.js';

export interface ReachOptions extends Credentials {
  /** Further origins that a card may lead to though they are private, and that may be shown the credentials. */
  allowOrigins?: readonly string[] | undefined;
  /** Makes every HTTP request, the card's included. `tls` does not apply to it. */
  fetch?: typeof fetch | undefined;
  /** Stands in for the system's DNS, for the addresses that a card names. */
  resolveHost?: HostResolver | undefined;
}

/** How one address may be called. */
export interface Way extends Credentials {
  fetch: typeof fetch;
  /** The IP addresses that were checked, if the operator did not name this host. */
  addresses?: string[];
}

const originOf = ({ protocol, host }: URL) => `${protocol}//${host}`;
const isSameHost = (a: URL, b: URL) => a.hostname === b.hostname || (isLoopback(a.hostname) && isLoopback(b.hostname));
export const isEncrypted = ({ protocol }: URL) => /^(https|wss|mqtts):$/.test(protocol);

export function unreachable(url: string, cause: NodeJS.ErrnoException): Error {
  return new Error(`Cannot reach ${new URL(url).origin}: ${cause.message || cause.code}`, { cause });
}

/** What makes connections with these certificates and to these addresses. Undefined if the usual one will do. */
export async function dispatcherFor(tls: Credentials['tls'], addresses: string[] | undefined) {
  if (!(tls?.ca || tls?.cert || addresses)) return undefined;
  const [{ Agent }, { socketLookup }] = await Promise.all([import('undici'), import('../../net/guard.js')]);
  const lookup = addresses && socketLookup(async () => addresses);
  return new Agent({ connect: { ...tls, ...(lookup && { lookup }) } });
}

/**
 * A `fetch` that follows no redirect, since a header such as X-API-Key would go along to any host. A POST may be a
 * blocking call, which lasts as long as its task, so it is not given up after the usual five minutes.
 */
function fetchWith(options: ReachOptions, tls: Credentials['tls'], addresses?: string[]): typeof fetch {
  let made: ReturnType<typeof dispatcherFor> | undefined;
  return async (url, init) => {
    if (options.fetch) return options.fetch(url, { ...init, redirect: 'manual' });
    made ??= dispatcherFor(tls, addresses);
    const own = await made;
    if (!own && init?.method !== 'POST') return fetch(url, { ...init, redirect: 'manual' });
    const undici = await import('undici');
    const usual = own ?? undici.getGlobalDispatcher();
    const dispatch: Dispatcher['dispatch'] = (call, handler) =>
      usual.dispatch(call.method === 'POST' ? { ...call, headersTimeout: 0 } : call, handler);
    const dispatcher = { dispatch } as Dispatcher;
    return undici.fetch(url as URL, { ...(init as object), redirect: 'manual', dispatcher }) as never;
  };
}

async function checkPublic(url: URL, { resolveHost }: ReachOptions): Promise<string[]> {
  const { bareHost, publicAddresses, systemResolver } = await import('../../net/guard.js');
  return publicAddresses(bareHost(url), resolveHost ?? systemResolver).catch((cause) => {
    const advice = cause.code === 'address_refused' ? ` To go there, allow the origin ${originOf(url)}.` : '';
    throw new Error(`The agent's card leads to ${url.host}. ${cause.message}${advice}`, { cause });
  });
}

/**
 * Decides how to call `url`, given the address that the operator named. A card is somebody else's word: it may lead to
 * the named host or to a public one, and credentials stay with the named host. With `exactly`, they stay with its port
 * too, for a registry, whose entries anybody may have written.
 */
export async function wayTo(url: URL, named: URL, options: ReachOptions, exactly = false): Promise<Way> {
  const isAllowed = options.allowOrigins?.some((origin) => originOf(new URL(origin)) === originOf(url));
  const isNear = isSameHost(url, named);
  const addresses = isAllowed || isNear ? undefined : await checkPublic(url, options);
  const { apiKey, token, tls } = options;
  if (!isAllowed && (!isNear || (exactly && url.port !== named.port))) {
    const trust = { ca: tls?.ca };
    return { tls: trust, addresses, fetch: fetchWith(options, trust, addresses) };
  }
  if (hasCredentials(options) && !isAllowed && !isEncrypted(url) && !isLoopback(url.hostname)) {
    throw new Error(`Will not send credentials to ${url.host} without TLS, unless ${originOf(url)} is allowed.`);
  }
  return { apiKey, token, tls, fetch: fetchWith(options, tls) };
}
