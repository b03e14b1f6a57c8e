import { createPrivateKey, createPublicKey, type KeyObject, type webcrypto } from 'node:crypto';
import { calculateJwkThumbprint, type JWK } from 'jose';

export type JsonWebKey = webcrypto.JsonWebKey & { kid?: string };

/** A key as a JWK, or as the text of a PEM or JWK file. */
export type KeyInput = JsonWebKey | string;

export interface SigningKey {
  readonly key: KeyObject;
  /** The public half, with its `kid` and `alg`. */
  readonly jwk: JWK & { kid: string; alg: string };
}

const ALGORITHMS: Record<string, string> = {
  'P-256': 'ES256',
  'P-384': 'ES384',
  'P-521': 'ES512',
  Ed25519: 'EdDSA',
  RSA: 'RS256',
};

const isPem = (input: unknown): input is string => typeof input === 'string' && input.includes('-----BEGIN ');
const parsed = (input: unknown) => (typeof input === 'string' ? JSON.parse(input.trim()) : input);

export async function readSigningKey(input: KeyInput): Promise<SigningKey> {
  try {
    const given = isPem(input) ? {} : parsed(input);
    const key = createPrivateKey(isPem(input) ? input : { key: given, format: 'jwk' });
    const jwk = createPublicKey(key).export({ format: 'jwk' }) as JWK;
    const alg = given.alg ?? ALGORITHMS[jwk.crv ?? jwk.kty ?? ''];
    if (alg) return { key, jwk: { ...jwk, kid: given.kid ?? (await calculateJwkThumbprint(jwk)), alg, use: 'sig' } };
  } catch {
    // A parser's message may quote the key.
  }
  throw new TypeError('A key for signing cards must be a private EC, Ed25519 or RSA key, as a JWK or in PEM.');
}

/** The public keys in a JWK Set, a JWK or PEM. */
export function readPublicKeys(input: KeyInput | { keys: JsonWebKey[] }): JWK[] {
  const publicHalf = (given: JsonWebKey) => ({
    ...createPublicKey({ key: given, format: 'jwk' }).export({ format: 'jwk' }),
    kid: given.kid,
    alg: given.alg,
  });
  try {
    if (isPem(input)) return [createPublicKey(input).export({ format: 'jwk' }) as JWK];
    const given = parsed(input);
    return (given.keys ?? [given]).filter((key: JWK) => key.use !== 'enc').map(publicHalf);
  } catch {
    throw new TypeError('A trusted key must be a public EC, Ed25519 or RSA key: a JWK, a JWK Set or PEM.');
  }
}
