import { isObject } from '../protocol/requests.js';
import { type Listing, REGISTRY_PATH, type RegistryQuery } from '../registry/protocol.js';
import { credentialHeaders } from './credentials.js';
import { exchangeJson, type FetchOptions, httpUrl } from './documents.js';
import { wayTo } from './reach.js';

const MOST_PAGES = 1000;

/** The registry that a citewire host serves. `url` is that of the host, or of one of its tenants. */
export class RegistryClient {
  readonly #url: URL;

  constructor(
    url: string,
    private readonly options: FetchOptions = {},
  ) {
    this.#url = httpUrl(url);
    this.#url.pathname = this.#url.pathname.replace(new RegExp(`(${REGISTRY_PATH})?/?$`), REGISTRY_PATH);
  }

  /** The agents that have all that is asked for: the host's own, then the others in the order of their registration. */
  async *search(query: RegistryQuery = {}): AsyncGenerator<Listing, void> {
    const url = new URL(this.#url);
    for (const name of ['skill', 'tag', 'extension'] as const) {
      for (const value of [query[name] ?? []].flat()) url.searchParams.append(name, value);
    }
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      const { agents, nextPageToken } = await this.#call('GET', url);
      if (!Array.isArray(agents)) throw new Error(`No registry is at ${this.#url.origin}.`);
      yield* agents;
      if (!nextPageToken) return;
      url.searchParams.set('pageToken', String(nextPageToken));
    }
    throw new Error(`The registry gave more than ${MOST_PAGES} pages.`);
  }

  /** Lists a card, or renews the caller's listing of the same agent. */
  async register(card: object, ttlSeconds?: number): Promise<Listing> {
    return (await this.#call('POST', new URL(this.#url.pathname, this.#url), { card, ttlSeconds })) as never;
  }

  async withdraw(id: string): Promise<void> {
    await this.#call('DELETE', new URL(`${this.#url.pathname}/${encodeURIComponent(id)}`, this.#url));
  }

  async #call(method: string, url: URL, sent?: object): Promise<Record<string, unknown>> {
    const way = await wayTo(url, url, this.options);
    const headers = { 'content-type': 'application/json', ...(await credentialHeaders(way)) };
    const init = { method, headers, body: sent && JSON.stringify(sent), signal: this.options.signal };
    const { response, body } = await exchangeJson(way, url, init);
    if (response.ok && isObject(body)) return body;
    const said = isObject(body) && isObject(body.error) ? ` ${body.error.message}` : '';
    throw new Error(`The registry at ${url.origin} answered HTTP ${response.status}.${said}`);
  }
}
