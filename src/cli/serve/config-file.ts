import { existsSync } from 'node:fs';
import type { Document } from 'yaml';
import { CitewireError } from '../../contract/errors.js';
import { readInput } from '../read-input.js';

/** Read without being named, so that a host cannot start open because a flag was forgotten. */
export const DEFAULT_CONFIG = 'citewire.yaml';

export const configPath = (named: string | undefined) =>
  named ?? (existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : undefined);

export const configFault = (path: string, fault: string) => new CitewireError('invalid_option', `${path}: ${fault}`);

/** Parses YAML, or JSON, which is YAML too. */
export async function readDocument(path: string): Promise<Document> {
  const { parseDocument } = await import('yaml');
  const document = parseDocument((await readInput(path)).replace(/\r\n?/g, '\n'), { merge: true });
  const [error] = document.errors;
  if (!error) return document;
  // The parser's own message quotes the file, which may hold a secret.
  const kind = error.code.toLowerCase().replaceAll('_', ' ');
  throw configFault(path, `line ${error.linePos?.[0].line} is not valid YAML or JSON (${kind}).`);
}

/** Fills in `${NAME}` from the environment in every string, so that the file need hold no secret. */
export function expandEnvironment(value: unknown, path: string): unknown {
  if (Array.isArray(value)) return value.map((each) => expandEnvironment(each, path));
  if (typeof value === 'object' && value !== null) {
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, expandEnvironment(each, path)]));
  }
  if (typeof value !== 'string') return value;
  return value.replace(/\$\{(\w+)\}/g, (_, name: string) => {
    if (!process.env[name]) throw configFault(path, `the environment variable ${name} is not set.`);
    return process.env[name];
  });
}
