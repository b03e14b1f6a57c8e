import { CompactSign } from 'jose/jws/compact/sign';
import { compactVerify } from 'jose/jws/compact/verify';
import { importJWK } from 'jose/key/import';
import { LRUCache } from 'lru-cache';
import { canonical } from './digest.js';

/** An Ed25519 private key as a JWK. Its `x`, the public key in base64url, is also the key's id. */
export interface PrivateKey {
  kty: 'OKP';
  crv: 'Ed25519';
  x: string;
  d: string;
}

export interface Signer {
  /** The public key, in base64url. */
  readonly key: string;
  /** A compact JWS over the RFC 8785 form of the payload. `type` keeps one kind of statement from passing for another. */
  sign(type: string, payload: object): Promise<string>;
}

/** Whether the operator trusts what a key signed at a time. */
export type Trust = (key: string, signedAt: string) => boolean;

const ALGORITHM = 'EdDSA';
/** 64 bytes in base64url, with no spare bits set: a signature has one spelling, so a JWS has one digest. */
const SIGNATURE = /^\.[\w-]{85}[AQgw]$/;

type Key = Awaited<ReturnType<typeof importJWK>>;

const publicKeys = new LRUCache<string, Promise<Key>>({ max: 1000 });

function publicKey(x = ''): Promise<Key> {
  const key = publicKeys.get(x) ?? importJWK({ kty: 'OKP', crv: 'Ed25519', x }, ALGORITHM);
  publicKeys.set(x, key);
  return key;
}

export async function generatePrivateKey(): Promise<PrivateKey> {
  const { generateKeyPair, exportJWK } = await import('jose');
  const { privateKey } = await generateKeyPair(ALGORITHM, { extractable: true });
  const { x, d } = await exportJWK(privateKey);
  return { kty: 'OKP', crv: 'Ed25519', x: x as string, d: d as string };
}

export async function createSigner({ kty, crv, x, d }: PrivateKey): Promise<Signer> {
  const key = await importJWK({ kty, crv, x, d }, ALGORITHM);
  const utf8 = new TextEncoder();
  return {
    key: x,
    sign: (typ, payload) =>
      new CompactSign(utf8.encode(canonical(payload))).setProtectedHeader({ alg: ALGORITHM, kid: x, typ }).sign(key),
  };
}

/** The key and payload of a JWS of the given type, or undefined if its signature does not hold. */
export async function openSigned(type: string, jws: unknown): Promise<{ key: string; payload: unknown } | undefined> {
  if (typeof jws !== 'string' || !SIGNATURE.test(jws.slice(-87))) return undefined;
  try {
    const { payload, protectedHeader } = await compactVerify(jws, ({ kid }) => publicKey(kid), {
      algorithms: [ALGORITHM],
    });
    if (protectedHeader.typ !== type) return undefined;
    return { key: protectedHeader.kid as string, payload: JSON.parse(new TextDecoder().decode(payload)) };
  } catch {
    return undefined;
  }
}
