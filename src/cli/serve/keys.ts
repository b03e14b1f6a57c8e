import { generateKeyPairSync } from 'node:crypto';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { Document, isMap, isSeq } from 'yaml';
import { CitewireError } from '../../contract/errors.js';
import { createApiKey } from '../../host/auth/api-keys.js';
import { ANY_TENANT, authSettings } from '../../host/auth/settings.js';
import { readSigningKey } from '../../host/cards/keys.js';
import { describeIssues } from '../../host/config/settings.js';
import { printJson } from '../io.js';
import { configFault, DEFAULT_CONFIG, readDocument } from './config-file.js';
import { editFile } from './edit-file.js';

interface KeyFlags {
  config?: string;
  tenant?: string;
  scope?: string[];
  expires?: string;
  json?: boolean;
}

async function withKey(file: string, entry: { tenant?: string | undefined }): Promise<string> {
  const { tenant } = entry;
  const document = existsSync(file) ? await readDocument(file) : new Document({});
  if (tenant && tenant !== ANY_TENANT && !document.hasIn(['tenants', tenant])) {
    throw configFault(file, `it has no tenant "${tenant}". Add it under tenants first.`);
  }
  document.contents ??= document.createNode({});
  const [auth, keys] = [document.get('auth'), document.getIn(['auth', 'apiKeys'])];
  if (!isMap(document.contents) || (auth && !isMap(auth)) || (keys && !isSeq(keys))) {
    throw configFault(file, 'auth must be a map, and auth.apiKeys a list.');
  }
  if (isSeq(keys)) keys.add(document.createNode(entry));
  else if (auth) document.setIn(['auth', 'apiKeys'], document.createNode([entry]));
  else document.set('auth', document.createNode({ apiKeys: [entry] }));
  return /\.json$/i.test(file) ? `${JSON.stringify(document.toJS(), null, 2)}\n` : document.toString();
}

/** Makes an API key, prints it, and adds its digest to the configuration file, whose comments are kept. */
export async function makeApiKey(caller: string, flags: KeyFlags): Promise<void> {
  const { config: file = DEFAULT_CONFIG, tenant, scope: scopes, expires } = flags;
  const { key, sha256 } = createApiKey();
  const entry = { caller, sha256, tenant, scopes, expires };
  const { error } = authSettings.safeParse({ apiKeys: [entry] });
  if (error) throw new CitewireError('invalid_option', describeIssues(error).replaceAll('apiKeys[0].', ''));

  await editFile(file, () => withKey(file, entry));

  if (flags.json) printJson({ key, ...entry });
  else process.stdout.write(`${key}\n`);
  process.stderr.write(`Added a key for ${caller} to ${file}. It cannot be shown again. Restart the host to use it.\n`);
}

/** Writes a new private key for signing cards, and prints the public key that clients should trust. */
export async function makeCardKey(file: string): Promise<void> {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' });
  await writeFile(file, `${JSON.stringify(key)}\n`, { mode: 0o600, flag: 'wx', flush: true }).catch((error) => {
    throw error.code === 'EEXIST'
      ? new CitewireError('invalid_option', `${file} exists, and was left as it is.`)
      : error;
  });
  printJson({ keys: [(await readSigningKey(key)).jwk] });
}
