import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CitewireError, messageOf } from '../contract/errors.js';
import { decodeText } from '../sources/decode.js';
import { createPolicy, type Policy, type PolicyInit } from '../verify/policy.js';

const FOLDER = /^(?:\.{1,2}(?:[\\/]|$)|[\\/]|[A-Za-z]:[\\/])/;

/** Turns the folders among a policy's `source_types` into the URL prefixes that captures carry. */
function withFolderUrls(policy: Policy, base: string): Policy {
  const entries = Object.entries(policy.source_types).map(([key, type]) => [
    FOLDER.test(key) ? pathToFileURL(resolve(base, key)).href : key,
    type,
  ]);
  return { ...policy, source_types: Object.fromEntries(entries) };
}

/** A policy from an object, or from a JSON or YAML file. Folders in a file are relative to it. */
export async function loadPolicy(policy: PolicyInit | string = {}): Promise<Policy> {
  if (typeof policy !== 'string') return withFolderUrls(createPolicy(policy), '.');
  try {
    const { parse } = await import('yaml');
    const text = decodeText(await readFile(policy));
    // A file that was meant to tighten the rules must not give the defaults unnoticed.
    if (text.trim() === '') throw new Error('The file is empty. For the default policy, write {}.');
    const written: unknown = parse(text.replace(/\r\n?/g, '\n'));
    return withFolderUrls(createPolicy(written ?? {}), dirname(policy));
  } catch (error) {
    throw new CitewireError('invalid_policy', `${policy}: ${messageOf(error)}`, { cause: error });
  }
}
