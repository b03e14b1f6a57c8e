import * as z from 'zod';
import { CitewireError, messageOf } from '../../contract/errors.js';
import { grantsTrust, keyIdSchema, type TrustEntry, trustEntrySchema } from '../../custody/trust.js';

export const JWKS_PATH = '/.well-known/jwks.json';
const MAX_JWKS_BYTES = 2 ** 20;

const revocationSchema = trustEntrySchema.pick({ key: true, revoked: true, revoked_at: true }).strip();
const jwksSchema = z.object({ keys: z.array(z.unknown()), revocations: z.array(revocationSchema).optional() });
const jwkSchema = z.object({ kty: z.literal('OKP'), crv: z.literal('Ed25519'), x: keyIdSchema });

/** A JSON Web Key Set (RFC 7517). Other programs ignore `revocations`, and so a wholly revoked key is not in `keys`. */
export interface Jwks {
  keys: (z.infer<typeof jwkSchema> & { kid: string; use: 'sig'; alg: 'EdDSA' })[];
  revocations: z.infer<typeof revocationSchema>[];
}

export function jwksOf(entries: readonly TrustEntry[]): Jwks {
  const own = new Set(entries.flatMap(({ key, own }) => (own ? key : [])));
  const revocations = entries.filter((entry) => own.has(entry.key) && !grantsTrust(entry));
  for (const { key, revoked } of revocations) if (revoked) own.delete(key);
  return {
    keys: [...own].map((x) => ({ kty: 'OKP', crv: 'Ed25519', x, kid: x, use: 'sig', alg: 'EdDSA' })),
    revocations: revocations.map((entry) => revocationSchema.parse(entry)),
  };
}

export interface NamedKeys {
  entries: TrustEntry[];
  /** Revocations of keys that are not known to be its publisher's. Only the operator can tell whose word they are. */
  unheeded: TrustEntry[];
}

/**
 * The trust entries that a JWKS gives. Its publisher may revoke only the keys that it lists, or that `known` has from
 * the same place.
 */
export function readJwks(json: string, from: string, known: readonly TrustEntry[] = []): NamedKeys {
  const refuse = (fault: string) => new CitewireError('invalid_input', `${from} ${fault}`);
  let jwks: z.infer<typeof jwksSchema>;
  try {
    jwks = jwksSchema.parse(JSON.parse(json));
  } catch {
    throw refuse('is not a JSON Web Key Set. `citewire keys --json` prints one.');
  }
  const keys = new Set(jwks.keys.flatMap((jwk) => jwkSchema.safeParse(jwk).data?.x ?? []));
  if (keys.size === 0) throw refuse('holds no Ed25519 key.');
  const origins = new Map(known.filter(grantsTrust).map((entry) => [entry.key, entry.own ? undefined : entry.from]));
  const isTheirs = (key: string) => (origins.has(key) ? origins.get(key) === from : keys.has(key));
  const isListed = ({ key, revoked, revoked_at }: TrustEntry) =>
    known.some((entry) => entry.key === key && entry.revoked === revoked && entry.revoked_at === revoked_at);
  const revocations = (jwks.revocations ?? []).filter((entry) => !grantsTrust(entry) && !isListed(entry));
  const granted = [...keys].filter(isTheirs).map((key) => ({ key, from }));
  return {
    entries: [...granted, ...revocations.filter(({ key }) => isTheirs(key))],
    unheeded: revocations.filter(({ key }) => !isTheirs(key)),
  };
}

/** Reads the JWKS of the host at a URL, or the one that the URL names if it ends in `.json`. */
export async function fetchJwks(address: string): Promise<{ url: string; json: string }> {
  const given = URL.parse(address);
  if (!given) throw new CitewireError('invalid_input', `${address} is not a URL.`);
  const url = given.pathname.endsWith('.json') ? given : new URL(JWKS_PATH, given);
  if (url.protocol !== 'https:' && !/^(?:localhost|\[::1\]|127(?:\.\d+){3})$/.test(url.hostname)) {
    const advice = 'Use https, or get the key from its owner.';
    throw new CitewireError('invalid_input', `Anyone on the way to ${url.origin} could swap the keys. ${advice}`);
  }
  const { createHttpClient } = await import('../../net/index.js');
  const client = createHttpClient({ allowOrigins: [url.origin], maxBytes: MAX_JWKS_BYTES });
  try {
    // No redirect is followed: the keys must be the word of the host that the operator named.
    const { status, body } = await client.request(url.href);
    if (status !== 200) throw new Error(`The server answered HTTP ${status}.`);
    return { url: url.href, json: body.toString() };
  } catch (cause) {
    throw new CitewireError('source_unavailable', `Cannot read ${url.href}. ${messageOf(cause)}`, { cause });
  } finally {
    await client.close();
  }
}
