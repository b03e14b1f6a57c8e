import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { CitewireError, messageOf } from '../contract/errors.js';
import { createSigner, generatePrivateKey, type PrivateKey, type Signer, type Trust } from '../custody/signature.js';
import { type TrustEntry, trustEntrySchema, trustOf } from '../custody/trust.js';
import { stateFolder } from './state-folder.js';

/** An installation's signing key, and the keys that its operator trusts. */
export interface Keyring {
  /** The current key, made on first use. */
  signer(): Promise<Signer>;
  trust(): Promise<Trust>;
}

const keySchema = z.object({ kty: z.literal('OKP'), crv: z.literal('Ed25519'), x: z.string(), d: z.string() });
const trustFileSchema = z.object({ version: z.literal(1), keys: z.array(trustEntrySchema) });

async function readJson<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  try {
    return schema.parse(JSON.parse(await readFile(path, 'utf8')));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    // A parser's message may quote the file, and this one may hold a private key.
    const cause = error instanceof SyntaxError || error instanceof z.ZodError ? 'It is damaged.' : messageOf(error);
    throw new CitewireError('invalid_input', `Cannot read ${path}. ${cause}`);
  }
}

/** Two processes may start at once. A link fails if the other's key is there, and never shows half a file. */
async function createKey(path: string): Promise<PrivateKey> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFile(join(dirname(path), '.gitignore'), '*\n');
  const draft = `${path}.${crypto.randomUUID()}`;
  await writeFile(draft, JSON.stringify(await generatePrivateKey()), { mode: 0o600, flush: true });
  await link(draft, path).catch((error) => {
    if (error.code !== 'EEXIST') throw error;
  });
  await rm(draft);
  return (await readJson(path, keySchema)) as PrivateKey;
}

/** The keyring in a state folder. Reading its trust makes no file. */
export function openKeyring(folder = stateFolder()): Keyring {
  const keyFile = join(folder, 'keys', 'signing.json');
  let signer: Promise<Signer> | undefined;
  return {
    signer() {
      signer ??= readJson(keyFile, keySchema).then(async (key) => createSigner(key ?? (await createKey(keyFile))));
      return signer;
    },
    async trust() {
      const [own, listed] = await Promise.all([
        readJson(keyFile, keySchema),
        readJson(join(folder, 'trust.json'), trustFileSchema),
      ]);
      const entries: TrustEntry[] = [...(own ? [{ key: own.x }] : []), ...(listed?.keys ?? [])];
      return trustOf(entries);
    },
  };
}
