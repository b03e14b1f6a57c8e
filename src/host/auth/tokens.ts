import { decodeJwt, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose';
import { LRUCache } from 'lru-cache';
import type { ErrorListener } from '../options.js';
import { Refusal } from '../protocol/errors.js';
import type { Grant } from './identity.js';
import { issuerKeys } from './issuer-keys.js';
import { badCredential, expiredCredential } from './refusals.js';
import { ANY_TENANT, type AuthSettings } from './settings.js';

type Issuer = AuthSettings['jwt'][number];

/** A signature costs more than the rest of a call, so a verified token is remembered. Expiry is checked on each use. */
const REMEMBER_MS = 60_000;
const REMEMBERED_CHARACTERS = 16 * 2 ** 20;
/** For an issuer whose clock is ahead. Expiry gets no such grace. */
const CLOCK_TOLERANCE_S = 30;

async function verified(token: string, { issuer, audience }: Issuer, keys: JWTVerifyGetKey): Promise<JWTPayload> {
  const options = { issuer, audience, requiredClaims: ['exp'], clockTolerance: CLOCK_TOLERANCE_S };
  try {
    return (await jwtVerify(token, keys, options)).payload;
  } catch (error) {
    if (!(error instanceof errors.JWKSMultipleMatchingKeys)) throw error;
    // An issuer that gives its keys no ids has two that fit while it rotates them.
    for await (const key of error) {
      const result = await jwtVerify(token, key, options).catch(() => undefined);
      if (result) return result.payload;
    }
    throw error;
  }
}

function explain(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof errors.JWTExpired) return expiredCredential();
  if (error instanceof errors.JWTClaimValidationFailed) {
    return badCredential(`The token's "${error.claim}" is ${error.reason === 'missing' ? 'missing' : 'not accepted'}.`);
  }
  return badCredential('The credential is neither a known key nor a token signed by a trusted issuer.');
}

function grantOf(claims: JWTPayload, { name, callerClaim, scopeClaim, tenantClaim, tenant = '' }: Issuer): Grant {
  const text = (claim: string) => {
    const value = claims[claim];
    if (typeof value === 'string' && /^[^\p{Cc}\p{Cs}]{1,255}$/u.test(value) && value !== ANY_TENANT) return value;
    throw badCredential(`The token's "${claim}" is missing or is not a name.`);
  };
  const scopes = scopeClaim ? claims[scopeClaim] : (claims.scope ?? claims.scp);
  return {
    caller: `${name}:${text(callerClaim)}`,
    tenant: tenantClaim ? text(tenantClaim) : tenant,
    scopes: typeof scopes === 'string' ? scopes.split(' ') : Array.isArray(scopes) ? scopes : [],
    expiresAt: (claims.exp as number) * 1000,
  };
}

/** Checks bearer JWTs. A key set holds public keys only, so `none` and the HMAC algorithms never pass. */
export function tokenChecker(issuers: readonly Issuer[], onError: ErrorListener): (token: string) => Promise<Grant> {
  const known = new Map(issuers.map((each) => [each.issuer, [each, issuerKeys(each, onError)] as const]));
  const remembered = new LRUCache<string, { grant: Grant; until: number }>({
    maxSize: REMEMBERED_CHARACTERS,
    sizeCalculation: (_, token) => token.length,
  });
  return async (token) => {
    const earlier = remembered.get(token);
    if (earlier && earlier.until > Date.now()) return earlier.grant;
    try {
      const found = known.get(decodeJwt(token).iss as string);
      if (!found) throw badCredential('The token\'s "iss" is not accepted.');
      const grant = grantOf(await verified(token, ...found), found[0]);
      remembered.set(token, { grant, until: Date.now() + REMEMBER_MS });
      return grant;
    } catch (error) {
      throw explain(error);
    }
  };
}
