import { createPublicKey } from 'node:crypto';
import canonicalize from 'canonicalize';
import { decodeProtectedHeader, FlattenedSign, flattenedVerify, type JWK } from 'jose';
import { isObject } from '../protocol/requests.js';
import { completeForm, sdkForm, specifiedForm } from './canonical.js';
import { type JsonWebKey, type KeyInput, readPublicKeys, type SigningKey } from './keys.js';

type Json = Record<string, unknown>;

/** Public keys that the operator trusts to sign cards. Each entry is a JWK, a JWK Set, or the text of one, or PEM. */
export type TrustedKeys = readonly (KeyInput | { keys: JsonWebKey[] })[];

export interface VerifiedCard {
  /** What the signature covers, as wire JSON. Use this, and not what was received. */
  readonly card: Json;
  readonly keyId: string | undefined;
}

/**
 * The official SDKs sign less than the specification says, so a card on which the two differ is signed both ways.
 * This protected parameter says which way, so that nobody can pass off the weaker signature to our own client.
 */
const FORM = 'citewire.form';
const MOST_SIGNATURES = 16;

const bytesOf = (form: Json) => Buffer.from(canonicalize(form) as string);

/** The card with a signature by each key. */
export async function signCard(card: object, keys: readonly SigningKey[], jku?: string): Promise<Json> {
  const complete = completeForm(card as Json);
  const [specified, sdk] = [bytesOf(complete), bytesOf(sdkForm(complete))];
  // The JavaScript SDK logs each signature that it tries in vain, so its own comes first.
  const forms = Object.entries(specified.equals(sdk) ? { specified } : { sdk, specified });
  const signing = keys.flatMap(({ key, jwk: { alg, kid } }) =>
    forms.map(async ([form, payload]) => {
      const header = { alg, typ: 'JOSE', kid, ...(jku && { jku }), [FORM]: form };
      const jws = await new FlattenedSign(payload).setProtectedHeader(header).sign(key);
      return { protected: jws.protected, signature: jws.signature };
    }),
  );
  return { ...complete, signatures: await Promise.all(signing) };
}

async function check(card: Json, given: Json, keys: readonly JWK[]): Promise<VerifiedCard | undefined> {
  const jws = { protected: given.protected as string, signature: given.signature as string };
  const { kid, alg, [FORM]: form } = decodeProtectedHeader(jws);
  const fitting = keys.filter((key) => (key.kid ?? kid) === kid && (key.alg ?? alg) === alg);
  if (form === 'sdk' || fitting.length === 0) return undefined;
  for (const formOf of form === 'specified' ? [completeForm] : [specifiedForm, completeForm, sdkForm]) {
    const covered = formOf(card);
    const payload = bytesOf(covered).toString('base64url');
    for (const jwk of fitting) {
      // A public key object fits no HMAC algorithm, and not `none`.
      const key = createPublicKey({ key: jwk as JsonWebKey, format: 'jwk' });
      if (await flattenedVerify({ ...jws, payload }, key).catch(() => false)) return { card: covered, keyId: kid };
    }
  }
  return undefined;
}

/** Rejects unless a trusted key signed this card. A key that the card names or carries (`jku`, `jwk`) is never used. */
export async function checkSignatures(card: object, trusted: TrustedKeys): Promise<VerifiedCard> {
  const keys = trusted.flatMap(readPublicKeys);
  const { signatures } = card as Json;
  if (!Array.isArray(signatures) || signatures.length === 0) throw new Error('The Agent Card is not signed.');
  for (const signature of signatures.slice(0, MOST_SIGNATURES).filter(isObject)) {
    const verified = await check(card as Json, signature, keys).catch(() => undefined);
    if (verified) return verified;
  }
  throw new Error('The Agent Card has no valid signature by a trusted key. It was changed, or signed by another key.');
}
