import pg from 'pg';
import { messageOf } from '../../contract/errors.js';
import type { SqlValue } from '../database.js';
import { DatabaseUnavailable } from '../unavailable.js';
import type { PostgresSettings } from './location.js';

const CONNECT_MS = 5000;
/** Statements are few and fixed. The bound only keeps a mistake from filling the server's memory. */
const MOST_PREPARED = 2000;

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);

export const applicationName = (writer: string): string => `citewire ${writer}`;

export function connectionConfig({ connectionString }: PostgresSettings, writer: string): pg.ClientConfig {
  return {
    connectionString,
    types,
    application_name: applicationName(writer),
    connectionTimeoutMillis: CONNECT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  };
}

export function createPool(settings: PostgresSettings, writer: string): pg.Pool {
  const pool = new pg.Pool({
    ...connectionConfig(settings, writer),
    max: settings.poolSize,
    idleTimeoutMillis: 60_000,
    // A reply promises that the write is on disk, whatever the server's default. A stricter default is kept.
    onConnect: (client) =>
      client.query(`
        SET search_path = ${settings.schema};
        SET idle_in_transaction_session_timeout = ${Math.max(settings.leaseMs, 5000)};
        SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`),
  });
  // A connection that breaks fails its next query, which is where the error is dealt with.
  const ignore = () => {};
  return pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
}

/** SQLSTATE classes and codes that tell of the server or the connection, and not of the statement. */
const TRANSIENT = /^(?:08|53|57|25P03|25006|55P03)/;

/** Tells a database that cannot be reached from a statement that it refused. */
export function classified(error: unknown): unknown {
  if (error instanceof pg.DatabaseError && !TRANSIENT.test(error.code ?? '')) return error;
  const cause = error instanceof AggregateError ? error.errors[0] : error;
  return new DatabaseUnavailable(`The database cannot be reached: ${messageOf(cause)}`, { cause: error });
}

const statements = new Map<string, { name?: string; text: string }>();

function statementOf(sql: string) {
  let statement = statements.get(sql);
  if (!statement) {
    let count = 0;
    statement = { text: sql.replace(/'[^']*'|\?/g, (match) => (match === '?' ? `$${++count}` : match)) };
    if (count > 0 && statements.size < MOST_PREPARED)
      statements.set(sql, Object.assign(statement, { name: `s${statements.size}` }));
  }
  return statement;
}

/** PostgreSQL's text cannot hold NUL, so it is stored as an escape. U+FFFF is a noncharacter, and escapes itself. */
const stored = (value: SqlValue) =>
  typeof value === 'string' && (value.includes('\0') || value.includes('\uFFFF'))
    ? value.replaceAll('\uFFFF', '\uFFFF1').replaceAll('\0', '\uFFFF0')
    : value;

function restore(row: Record<string, unknown>): void {
  for (const column in row) {
    const value = row[column];
    if (typeof value !== 'string' || !value.includes('\uFFFF')) continue;
    row[column] = value.replace(/\uFFFF[01]/g, (pair) => (pair[1] === '0' ? '\0' : '\uFFFF'));
  }
}

/** Runs a statement with `?` for its parameters. */
export async function run<Row>(
  client: pg.Pool | pg.ClientBase,
  sql: string,
  parameters: readonly SqlValue[] = [],
): Promise<Row[]> {
  try {
    const { rows = [] } = await client.query({ ...statementOf(sql), values: parameters.map(stored) });
    for (const row of rows) restore(row);
    return rows;
  } catch (error) {
    throw classified(error);
  }
}
