import type { FetchOptions } from '../client/documents.js';
import { RegistryClient } from '../client/registry.js';
import type { Feature } from '../feature.js';

const TTL_S = 180;
/** Often enough that a listing outlives two failed renewals. */
const RENEW_EVERY_MS = 50_000;
const TIMEOUT_MS = 5000;

/**
 * Keeps one tenant's agents listed in another host's registry. They are left to expire, and never withdrawn, since
 * another replica may still serve them.
 */
export function announceTo(url: string, options: FetchOptions & { tenant?: string | undefined } = {}): Feature {
  return (host) => {
    const { tenant = '' } = options;
    if (!host.directory.has(tenant)) throw new RangeError(`There is no tenant "${tenant}" to announce.`);
    async function renew() {
      for (const { name } of host.directory.agentsOf(tenant)) {
        const registry = new RegistryClient(url, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
        await registry.register(JSON.parse(await host.card(name, tenant)), TTL_S);
      }
    }
    return { start: () => host.repeat(RENEW_EVERY_MS, renew) };
  };
}
