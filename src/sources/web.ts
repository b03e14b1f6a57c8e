import type { Capture } from '../contract/capture.js';
import { hostOf } from '../contract/url.js';
import { createCapture } from '../custody/digest.js';
import { createHttpClient, type HttpClientOptions } from '../net/index.js';
import { readDocument } from './formats.js';
import { MAX_SOURCE_BYTES, unavailable } from './reading.js';

export type WebOptions = Omit<HttpClientOptions, 'maxBytes'>;

export interface WebReader {
  read(url: string, signal?: AbortSignal): Promise<Capture>;
  close(): Promise<void>;
}

const ACCEPT = 'text/html,application/xhtml+xml,application/pdf,text/*;q=0.9,*/*;q=0.8';
const WALL_PATH = /\/(?:log-?in|sign[-_]?in|sso|authorize|servicelogin|consent|collectconsent)(?:[/.]|$)/i;
const WALL_HOST = /^(?:login|signin|sso|accounts|auth|consent|guce)\./;

const isWall = (url: URL) => WALL_HOST.test(url.hostname) || WALL_PATH.test(url.pathname);

/** A site that has lost a page, or keeps it from us, often answers with another one. */
function checkRedirect(asked: URL, reached: URL): void {
  const place = reached.origin + reached.pathname;
  if (isWall(reached) && !isWall(asked)) throw unavailable(`It redirects to a login or consent page, ${place}.`);
  const lost =
    reached.pathname === '/' &&
    !reached.search &&
    !/^\/(?:(?:index|home|default)[.\w]*|[a-z]{2}(?:-[a-z]{2})?\/?)?$/i.test(asked.pathname);
  if (lost && hostOf(asked.href) === hostOf(reached.href))
    throw unavailable(`It redirects to the home page, ${place}.`);
}

export function createWebReader(options: WebOptions): WebReader {
  const client = createHttpClient({ ...options, maxBytes: MAX_SOURCE_BYTES });
  return {
    async read(url, signal) {
      const response = await client.get(url, { headers: { accept: ACCEPT }, signal });
      if (response.status < 200 || response.status > 299)
        throw unavailable(`The server answered HTTP ${response.status}.`);
      checkRedirect(new URL(url), new URL(response.url));
      const origin = { url: response.url, contentType: response.headers['content-type'], signal };
      // A page may name any address as its own, so only where the request really ended is an alias.
      const { canonical: _, ...reading } = await readDocument(response.body, origin);
      return createCapture({
        url,
        ...reading,
        retrieved_at: response.receivedAt,
        ...(response.public && { public: true }),
        ...(response.status === 206 && { complete: false }),
        ...(response.redirected && { aliases: [response.url] }),
      });
    },
    close: () => client.close(),
  };
}
