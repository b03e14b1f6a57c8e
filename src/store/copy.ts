import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { CitewireError } from '../contract/errors.js';
import { type Database, overRows, type Sql, type SqlValue } from './database.js';
import { openStore } from './index.js';
import { openPostgres } from './postgres/index.js';

const ROWS_AT_ONCE = 256;

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

async function copyRows(from: Sql, to: Sql, table: string): Promise<number> {
  const columns = (await from.query<{ name: string }>('SELECT name FROM pragma_table_info(?)', [table])).map(
    ({ name }) => name,
  );
  const insert = overRows(
    `(${columns.map(() => '?')})`,
    (rows) => `INSERT INTO ${quoted(table)} (${columns.map(quoted)}) VALUES ${rows}`,
  );
  const page = `SELECT rowid AS _at, * FROM ${quoted(table)} WHERE rowid > ? ORDER BY rowid LIMIT ${ROWS_AT_ONCE}`;
  for (let after = Number.MIN_SAFE_INTEGER; ;) {
    const rows = await from.query<Record<string, SqlValue> & { _at: number }>(page, [after]);
    if (rows.length === 0) break;
    await insert(
      to,
      rows.map((row) => columns.map((column) => row[column] as SqlValue)),
    );
    after = (rows.at(-1) as { _at: number })._at;
  }
  const count = async (sql: Sql) =>
    (await sql.query<{ n: number }>(`SELECT COUNT(*) AS n FROM ${quoted(table)}`))[0]?.n ?? 0;
  const [had, has] = [await count(from), await count(to)];
  if (had !== has) throw new Error(`Table ${table} has ${had} rows, and its copy ${has}.`);
  return has;
}

async function refuseIfInUse(file: string, database: Database): Promise<void> {
  for (const writer of readdirSync(`${realpathSync(file)}-hosts`)) {
    if (writer === database.writer || !(await database.isAlive(writer))) continue;
    throw new CitewireError(
      'invalid_input',
      `Another citewire is using ${file}. Stop it first, or its new tasks would stay behind.`,
    );
  }
}

/** Drops what a host left that was started on the new database and never used. Anything more stops the copy. */
async function clear(to: Sql): Promise<void> {
  const statement =
    "SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema() AND tablename <> 'hosts'";
  for (const { name } of await to.query<{ name: string }>(statement)) {
    const isUsed = !name.endsWith('migrations') && (await to.query(`SELECT 1 FROM ${quoted(name)} LIMIT 1`)).length > 0;
    if (isUsed) {
      throw new CitewireError(
        'invalid_input',
        `The PostgreSQL schema already holds data, in ${name}. Add ?schema=NAME to the URL for a new one.`,
      );
    }
    await to.query(`DROP TABLE ${quoted(name)}`);
  }
}

/**
 * Copies every table of a SQLite file to an unused PostgreSQL schema, whole or not at all, and returns how many rows
 * each has. The file keeps its data. Every migration is SQL that both understand, so the tables' own definitions serve.
 */
export async function copyToPostgres(file: string, url: string): Promise<Record<string, number>> {
  if (!existsSync(file)) throw new CitewireError('invalid_input', `There is no database at ${file}.`);
  const source = await openStore(file);
  let target: Database | undefined;
  try {
    await refuseIfInUse(file, source.database);
    target = await openPostgres(url);
    const copy = async (from: Sql, to: Sql) => {
      await clear(to);
      const objects = await from.query<{ type: string; name: string; sql: string }>(
        "SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite%' ORDER BY type DESC, rowid",
      );
      const counts: Record<string, number> = {};
      for (const { type, name, sql } of objects) {
        await to.query(sql);
        if (type === 'table') counts[name] = await copyRows(from, to, name);
      }
      return counts;
    };
    const { exclusively } = target;
    return await source.database.transaction((from) => exclusively((to) => copy(from, to)));
  } finally {
    await Promise.all([source.close(), target?.close()]);
  }
}
