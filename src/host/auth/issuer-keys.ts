import { createLocalJWKSet, createRemoteJWKSet, errors, type JWTVerifyGetKey } from 'jose';
import type { ErrorListener } from '../options.js';
import { Refusal } from '../protocol/errors.js';
import { openIdConfigurationUrl } from './declare.js';
import { type AuthSettings, protectedUrl } from './settings.js';

const TIMEOUT_MS = 5000;
/** An unknown key id makes the host ask the issuer again, but no more often than this. So does a failure. */
const COOLDOWN_MS = 1000;
/** A key that the issuer withdraws stops working within this time, plus that for which a token is remembered. */
const KEYS_MAX_AGE_MS = 240_000;

async function discover(issuer: string): Promise<string> {
  const place = openIdConfigurationUrl(issuer);
  const response = await fetch(place, { redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${place} answered HTTP ${response.status}`);
  const found = (await response.json()) as { issuer?: unknown; jwks_uri?: unknown };
  if (found.issuer !== issuer) throw new Error(`${place} names another issuer, ${JSON.stringify(found.issuer)}`);
  if (!protectedUrl.safeParse(found.jwks_uri).success) throw new Error(`${place} has no https jwks_uri`);
  return found.jwks_uri as string;
}

/** An issuer's current keys. Only the operator's settings say where they are, never a token. */
export function issuerKeys({ issuer, jwks }: AuthSettings['jwt'][number], onError: ErrorListener): JWTVerifyGetKey {
  if (typeof jwks === 'object') return createLocalJWKSet(jwks);
  const options = { timeoutDuration: TIMEOUT_MS, cooldownDuration: COOLDOWN_MS, cacheMaxAge: KEYS_MAX_AGE_MS };
  let opening: Promise<ReturnType<typeof createRemoteJWKSet>> | undefined;
  let keys: Awaited<typeof opening>;
  let failedAt = 0;
  const unavailable = () => new Refusal('UNAVAILABLE', "The host cannot get the token issuer's keys.");

  return async (header, token) => {
    const isCoolingDown = () => Date.now() - failedAt < COOLDOWN_MS;
    try {
      if (isCoolingDown()) {
        // One token with an unknown key id must not lock out those whose key is at hand.
        const known = keys?.fresh && keys.jwks();
        if (known) return await createLocalJWKSet(known)(header, token);
        throw unavailable();
      }
      opening ??= (async () => createRemoteJWKSet(new URL(jwks ?? (await discover(issuer))), options))();
      keys = await opening;
      return await keys(header, token);
    } catch (cause) {
      const ofToken = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported];
      if (ofToken.some((type) => cause instanceof type)) throw cause;
      if (!isCoolingDown()) {
        failedAt = Date.now();
        if (!keys) opening = undefined;
        onError(new Error(`Cannot get the keys of ${issuer}: ${(cause as Error).message}`, { cause }), {});
      }
      throw unavailable();
    }
  };
}
