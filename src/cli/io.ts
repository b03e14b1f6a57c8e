import { join } from 'node:path';
import { stateFolder } from '../api/state-folder.js';

export { stateFolder };

/** It holds a folder of caches and indexes for each tenant but the default one. */
export const tenantsFolder = (): string => join(stateFolder(), 'tenants');

/** Prints the one JSON value of a `--json` run. */
export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Commander's parser for an option that may be given more than once. */
export function repeatable(value: string, previous: string[] = []): string[] {
  return [...previous, value];
}
