export { stateFolder } from '../api/state-folder.js';

/** Prints the one JSON value of a `--json` run. */
export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Commander's parser for an option that may be given more than once. */
export function repeatable(value: string, previous: string[] = []): string[] {
  return [...previous, value];
}
