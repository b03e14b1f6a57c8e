import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createPrivateKey,
  createPublicKey,
  hash,
  type KeyObject,
  randomBytes,
  randomUUID,
  sign,
} from 'node:crypto';
import type { JWK } from 'jose';
import type { ConfigKey, StoredConfig } from '../../store/push.js';
import { ALGORITHM, type Claims, LIFETIME_SECONDS, SIGNATURE_TYPE } from './signature.js';

const CIPHER = 'aes-256-gcm';
const SEAL_VERSION = '1';
/** The PKCS #8 form of an Ed25519 key, up to its seed (RFC 8410). */
const ED25519_HEAD = Buffer.from('302e020100300506032b657004220420', 'hex');

const derive = (secret: string, ...purpose: unknown[]) =>
  createHmac('sha256', secret)
    .update(JSON.stringify(['citewire push', ...purpose]))
    .digest();

/** Binds what is sealed to its row, so that it cannot be moved to another task. */
const placeOf = ({ taskId, id }: ConfigKey) => Buffer.from(JSON.stringify([taskId, id]));

function signingKey(secret: string, period: number): { key: KeyObject; jwk: JWK } {
  const der = Buffer.concat([ED25519_HEAD, derive(secret, 'sign', period)]);
  const key = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
  const { crv, kty, x } = createPublicKey(key).export({ format: 'jwk' });
  const kid = hash('sha256', JSON.stringify({ crv, kty, x }), 'base64url');
  return { key, jwk: { crv, kty, x, kid, alg: ALGORITHM, use: 'sig' } };
}

/** Every key is derived from a secret and the clock, so hosts agree on them unasked and the database holds none. */
export class PushKeys {
  readonly #secrets: readonly [string, ...string[]];
  #ring: { period: number; signer: ReturnType<typeof signingKey>; jwks: string } | undefined;

  constructor(
    [first, ...others]: readonly string[],
    private readonly lifetimeHours: number,
  ) {
    if (first === undefined || [first, ...others].some((secret) => !(secret?.length >= 32))) {
      throw new RangeError('Push notifications need `secrets`: one or more random texts of at least 32 characters.');
    }
    this.#secrets = [first, ...others];
  }

  /** The last, present and next keys of each secret, so that a receiver knows a key before it is used. */
  get jwks(): string {
    return this.#keys().jwks;
  }

  /** A name for some values that does not give them away. */
  nameFor(...values: unknown[]): string {
    return derive(this.#secrets[0], 'name', ...values).toString('hex', 0, 16);
  }

  seal(place: ConfigKey, value: object): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv(CIPHER, derive(this.#secrets[0], 'seal'), nonce).setAAD(placeOf(place));
    const text = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
    return [SEAL_VERSION, ...[nonce, text, cipher.getAuthTag()].map((bytes) => bytes.toString('base64url'))].join('.');
  }

  unseal<Value>(config: StoredConfig): Value {
    const [, nonce = '', text = '', tag = ''] = config.sealed.split('.');
    for (const secret of this.#secrets) {
      try {
        const key = derive(secret, 'seal');
        const decipher = createDecipheriv(CIPHER, key, Buffer.from(nonce, 'base64url'), { authTagLength: 16 });
        decipher.setAAD(placeOf(config)).setAuthTag(Buffer.from(tag, 'base64url'));
        return JSON.parse(Buffer.concat([decipher.update(text, 'base64url'), decipher.final()]).toString());
      } catch {
        // It may be an earlier secret's.
      }
    }
    throw new Error(
      "None of this host's push secrets opens a stored configuration. Add the secret that it was made with.",
    );
  }

  /** A compact JWT, signed in place: the round trip through Web Crypto's threads costs more than the signature. */
  sign(claims: Omit<Claims, 'jti' | 'iat' | 'exp'>): string {
    const { key, jwk } = this.#keys().signer;
    const iat = Math.floor(Date.now() / 1000);
    const header = { alg: ALGORITHM, typ: SIGNATURE_TYPE, kid: jwk.kid };
    const payload = { ...claims, jti: randomUUID(), iat, exp: iat + LIFETIME_SECONDS };
    const text = [header, payload].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
    return `${text}.${sign(null, Buffer.from(text), key).toString('base64url')}`;
  }

  #keys() {
    const period = Math.floor(Date.now() / (this.lifetimeHours * 3_600_000));
    if (this.#ring?.period !== period) {
      const keys = this.#secrets.flatMap((secret) => [-1, 0, 1].map((step) => signingKey(secret, period + step).jwk));
      this.#ring = { period, signer: signingKey(this.#secrets[0], period), jwks: JSON.stringify({ keys }) };
    }
    return this.#ring;
  }
}
