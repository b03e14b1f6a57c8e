import { join, resolve } from 'node:path';

/** Where state lives: keys, databases, indexes and caches of sources. */
export function stateFolder(): string {
  return resolve(process.env.CITEWIRE_HOME || '.citewire');
}

export const databaseInStateFolder = (): string => join(stateFolder(), 'tasks.db');

/** The database that every command uses unless it is told of another. */
export const defaultDatabase = (): string => process.env.CITEWIRE_DB || databaseInStateFolder();
