import { CitewireError, messageOf } from '../contract/errors.js';
import type { Database } from './database.js';
import { migrate } from './migrations.js';
import { describeDatabase, isPostgresUrl } from './postgres/location.js';
import { Store } from './store.js';

export type { Database, Sql, SqlValue, Transaction } from './database.js';
export type { NewRecord } from './records/writes.js';
export type { Store } from './store.js';
export * from './types.js';
export { DatabaseUnavailable } from './unavailable.js';
export { describeDatabase, isPostgresUrl };

async function connect(location: string): Promise<Database> {
  if (isPostgresUrl(location)) return (await import('./postgres/index.js')).openPostgres(location);
  return (await import('./sqlite.js')).openSqlite(location);
}

/** Opens the SQLite file or the PostgreSQL URL that `location` names, and brings its schema up to date. */
export async function openStore(location: string): Promise<Store> {
  if (
    location === '' ||
    location === ':memory:' ||
    (/^[a-z][a-z\d+]+:\/\//i.test(location) && !isPostgresUrl(location))
  ) {
    // The location is not repeated, since a URL may hold a password.
    throw new CitewireError('invalid_option', 'The database must be the path of a SQLite file, or a postgres:// URL.');
  }
  let database: Database | undefined;
  try {
    database = await connect(location);
    await migrate(database);
    return new Store(database);
  } catch (cause) {
    await database?.close();
    throw new CitewireError(
      'invalid_input',
      `Cannot open the database ${describeDatabase(location)}: ${messageOf(cause)}`,
      { cause },
    );
  }
}
