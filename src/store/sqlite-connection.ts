import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import type { SqlValue, Transaction } from './database.js';

/** SQLite cannot signal another process, so each one looks this often for the others' commits. */
const POLL_MS = 20;
const LOCK_WAIT_MS = 15_000;

export function isBusy(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && error.code.startsWith('SQLITE_BUSY');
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

/** One connection to a SQLite file. Its owner runs one transaction at a time on it. */
export class Connection implements Transaction {
  readonly #statements = new Map<string, Sqlite.Statement<[readonly SqlValue[]]>>();
  #poll: NodeJS.Timeout | undefined;

  private constructor(private readonly sqlite: Sqlite.Database) {}

  static forReading(file: string): Connection {
    return new Connection(new Sqlite(file, { readonly: true }));
  }

  static async forWriting(file: string): Promise<Connection> {
    const sqlite = new Sqlite(file, { timeout: 0 });
    try {
      // The cache is small because most commits walk all of it.
      await whenUnlocked(async () =>
        sqlite.exec(`
          PRAGMA journal_mode = WAL;
          PRAGMA synchronous = FULL;
          PRAGMA fullfsync = ON;
          PRAGMA secure_delete = ON;
          PRAGMA temp_store = MEMORY;
          PRAGMA cache_size = -2000;
          PRAGMA wal_autocheckpoint = 12000;
          PRAGMA journal_size_limit = 67108864`),
      );
      return new Connection(sqlite);
    } catch (error) {
      sqlite.close();
      throw error;
    }
  }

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

  async transaction<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    await whenUnlocked(() => this.query('BEGIN IMMEDIATE'));
    try {
      const value = await work(this);
      await this.query('COMMIT');
      return value;
    } finally {
      if (this.sqlite.inTransaction) await this.query('ROLLBACK');
    }
  }

  async announce(): Promise<void> {
    // The other hosts see the commit itself, through `data_version`.
  }

  async scrub(): Promise<void> {
    // `secure_delete` misses the copies that moving rows between pages leaves behind.
    await whenUnlocked(() => this.query('VACUUM'));
    await whenUnlocked(async () => {
      const [checkpoint] = await this.query<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)');
      if (checkpoint?.busy) throw new Sqlite.SqliteError('Another process is reading the database.', 'SQLITE_BUSY');
    });
  }

  /** Calls back once soon, and then whenever another connection has committed. Without a listener, it stops. */
  onChange(listener?: () => void): void {
    clearInterval(this.#poll);
    if (!listener) return;
    let seen: number | undefined;
    this.#poll = setInterval(async () => {
      // A look that fails is made again at the next tick.
      const [now] = await this.query<{ data_version: number }>('PRAGMA data_version').catch(() => []);
      if (!now || now.data_version === seen) return;
      seen = now.data_version;
      listener();
    }, POLL_MS).unref();
  }

  close(): void {
    this.onChange();
    this.sqlite.close();
  }
}
