import { hash } from 'node:crypto';
import { z } from 'zod';
import { type Registration, type RegistryCursor, RegistryStore } from '../../store/registry.js';
import type { Exchange } from '../bindings/exchange.js';
import type { Feature, HostParts, Visit } from '../feature.js';
import { invalidField, Refusal } from '../protocol/errors.js';
import { parseRequest } from '../protocol/requests.js';
import { type Listing, REGISTRY_PATH, REGISTRY_SCOPE } from './protocol.js';

const PAGE_SIZE = 20;
const MOST_TERMS = 20;
const MOST_ENTRIES_EACH = 100;
const LARGEST_CARD_BYTES = 256 * 1024;
const DEFAULT_TTL_S = 3600;
const LONGEST_TTL_S = 30 * 86_400;
const SWEEP_EVERY_MS = 600_000;

const text = z.string().min(1);
const searchable = z.object({
  name: text,
  supportedInterfaces: z.array(z.object({ url: text, protocolBinding: text, tenant: z.string().optional() })).min(1),
  skills: z.array(z.object({ id: z.string(), tags: z.array(z.string()).default([]) })).default([]),
  capabilities: z.object({ extensions: z.array(z.object({ uri: z.string().default('') })).default([]) }).prefault({}),
});
const registration = z.object({
  card: searchable,
  ttlSeconds: z.int().min(1).max(LONGEST_TTL_S).default(DEFAULT_TTL_S),
});

const digest = (...values: unknown[]) => hash('sha256', JSON.stringify(values)).slice(0, 32);
const termOf = (kind: string, value: string) => digest(kind, kind === 'tag' ? value.normalize().toLowerCase() : value);

function termsOf({ skills, capabilities }: z.output<typeof searchable>): string[] {
  const terms = skills.flatMap(({ id, tags }) => [termOf('skill', id), ...tags.map((tag) => termOf('tag', tag))]);
  return [...new Set([...terms, ...capabilities.extensions.map(({ uri }) => termOf('extension', uri))])];
}

function listingOf({ id, card, caller, expiresAt }: Registration): Listing {
  return { id, card: JSON.parse(card), registeredBy: caller, expiresAt: new Date(expiresAt).toISOString() };
}

function queryOf({ query }: Exchange): { terms: string[]; after: RegistryCursor | undefined } {
  const asked = [...(query ?? [])].filter(([name]) => !/^(pageToken|a2a-version)$/i.test(name));
  // A mistyped filter that was passed over would find the wrong agent.
  const unknown = asked.find(([name]) => !['skill', 'tag', 'extension'].includes(name));
  if (unknown) throw invalidField(unknown[0].slice(0, 40), 'is not one of skill, tag, extension and pageToken');
  if (asked.length > MOST_TERMS) throw invalidField('query', `has more than ${MOST_TERMS} terms`);
  const token = query?.get('pageToken');
  const [, time, id] = /^(\d{1,15})-([\da-f]{32})$/.exec(token ?? '') ?? [];
  if (token && !id) throw invalidField('pageToken', 'is not a token that this host gave');
  return { terms: asked.map((pair) => termOf(...pair)), after: id ? { registeredAt: Number(time), id } : undefined };
}

const reply = (exchange: Exchange, body: object) =>
  exchange.send(200, 'application/json', JSON.stringify(body), { 'cache-control': 'no-store' });

async function ownListings(host: HostParts, tenant: string, terms: string[]): Promise<Listing[]> {
  const listings = host.directory.agentsOf(tenant).map(async ({ name }) => {
    const card = JSON.parse(await host.card(name, tenant));
    const held = termsOf(searchable.parse(card));
    return terms.every((term) => held.includes(term)) ? [{ id: name, card }] : [];
  });
  return (await Promise.all(listings)).flat();
}

function ownerOf({ identity: { tenant, caller } }: Visit) {
  if (!caller) throw new Refusal('FORBIDDEN', 'Registering needs authentication, which this host does not have.');
  return { tenant, caller };
}

/** A registry of Agent Cards for each tenant, which lists the host's own agents too. It never calls a listed address. */
export function agentRegistry(): Feature {
  return async (host) => {
    const store = await RegistryStore.open(host.store.database);

    async function search(exchange: Exchange, { identity: { tenant } }: Visit) {
      const { terms, after } = queryOf(exchange);
      const found = await store.search(tenant, terms, PAGE_SIZE + 1, after);
      const last = found.length > PAGE_SIZE ? found[PAGE_SIZE - 1] : undefined;
      const own = after ? [] : await ownListings(host, tenant, terms);
      const agents = [...own, ...found.slice(0, PAGE_SIZE).map(listingOf)];
      reply(exchange, { agents, nextPageToken: last ? `${last.registeredAt}-${last.id}` : '' });
    }

    async function register(exchange: Exchange, visit: Visit) {
      const owner = ownerOf(visit);
      const body = await exchange.json();
      const { card, ttlSeconds } = parseRequest(registration, body, host.limits.nesting);
      const json = JSON.stringify((body as { card: object }).card);
      if (Buffer.byteLength(json) > LARGEST_CARD_BYTES)
        throw invalidField('card', `is over ${LARGEST_CARD_BYTES} bytes`);
      const [first] = card.supportedInterfaces;
      const now = Date.now();
      const id = digest(owner.tenant, owner.caller, first?.url, first?.tenant ?? '');
      const entry = { ...owner, id, card: json, registeredAt: now, expiresAt: now + ttlSeconds * 1000 };
      if (!(await store.put(entry, termsOf(card), MOST_ENTRIES_EACH))) {
        throw new Refusal('FORBIDDEN', `A caller may list ${MOST_ENTRIES_EACH} agents. Withdraw one first.`);
      }
      reply(exchange, listingOf(entry));
    }

    async function withdraw(exchange: Exchange, visit: Visit) {
      if (await store.remove(ownerOf(visit), visit.params.id ?? '')) return reply(exchange, {});
      throw new Refusal('METHOD_NOT_FOUND', 'You have no listing with this id.');
    }

    const access = { scope: REGISTRY_SCOPE };
    return {
      routes: [
        { method: 'GET', path: REGISTRY_PATH, access: 'caller', handle: search },
        { method: 'POST', path: REGISTRY_PATH, access, handle: register },
        { method: 'DELETE', path: new RegExp(`^${REGISTRY_PATH}/(?<id>\\w+)$`), access, handle: withdraw },
      ],
      start: () => host.schedule('registry-sweep', SWEEP_EVERY_MS, () => store.removeExpired()),
    };
  };
}
