import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { entriesOfJwks, fetchJwks } from '../../api/records/jwks.js';
import { CitewireError } from '../../contract/errors.js';
import { keyIdSchema, type TrustEntry } from '../../custody/trust.js';
import { readInput } from '../read-input.js';

/** The trust entries for what the user typed: a public key, a JWKS file or a host's URL. */
export async function namedKeys(typed: string, known: readonly TrustEntry[]): Promise<TrustEntry[]> {
  const name = typed.trim();
  if (keyIdSchema.safeParse(name).success) return [{ key: name }];
  if (/^https?:\/\//i.test(name)) {
    const { url, json } = await fetchJwks(name);
    return entriesOfJwks(json, url, known);
  }
  if (name !== '-' && !existsSync(name)) {
    throw new CitewireError('invalid_input', `${name} is not a key (43 characters of base64url), a file or a URL.`);
  }
  const text = (await readInput(name)).trim();
  return keyIdSchema.safeParse(text).success ? [{ key: text }] : entriesOfJwks(text, resolve(name), known);
}
