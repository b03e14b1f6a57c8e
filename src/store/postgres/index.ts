import { randomUUID } from 'node:crypto';
import pg from 'pg';
import type { Database, Transaction } from '../database.js';
import { classified, createPool, run } from './connections.js';
import { postgresSettings } from './location.js';
import { Session } from './session.js';

const MOST_ATTEMPTS = 4;

const isDeadlock = (error: unknown) => error instanceof pg.DatabaseError && error.code?.startsWith('40');

/** Opens a PostgreSQL database, which hosts on any number of machines may share. */
export async function openPostgres(location: string): Promise<Database> {
  const settings = postgresSettings(location);
  const { schema } = settings;
  const writer = randomUUID();
  const pool = createPool(settings, writer);
  const query: Database['query'] = (sql, parameters) => run(pool, sql, parameters);
  const session = new Session(settings, writer, { query });
  let queue: ReturnType<typeof import('./queue.js').openQueue> | undefined;

  async function attempt<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    const client = await pool.connect().catch((error) => Promise.reject(classified(error)));
    const changed: string[] = [];
    try {
      await run(client, 'BEGIN ISOLATION LEVEL READ COMMITTED');
      const value = await work({
        query: (sql, parameters) => run(client, sql, parameters),
        announce: async (taskIds) => void changed.push(...taskIds),
      });
      const results = await client
        .query(`${session.notices(changed)}COMMIT`)
        .catch((error) => Promise.reject(classified(error)));
      // After a failed statement that `work` passed over, PostgreSQL answers COMMIT by rolling back, with no error.
      if ([results].flat().at(-1)?.command !== 'COMMIT') throw new Error('The transaction was rolled back.');
      client.release();
      return value;
    } catch (error) {
      // Closing the connection rolls the transaction back, whatever state it was left in.
      client.release(true);
      throw error;
    }
  }

  async function transaction<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    for (let attempts = 1; ; attempts++) {
      try {
        return await attempt(work);
      } catch (error) {
        if (!isDeadlock(error) || attempts === MOST_ATTEMPTS) throw error;
      }
    }
  }

  const exclusively: Database['exclusively'] = (work) =>
    transaction(async (sql) => {
      await sql.query('SELECT pg_advisory_xact_lock(hashtext(?))', [schema]);
      return work(sql);
    });

  const tables = async () => {
    const rows = await query<{ name: string }>(
      "SELECT tablename AS name FROM pg_tables WHERE schemaname = ? AND tablename <> 'hosts'",
      [schema],
    );
    return rows.map(({ name }) => name);
  };

  async function close(): Promise<void> {
    await queue?.then((opened) => opened.close()).catch(() => {});
    await session.close();
    await pool.end();
  }

  try {
    await exclusively(async (sql) => {
      // A role that was given the schema need not have the right to make one.
      const made = await sql.query('SELECT 1 FROM pg_namespace WHERE nspname = ?', [schema]);
      if (made.length === 0) await sql.query(`CREATE SCHEMA ${schema}`);
      await sql.query('CREATE TABLE IF NOT EXISTS hosts (writer TEXT PRIMARY KEY, expires_at TIMESTAMPTZ NOT NULL)');
    });
    await session.open();
  } catch (error) {
    await close();
    throw error;
  }

  return {
    writer,
    query,
    transaction,
    exclusively,
    isAlive: async (other) => other === writer || session.isAlive(other),
    onChange(listener) {
      session.listener = listener;
    },
    async takeTurn(name, ms, job) {
      queue ??= import('./queue.js').then(({ openQueue }) => openQueue(settings, writer));
      const opened = await queue.catch((error) => {
        queue = undefined;
        throw error;
      });
      await opened.takeTurn(name, ms, job);
    },
    // Plain VACUUM frees deleted rows without stopping other hosts. Their bytes stay until the pages are used again.
    scrub: async () => void (await query(`VACUUM ${(await tables()).map(pg.escapeIdentifier).join(', ')}`)),
    close,
  };
}
