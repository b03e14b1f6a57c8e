import type { ErrorListener } from '../options.js';
import { apiKeyChecker } from './api-keys.js';
import { certificateGrant } from './certificates.js';
import { API_KEY_HEADER } from './declare.js';
import type { Grant, Presented } from './identity.js';
import { rateLimiter } from './rate.js';
import { badCredential, expiredCredential, missingCredential } from './refusals.js';
import type { AuthSettings } from './settings.js';

export interface Authenticator {
  /** Rejects with a refusal unless the caller shows a valid credential. */
  authenticate(presented: Presented): Promise<Grant>;
  /** Counts one request against its caller's rate, or refuses it. */
  charge(grant: Grant): void;
}

export async function createAuthenticator(settings: AuthSettings, onError: ErrorListener): Promise<Authenticator> {
  const { apiKeys, jwt, mtls } = settings;
  const checkKey = apiKeyChecker(apiKeys);
  const checkToken = jwt.length > 0 ? (await import('./tokens.js')).tokenChecker(jwt, onError) : undefined;
  const accepted = [
    apiKeys.length > 0 && `an API key in ${API_KEY_HEADER}`,
    checkToken && 'a bearer token in Authorization',
    mtls && 'a client certificate from a trusted authority',
  ].filter(Boolean);
  const keyHeader = API_KEY_HEADER.toLowerCase();

  /** The first credential shown decides. A bad one is refused, even beside a good one. */
  function grantFor({ headers, certificate }: Presented): Grant | Promise<Grant> {
    const key = apiKeys.length > 0 ? headers[keyHeader] : undefined;
    const authorization = String(headers.authorization ?? '');
    const bearer = /^bearer /i.test(authorization) ? authorization.slice('bearer '.length).trim() : undefined;
    if (key || (bearer && (checkToken || apiKeys.length > 0))) {
      const grant = checkKey(String(key || bearer)) ?? (key ? undefined : checkToken?.(bearer as string));
      if (!grant) throw badCredential('The API key is not known.');
      return grant;
    }
    const shown = mtls && certificate?.();
    if (mtls && shown) return certificateGrant(mtls, shown);
    throw missingCredential(accepted.join(', or '));
  }

  return {
    async authenticate(presented) {
      const grant = await grantFor(presented);
      if (grant.expiresAt !== undefined && !(grant.expiresAt > Date.now())) throw expiredCredential();
      return grant;
    },
    charge: rateLimiter(settings.requestsPerMinute),
  };
}
