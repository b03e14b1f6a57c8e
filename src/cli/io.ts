import { resolve } from 'node:path';

/** Prints the one JSON value of a `--json` run. */
export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Where state lives: databases, indexes and caches of sources. */
export function stateFolder(): string {
  return resolve(process.env.CITEWIRE_HOME || '.citewire');
}

/** Commander's parser for an option that may be given more than once. */
export function repeatable(value: string, previous: string[] = []): string[] {
  return [...previous, value];
}
