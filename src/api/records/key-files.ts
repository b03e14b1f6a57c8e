import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { CitewireError, messageOf } from '../../contract/errors.js';
import { formatPath } from '../../contract/problems.js';
import type { PrivateKey } from '../../custody/signature.js';
import { type TrustEntry, trustEntrySchema } from '../../custody/trust.js';
import { decodeText } from '../../sources/decode.js';

export interface KeyState {
  signing?: PrivateKey;
  entries: TrustEntry[];
}

/** Where a keyring is kept: a state folder, or a database that replicas share. */
export interface KeyStorage {
  read(): Promise<KeyState>;
  /** No other process's change comes between the reading and the writing. */
  update(change: (state: KeyState) => Promise<KeyState>): Promise<KeyState>;
}

const keySchema = z.object({ kty: z.literal('OKP'), crv: z.literal('Ed25519'), x: z.string(), d: z.string() });
const trustFileSchema = z.object({ version: z.literal(1), keys: z.array(trustEntrySchema) });

/** A change takes milliseconds, so an older lock was left by a process that died. */
const STALE_LOCK_MS = 20_000;

async function readJson<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  try {
    return schema.parse(JSON.parse(decodeText(await readFile(path))));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    // The JSON parser's message may quote the file, and this one may hold a private key.
    let cause = error instanceof SyntaxError ? 'It is not valid JSON.' : messageOf(error);
    if (error instanceof z.ZodError) cause = `${formatPath(error.issues[0]?.path ?? [])}: ${error.issues[0]?.message}.`;
    throw new CitewireError('invalid_input', `Cannot read ${path}. ${cause}`);
  }
}

/** A reader never sees half a file. */
async function writeJson(path: string, value: object): Promise<void> {
  await writeFile(`${path}.new`, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600, flush: true });
  await rename(`${path}.new`, path);
}

async function lock(path: string): Promise<void> {
  for (;;) {
    try {
      return await writeFile(path, '', { flag: 'wx' });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      const held = await stat(path).catch(() => undefined);
      if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_LOCK_MS) await rm(path, { force: true });
      await sleep(5);
    }
  }
}

/** `keys/signing.json` and `trust.json` in a state folder. Reading makes no file. */
export function keyFiles(folder: string): KeyStorage {
  const keys = join(folder, 'keys');
  const [keyFile, trustFile, lockFile] = [join(keys, 'signing.json'), join(folder, 'trust.json'), join(keys, 'lock')];
  // A rotation lists the old key before it replaces it. Read in the other order, the old key is never missing.
  const read = async (): Promise<KeyState> => ({
    signing: await readJson(keyFile, keySchema),
    entries: (await readJson(trustFile, trustFileSchema))?.keys ?? [],
  });
  return {
    read,
    async update(change) {
      await mkdir(keys, { recursive: true, mode: 0o700 });
      await writeFile(join(keys, '.gitignore'), '*\n');
      await lock(lockFile);
      try {
        const before = await read();
        const after = await change(before);
        if (after.entries !== before.entries) await writeJson(trustFile, { version: 1, keys: after.entries });
        if (after.signing && after.signing !== before.signing) await writeJson(keyFile, after.signing);
        return after;
      } finally {
        await rm(lockFile, { force: true });
      }
    },
  };
}
