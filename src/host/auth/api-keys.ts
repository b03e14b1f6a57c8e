import { hash, randomBytes } from 'node:crypto';
import type { Grant } from './identity.js';
import type { AuthSettings } from './settings.js';

/** A new key, and the digest by which a host knows it. The prefix lets secret scanners find a leaked one. */
export function createApiKey(): { key: string; sha256: string } {
  const key = `cwk_${randomBytes(32).toString('base64url')}`;
  return { key, sha256: hash('sha256', key) };
}

/** Looks keys up by digest, so the time that a look-up takes says nothing of any key. */
export function apiKeyChecker(keys: AuthSettings['apiKeys']): (key: string) => Grant | undefined {
  const grants = new Map<string, Grant>(
    keys.map(({ sha256, tenant = '', expires, ...grant }) => [
      sha256,
      { ...grant, tenant, expiresAt: expires === undefined ? undefined : Date.parse(expires) },
    ]),
  );
  return (key) => (grants.size > 0 ? grants.get(hash('sha256', key)) : undefined);
}
