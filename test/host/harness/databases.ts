import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { POSTGRES_URL, postgres } from './postgres.js';

/**
 * The suites of the store and the host run once for each entry. `create(folder)` gives the location of a new, empty
 * database. `failWrites(sql, failing)` makes the database itself refuse new events, or take them again.
 */
export const databases = [
  {
    name: 'SQLite',
    create: async (folder) => join(folder, `${randomUUID()}.db`),
    failWrites: (sql, failing) =>
      sql.query(
        failing
          ? "CREATE TRIGGER full BEFORE INSERT ON events BEGIN SELECT RAISE(FAIL, 'no space on /secret/disk'); END"
          : 'DROP TRIGGER full',
      ),
  },
  ...(POSTGRES_URL ? [postgres] : []),
];
