import { fromBase64url, toBase64url } from '@exodus/bytes/base64.js';
import { utf8fromString, utf8toString } from '@exodus/bytes/utf8.js';
import { LRUCache } from 'lru-cache';
import { canonical } from './digest.js';
import { signingWith, type Verify, verifyingWith } from './ed25519.js';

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
export interface Trust {
  (key: string, signedAt: string): boolean;
  /** The same list as it stands now, where it can change. A task may outlast a rotation or a revocation. */
  latest?(): Promise<Trust>;
}

const ALGORITHM = 'EdDSA';

const encode = (value: object) => toBase64url(utf8fromString(canonical(value)));
/** The decoder refuses padding and spare bits: a signature has one spelling, so a JWS has one digest. */
const decode = (text: string) => JSON.parse(utf8toString(fromBase64url(text)));

const publicKeys = new LRUCache<string, Promise<Verify>>({
  max: 1000,
  memoMethod: (x) => verifyingWith({ kty: 'OKP', crv: 'Ed25519', x }),
});

export async function generatePrivateKey(): Promise<PrivateKey> {
  const { generateKeyPair, exportJWK } = await import('jose');
  const { privateKey } = await generateKeyPair(ALGORITHM, { extractable: true });
  const { x, d } = await exportJWK(privateKey);
  return { kty: 'OKP', crv: 'Ed25519', x: x as string, d: d as string };
}

export async function createSigner({ kty, crv, x, d }: PrivateKey): Promise<Signer> {
  const sign = await signingWith({ kty, crv, x, d });
  return {
    key: x,
    async sign(typ, payload) {
      const signed = `${encode({ alg: ALGORITHM, kid: x, typ })}.${encode(payload)}`;
      return `${signed}.${toBase64url(await sign(utf8fromString(signed)))}`;
    },
  };
}

/** The key and payload of a JWS of the given type, or undefined if its signature does not hold. */
export async function openSigned(type: string, jws: unknown): Promise<{ key: string; payload: unknown } | undefined> {
  if (typeof jws !== 'string') return undefined;
  const [header = '', payload = '', signature = '', more] = jws.split('.', 4);
  try {
    const { alg, typ, kid, crit } = decode(header);
    if (alg !== ALGORITHM || typ !== type || typeof kid !== 'string' || crit !== undefined || more !== undefined)
      return undefined;
    const verify = await publicKeys.memo(kid);
    const holds = await verify(utf8fromString(jws.slice(0, -signature.length - 1)), fromBase64url(signature));
    return holds ? { key: kid, payload: decode(payload) } : undefined;
  } catch {
    return undefined;
  }
}
