import { CitewireError, messageOf } from '../contract/errors.js';
import type { Database } from './database.js';
import { migrate } from './migrations.js';
import { openSqlite } from './sqlite.js';
import { Store } from './store.js';

export type { Database, Sql, SqlValue, Transaction } from './database.js';
export type { Store } from './store.js';
export * from './types.js';

/** Opens the database that `location` names, a SQLite file, and brings its schema up to date. */
export async function openStore(location: string): Promise<Store> {
  if (location === '' || location === ':memory:' || /^[a-z][a-z\d+]+:\/\//i.test(location)) {
    // The location is not repeated, since a URL may hold a password.
    throw new CitewireError('invalid_option', 'The database must be the path of a SQLite file.');
  }
  let database: Database | undefined;
  try {
    database = await openSqlite(location);
    await migrate(database);
    return new Store(database);
  } catch (cause) {
    await database?.close();
    throw new CitewireError('invalid_input', `Cannot open the database ${location}: ${messageOf(cause)}`, { cause });
  }
}
