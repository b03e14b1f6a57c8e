import { cardOrUrl } from '../../agents/card-or-url.js';
import { verifyCard } from '../../host/cards/verify-card.js';
import { readCard } from '../../host/client/connect.js';
import { discover } from '../../host/client/discover.js';
import { RegistryClient } from '../../host/client/registry.js';
import type { Listing, RegistryQuery } from '../../host/registry/protocol.js';
import type { CredentialFlags } from '../credential-options.js';
import { printJson } from '../io.js';
import { connectOptions } from './connect-options.js';
import { printLines } from './show.js';

type Flags = CredentialFlags & { json?: boolean };

function line({ id, card, expiresAt }: Listing): string {
  const { name, supportedInterfaces } = readCard(card);
  return [id, name, supportedInterfaces[0]?.url, expiresAt && `until ${expiresAt}`].filter(Boolean).join('  ');
}

export async function find(url: string, flags: Flags & RegistryQuery): Promise<void> {
  const options = await connectOptions(flags);
  const { trustedKeys } = options;
  const found: Listing[] = [];
  for await (const listing of new RegistryClient(url, options).search(flags)) {
    const verified = trustedKeys ? await verifyCard(listing.card, trustedKeys).catch(() => undefined) : listing;
    if (verified) found.push({ ...listing, card: verified.card });
  }
  if (flags.json) printJson(found);
  else printLines(found.length > 0 ? found.map(line) : ['No agent was found.']);
  if (found.length === 0) process.exitCode = 1;
}

export async function register(url: string, agent: string, flags: Flags & { ttl?: number }): Promise<void> {
  const options = await connectOptions(flags);
  const { card } = await discover(await cardOrUrl(agent), { tls: { ca: options.tls?.ca } });
  if (options.trustedKeys) await verifyCard(card, options.trustedKeys);
  const listing = await new RegistryClient(url, options).register(card, flags.ttl);
  if (flags.json) printJson(listing);
  else printLines([line(listing)]);
}

export async function withdraw(url: string, id: string, flags: Flags): Promise<void> {
  await new RegistryClient(url, await connectOptions(flags)).withdraw(id);
  if (flags.json) printJson({ id });
}
