import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import type { Database, SqlValue, Transaction } from './database.js';
import { isBusy, Presence } from './sqlite-presence.js';

/** SQLite cannot signal another process, so each one looks this often for the others' commits. */
const POLL_MS = 20;
const LOCK_WAIT_MS = 15_000;

class Connection implements Transaction {
  readonly #statements = new Map<string, Sqlite.Statement<[readonly SqlValue[]]>>();

  constructor(readonly sqlite: Sqlite.Database) {}

  async query<Row>(sql: string, parameters: readonly SqlValue[] = []): Promise<Row[]> {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.sqlite.prepare(sql);
      this.#statements.set(sql, statement);
    }
    if (statement.reader) return statement.all(parameters) as Row[];
    statement.run(parameters);
    return [];
  }

  async announce(): Promise<void> {
    // The other hosts see the commit itself, through `data_version`.
  }
}

/** Waits for another process's lock without stopping the event loop, as SQLite's own busy timeout would. */
async function whenUnlocked(attempt: () => Promise<unknown>): Promise<void> {
  const deadline = Date.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      await attempt();
      return;
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
      await sleep(1 + Math.random() * 3);
    }
  }
}

/** Opens a SQLite file, which any number of processes on this machine may share, and makes it if it is missing. */
export async function openSqlite(path: string): Promise<Database> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // Tasks hold what users sent, so the file is its owner's alone. SQLite gives its side files the same mode.
  if (!existsSync(path)) writeFileSync(path, '', { flag: 'a', mode: 0o600 });
  const file = realpathSync(path);

  const writing = new Connection(new Sqlite(file, { timeout: 0 }));
  try {
    await whenUnlocked(async () =>
      writing.sqlite.exec(`
        PRAGMA journal_mode = WAL;
        PRAGMA synchronous = FULL;
        PRAGMA fullfsync = ON;
        PRAGMA secure_delete = ON;
        PRAGMA temp_store = MEMORY;
        PRAGMA wal_autocheckpoint = 4000;
        PRAGMA journal_size_limit = 67108864`),
    );
  } catch (error) {
    writing.sqlite.close();
    throw error;
  }
  // Reads have their own connection, so that they never see a transaction that is still open.
  const reading = new Connection(new Sqlite(file, { readonly: true }));
  const presence = new Presence(`${file}-hosts`);
  let last: Promise<unknown> = Promise.resolve();
  let poll: NodeJS.Timeout | undefined;

  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  }

  function transaction<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return inTurn(async () => {
      await whenUnlocked(() => writing.query('BEGIN IMMEDIATE'));
      try {
        const value = await work(writing);
        await writing.query('COMMIT');
        return value;
      } finally {
        if (writing.sqlite.inTransaction) await writing.query('ROLLBACK');
      }
    });
  }

  async function scrub(): Promise<void> {
    // `secure_delete` misses the copies that moving rows between pages leaves behind.
    await whenUnlocked(() => writing.query('VACUUM'));
    await whenUnlocked(async () => {
      const [checkpoint] = await writing.query<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)');
      if (checkpoint?.busy)
        throw new Sqlite.SqliteError('Another process is still reading the database.', 'SQLITE_BUSY');
    });
  }

  return {
    writer: presence.writer,
    query: (sql, parameters) => reading.query(sql, parameters),
    transaction,
    exclusively: transaction,
    scrub: () => inTurn(scrub),
    isAlive: async (writer) => writer === presence.writer || presence.isAlive(writer),
    onChange(listener) {
      let seen: number | undefined;
      poll = setInterval(async () => {
        // A look that fails is made again at the next tick.
        const [now] = await writing.query<{ data_version: number }>('PRAGMA data_version').catch(() => []);
        if (!now || now.data_version === seen) return;
        seen = now.data_version;
        listener();
      }, POLL_MS).unref();
    },
    async close() {
      clearInterval(poll);
      await last;
      reading.sqlite.close();
      writing.sqlite.close();
      presence.leave();
    },
  };
}
