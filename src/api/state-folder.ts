import { resolve } from 'node:path';

/** Where state lives: keys, databases, indexes and caches of sources. */
export function stateFolder(): string {
  return resolve(process.env.CITEWIRE_HOME || '.citewire');
}
