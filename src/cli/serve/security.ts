import type { Feature, HostOptions } from '../../host/index.js';
import { announceTo } from '../../host/registry/announce.js';
import { agentRegistry } from '../../host/registry/registry.js';
import { connectOptions } from '../agent/connect-options.js';
import { readInput } from '../read-input.js';
import type { Config } from './config.js';

/** The host's options for security, with the files that the configuration names read in. */
export async function securityOptions(config: Config): Promise<Partial<HostOptions>> {
  const { auth, tls, publicUrl, cardKeys = [] } = config;
  const pem = (value: string) => (value.includes('-----BEGIN ') ? value : readInput(config.path(value)));
  return {
    publicUrl,
    tenants: Object.keys(config.tenants),
    tls: typeof tls === 'object' ? { cert: await pem(tls.cert), key: await pem(tls.key) } : tls,
    auth: auth && { ...auth, mtls: auth.mtls && { ...auth.mtls, ca: await pem(auth.mtls.ca) } },
    cardKeys: await Promise.all(cardKeys.map(readInput)),
  };
}

export async function registryFeatures({ registry }: Config): Promise<Feature[]> {
  const announcing = registry.announce.map(async (to) =>
    announceTo(to.url, { ...(await connectOptions(to, to)), tenant: to.tenant }),
  );
  return [...(registry.enabled ? [agentRegistry()] : []), ...(await Promise.all(announcing))];
}
