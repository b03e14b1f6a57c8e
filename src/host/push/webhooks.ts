import { LRUCache } from 'lru-cache';
import type { AllowedOrigin, HttpClient } from '../../net/index.js';
import { isLoopback } from '../loopback.js';
import type { Version } from '../protocol/admit.js';
import { invalidField } from '../protocol/errors.js';
import { within } from '../within.js';
import type { PushOptions, WebhookAccess } from './options.js';

/** What is sealed of a configuration. */
export interface Webhook {
  url: string;
  token?: string | undefined;
  authentication?: { scheme: string; credentials?: string | undefined } | undefined;
  /** The version that its owner speaks. */
  version: Version;
}

/** How many deliveries one caller may have under way to one origin. */
export const LANE_WIDTH = 16;
/** A name that takes longer to resolve is judged at delivery, as every name is again. */
const CHECK_MS = 2000;

let net: Promise<typeof import('../../net/index.js')> | undefined;

function originsOf({ allowOrigins = [] }: WebhookAccess): Map<string, string | AllowedOrigin> {
  return new Map(
    allowOrigins.map((allowed) => {
      const url = URL.parse(typeof allowed === 'string' ? allowed : allowed.origin);
      if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return [url.origin, allowed];
      throw new RangeError('Each of allowOrigins must be a scheme, host and port alone, such as http://10.0.0.5:8080.');
    }),
  );
}

/** Decides which webhooks each tenant may have, and gives the guarded client that reaches one. */
export class Webhooks {
  readonly #access: Map<string, { origins: ReturnType<typeof originsOf>; loopback: boolean }>;
  /** One for each tenant and origin, so that neither connections nor limits are shared. */
  readonly #clients = new LRUCache<string, HttpClient>({ max: 2000, dispose: (client) => void client.close() });

  constructor(private readonly options: PushOptions) {
    this.#access = new Map(
      Object.entries({ ...options.tenants, '': options }).map(([tenant, access]) => [
        tenant,
        { origins: originsOf(access), loopback: access.allowLoopback ?? false },
      ]),
    );
  }

  /** Refuses a URL that could not be delivered to. `field` is its place in the request. */
  async check(tenant: string, address: string, field: string): Promise<void> {
    try {
      await within(CHECK_MS, (await this.clientFor(tenant, address)).check(address));
    } catch (error) {
      const { code, message } = error as Error & { code?: string };
      // A name that does not resolve now may well do so later.
      if (code !== 'network') throw invalidField(field, message);
    }
  }

  async clientFor(tenant: string, address: string): Promise<HttpClient> {
    net ??= import('../../net/index.js');
    const { createHttpClient, HttpError } = await net;
    const { origin, hostname, protocol } = new URL(address);
    const access = this.#access.get(tenant);
    const isLocal = access?.loopback && isLoopback(hostname) && protocol.startsWith('http');
    const allowed = access?.origins.get(origin) ?? (isLocal ? origin : undefined);
    if (!allowed && protocol !== 'https:') {
      throw new HttpError('invalid_url', 'A webhook must have an https URL, unless the operator allows its origin.');
    }
    const key = JSON.stringify([tenant, origin]);
    const { proxy, resolveHost } = this.options;
    const client =
      this.#clients.get(key) ??
      createHttpClient({ allowOrigins: allowed ? [allowed] : [], proxy, resolveHost, perHost: 4 * LANE_WIDTH });
    this.#clients.set(key, client);
    return client;
  }

  close(): void {
    this.#clients.clear();
  }
}
