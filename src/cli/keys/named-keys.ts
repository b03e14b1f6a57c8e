import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fetchJwks, type NamedKeys, readJwks } from '../../api/records/jwks.js';
import { CitewireError } from '../../contract/errors.js';
import { keyIdSchema, type TrustEntry } from '../../custody/trust.js';
import { readInput } from '../read-input.js';

/** The trust entries for what the user typed: a public key, a JWKS file or a host's URL. */
export async function namedKeys(typed: string, known: readonly TrustEntry[]): Promise<NamedKeys> {
  const name = typed.trim();
  const one = (key: string) => ({ entries: [{ key }], unheeded: [] });
  if (keyIdSchema.safeParse(name).success) return one(name);
  if (/^https?:\/\//i.test(name)) {
    const { url, json } = await fetchJwks(name);
    return readJwks(json, url, known);
  }
  if (name !== '-' && !existsSync(name)) {
    throw new CitewireError('invalid_input', `${name} is not a key (43 characters of base64url), a file or a URL.`);
  }
  const text = (await readInput(name)).trim();
  return keyIdSchema.safeParse(text).success ? one(text) : readJwks(text, resolve(name), known);
}
