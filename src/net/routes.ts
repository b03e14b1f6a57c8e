import { isIP } from 'node:net';
import { rootCertificates } from 'node:tls';
import { Agent, type Dispatcher, ProxyAgent } from 'undici';
import { HttpError } from './errors.js';
import { bareHost, type HostResolver, publicAddresses, socketLookup, systemResolver } from './guard.js';

/** An origin that the operator vouches for. It may be private, and its settings apply to it alone. */
export interface AllowedOrigin {
  /** Scheme, host and port, such as `https://wiki.corp.example`. */
  origin: string;
  /** Sent with every request to this origin, such as `authorization` or `cookie`. */
  headers?: Record<string, string>;
  /** A certificate authority to trust as well, in PEM. */
  ca?: string;
  proxy?: string;
}

export interface RouteOptions {
  allowOrigins?: readonly (string | AllowedOrigin)[];
  /** An HTTP proxy for public addresses. It resolves names again by itself, so it needs a guard of its own. */
  proxy?: string;
  /** Stands in for the system's DNS. */
  resolveHost?: HostResolver;
}

interface Route {
  dispatcher: Dispatcher;
  headers?: Record<string, string>;
}

function settingUrl(value: string, what: string): URL {
  const url = URL.parse(value);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new HttpError('invalid_option', `${what} must start with http:// or https://.`);
}

export function lowerCased(headers: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

/** Decides how each URL is reached, and whether it may be. */
export class Routes {
  readonly #allowed = new Map<string, Route>();
  readonly #public: Route;
  readonly #resolveHost: HostResolver;
  readonly #proxied: boolean;

  constructor({ allowOrigins = [], proxy, resolveHost = systemResolver }: RouteOptions) {
    const through = (uri: string, ca?: string[]) =>
      new ProxyAgent({ uri: settingUrl(uri, 'A proxy').href, requestTls: { ca }, proxyTls: { ca } });
    for (const allowed of allowOrigins) {
      const settings: AllowedOrigin = typeof allowed === 'string' ? { origin: allowed } : allowed;
      const url = settingUrl(settings.origin, 'An allowed origin');
      if (url.href !== `${url.origin}/`) {
        throw new HttpError(
          'invalid_option',
          `An allowed origin is a scheme, host and port alone: write ${url.origin}.`,
        );
      }
      const ca = settings.ca ? [...rootCertificates, settings.ca] : undefined;
      const dispatcher = settings.proxy
        ? through(settings.proxy, ca)
        : new Agent({ connect: { ca, lookup: socketLookup(resolveHost) } });
      this.#allowed.set(url.origin, { dispatcher, headers: lowerCased(settings.headers) });
    }
    const lookup = socketLookup((host) => publicAddresses(host, resolveHost));
    this.#public = { dispatcher: proxy ? through(proxy) : new Agent({ connect: { lookup } }) };
    this.#resolveHost = resolveHost;
    this.#proxied = Boolean(proxy);
  }

  /** The headers that the operator set for a URL's origin, or undefined if it is not an allowed one. */
  headersFor(url: URL): Record<string, string> | undefined {
    return this.#allowed.get(url.origin)?.headers;
  }

  async dispatcherFor(url: URL): Promise<Dispatcher> {
    // Neither an IP literal nor a proxied request passes through the socket's lookup.
    if (this.#proxied || isIP(bareHost(url))) await this.check(url);
    return (this.#allowed.get(url.origin) ?? this.#public).dispatcher;
  }

  async check(url: URL): Promise<void> {
    if (!this.#allowed.has(url.origin)) await publicAddresses(bareHost(url), this.#resolveHost);
  }

  async close(): Promise<void> {
    await Promise.all([this.#public, ...this.#allowed.values()].map(({ dispatcher }) => dispatcher.destroy()));
  }
}
