import { ACCEPT_ENCODING, readBody } from './body.js';
import { ResponseCache } from './cache.js';
import { HttpError } from './errors.js';
import { Hosts, retryAfterMs } from './hosts.js';
import { lowerCased, type RouteOptions, Routes } from './routes.js';

export interface HttpClientOptions extends RouteOptions {
  /** For one exchange, from connecting to the last byte, and the longest Retry-After that is waited out. Default 30 s. */
  timeoutMs?: number;
  /** For a body, both before and after decompression. Default 16 MB. */
  maxBytes?: number;
  /** Requests in flight to one host. Default 4. */
  perHost?: number;
  /** Keeps responses between runs, to be revalidated. Without it they are kept in memory. */
  cacheFolder?: string;
}

export interface RequestOptions extends Pick<HttpClientOptions, 'timeoutMs' | 'maxBytes'> {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  signal?: AbortSignal;
}

export interface HttpResponse {
  /** Where the response came from, after any redirects. */
  url: string;
  redirected: boolean;
  /** No allowed origin, and so no private address and none of the operator's credentials, had a part in it. */
  public: boolean;
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body: Buffer;
  receivedAt: string;
}

export interface HttpClient {
  /** One exchange, with no redirect, retry or cache. Any status is a response; the lack of one is an `HttpError`. */
  request(url: string, options?: RequestOptions): Promise<HttpResponse>;
  /** A GET that follows redirects, honours Retry-After and revalidates what it has cached. */
  get(url: string, options?: Omit<RequestOptions, 'method' | 'body'>): Promise<HttpResponse>;
  /** Throws if the URL would be refused now. Each request checks again as it connects. */
  check(url: string): Promise<void>;
  close(): Promise<void>;
}

const MAX_REDIRECTS = 10;
const MAX_RETRIES = 2;
const REDIRECTS = [301, 302, 303, 307, 308];
const DEFAULT_HEADERS = { 'user-agent': 'Mozilla/5.0 (compatible; citewire)', 'accept-encoding': ACCEPT_ENCODING };

function parseUrl(value: string, base?: URL): URL {
  const url = URL.parse(value, base?.href);
  const subject = base ? 'It redirects to an address that' : 'The address';
  if (!url || !/^https?:$/.test(url.protocol))
    throw new HttpError('invalid_url', `${subject} is not an http or https URL.`);
  if (url.username || url.password) throw new HttpError('invalid_url', `${subject} holds a user name or password.`);
  url.hash = '';
  return url;
}

function explain(error: unknown, url: URL): HttpError {
  if (error instanceof HttpError) {
    if (error.code !== 'address_refused') return error;
    return new HttpError(error.code, `${error.message} It is reached only if the operator allows ${url.origin}.`);
  }
  const { code, message } = error as NodeJS.ErrnoException;
  const cause = code === 'ENOTFOUND' ? 'the host name is unknown' : message || code;
  return new HttpError('network', `The request to ${url.host} failed: ${cause}.`, { cause: error });
}

/** The client for every URL that someone else chose. It reaches only public addresses and allowed origins. */
export function createHttpClient(options: HttpClientOptions = {}): HttpClient {
  const { timeoutMs = 30_000, maxBytes = 16 * 2 ** 20, perHost = 4 } = options;
  const routes = new Routes(options);
  const hosts = new Hosts(perHost, timeoutMs);
  const cache = new ResponseCache(options.cacheFolder);

  async function exchange(url: URL, request: RequestOptions): Promise<HttpResponse> {
    request.signal?.throwIfAborted();
    const limit = request.timeoutMs ?? timeoutMs;
    const controller = new AbortController();
    const { signal } = controller;
    const abort = () => controller.abort(request.signal?.reason);
    const expire = () => controller.abort(new HttpError('timeout', `${url.host} did not answer in ${limit / 1000} s.`));
    const timer = setTimeout(expire, limit);
    request.signal?.addEventListener('abort', abort);
    const send = async (): Promise<HttpResponse> => {
      const response = await (await routes.dispatcherFor(url)).request({
        origin: url.origin,
        path: url.pathname + url.search,
        method: request.method ?? 'GET',
        headers: { ...DEFAULT_HEADERS, ...lowerCased(request.headers), ...routes.headersFor(url) },
        body: request.body,
        signal,
      });
      return {
        url: url.href,
        redirected: false,
        public: !routes.headersFor(url),
        status: response.statusCode,
        headers: Object.fromEntries(Object.entries(response.headers).map(([name, value]) => [name, String(value)])),
        body: await readBody(response, request.maxBytes ?? maxBytes),
        receivedAt: new Date().toISOString(),
      };
    };
    try {
      // undici notices an abort only once it is connected, and a name can take any time to resolve.
      const aborted = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
      return await Promise.race([send(), aborted]);
    } catch (error) {
      throw signal.aborted ? signal.reason : explain(error, url);
    } finally {
      clearTimeout(timer);
      request.signal?.removeEventListener('abort', abort);
    }
  }

  async function getPolitely(url: URL, request: RequestOptions): Promise<HttpResponse> {
    for (let attempt = 0; ; attempt++) {
      const { response, retry } = await hosts.run(url.host, request.signal, async () => {
        const response = await exchange(url, request);
        const asked = retryAfterMs(response.headers['retry-after']);
        const wait =
          response.status === 429 ? (asked ?? 1000 * 2 ** attempt) : response.status === 503 ? asked : undefined;
        if (wait !== undefined) hosts.pause(url.host, wait);
        return { response, retry: wait !== undefined };
      });
      if (!retry || attempt === MAX_RETRIES) return response;
    }
  }

  async function getRevalidating(url: URL, request: RequestOptions): Promise<HttpResponse> {
    const headers = { ...lowerCased(request.headers), ...routes.headersFor(url) };
    const key = ResponseCache.key(url, headers);
    const stored = await cache.get(key);
    const confidential = Object.keys(headers).some((name) => !name.startsWith('accept'));
    if (stored?.headers.etag) headers['if-none-match'] = stored.headers.etag;
    else if (stored?.headers['last-modified']) headers['if-modified-since'] = stored.headers['last-modified'];
    const response = await getPolitely(url, { ...request, headers });
    if (stored && response.status === 304) return { ...response, ...stored, status: 200 };
    if (response.status === 200) await cache.set(key, response, confidential);
    return response;
  }

  return {
    async request(address, request = {}) {
      const url = parseUrl(address);
      return hosts.run(url.host, request.signal, () => exchange(url, request));
    },
    async get(address, request = {}) {
      let url = parseUrl(address);
      let headers = lowerCased(request.headers);
      let allPublic = true;
      for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
        const response = await getRevalidating(url, { ...request, headers });
        allPublic &&= response.public;
        const { location } = response.headers;
        if (!location || !REDIRECTS.includes(response.status))
          return { ...response, redirected: hops > 0, public: allPublic };
        const next = parseUrl(location, url);
        // Any other header may be a credential, and those stay with their origin.
        if (next.origin !== url.origin) headers = headers.accept ? { accept: headers.accept } : {};
        url = next;
      }
      throw new HttpError('too_many_redirects', `It redirects more than ${MAX_REDIRECTS} times.`);
    },
    async check(address) {
      const url = parseUrl(address);
      await routes.check(url).catch((error) => Promise.reject(explain(error, url)));
    },
    close: () => routes.close(),
  };
}
