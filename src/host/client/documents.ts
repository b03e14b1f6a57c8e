import { A2A_PROTOCOL_VERSION, A2A_VERSION_HEADER, AGENT_CARD_PATH } from '@a2a-js/sdk';
import { isObject } from '../protocol/requests.js';
import { type ReachOptions, type Way, wayTo } from './reach.js';

export interface FetchOptions extends ReachOptions {
  signal?: AbortSignal | undefined;
}

const TIMEOUT_MS = 30_000;
const MOST_BYTES = 8 * 2 ** 20;
const MOST_REDIRECTS = 5;

export function httpUrl(url: string): URL {
  const address = URL.parse(url);
  if (address?.username || address?.password) throw new TypeError("An agent's address must hold no password.");
  if (address && /^https?:$/.test(address.protocol)) return address;
  throw new TypeError(`An agent's address must be an http or https URL: ${url}`);
}

/** One exchange of JSON. `body` is undefined if the answer is something else. */
export async function exchangeJson(way: Way, url: URL, init: RequestInit) {
  const signal = init.signal ?? AbortSignal.timeout(TIMEOUT_MS);
  const response = await way.fetch(url, { ...init, signal }).catch((error: Error) => {
    const { message } = error.cause instanceof Error && error.cause.message ? error.cause : error;
    throw new Error(`Cannot reach ${url.origin}: ${message}`, { cause: error });
  });
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MOST_BYTES) throw new Error(`The answer of ${url} is larger than the limit of ${MOST_BYTES} bytes.`);
    chunks.push(chunk);
  }
  const body: unknown = await new Response(Buffer.concat(chunks)).json().catch(() => undefined);
  return { response, body };
}

export const isCard = (value: unknown): value is { name: string } => isObject(value) && typeof value.name === 'string';

/** The card as its agent serves it. `url` is the agent's address, or that of the card itself if it ends in `.json`. */
export async function fetchCard(url: string, options: FetchOptions = {}): Promise<object> {
  const named = httpUrl(url);
  const beneath = new URL(AGENT_CARD_PATH, `${named.origin}${named.pathname.replace(/\/?$/, '/')}`);
  let place = named.pathname.endsWith('.json') ? named : beneath;
  const init = { headers: { [A2A_VERSION_HEADER]: A2A_PROTOCOL_VERSION }, signal: options.signal };
  for (let redirects = 0; ; redirects++) {
    // A card is public, so it is asked for with no key or token.
    const way = await wayTo(place, named, { ...options, apiKey: undefined, token: undefined });
    const { response, body } = await exchangeJson(way, place, init);
    if (response.ok && isCard(body)) return body;
    const next = response.status >= 300 && response.status < 400 && response.headers.get('location');
    if (!next || redirects === MOST_REDIRECTS) {
      throw new Error(`No Agent Card is at ${place}${response.ok ? '' : `: HTTP ${response.status}`}.`);
    }
    place = httpUrl(new URL(next, place).href);
  }
}
