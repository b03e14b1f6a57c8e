import type { Append } from './types.js';

export type SqlValue = string | number | null;

/** Runs SQL that SQLite and PostgreSQL both understand, with `?` for each parameter. Integers come back as numbers. */
export interface Sql {
  query<Row>(sql: string, parameters?: readonly SqlValue[]): Promise<Row[]>;
}

export interface Transaction extends Sql {
  /** Has the other hosts told, once this transaction commits, that these tasks changed. */
  announce(taskIds: readonly string[]): Promise<void>;
}

/** All that differs between database engines. Queries, migrations and grouping are written once, above it. */
export interface Database extends Sql {
  /** This host's name in the rows of the tasks that it writes. */
  readonly writer: string;
  /** Resolves only when the work is on disk. `query` never sees work that is not. */
  transaction<T>(work: (transaction: Transaction) => Promise<T>): Promise<T>;
  /** A transaction that no other host's `exclusively` runs beside. */
  exclusively<T>(work: (transaction: Transaction) => Promise<T>): Promise<T>;
  /** Runs `writeAppends` in a transaction, for an engine that has a quicker way to than `transaction`. */
  writeAppends?(appends: readonly Append[]): Promise<boolean[]>;
  /** Whether `writeAppends` now joins the groups that it is given during a commit, so that none need be held back. */
  joinsGroups?(): boolean;
  /** Whether the host of that name may still be running its tasks. */
  isAlive(writer: string): Promise<boolean>;
  /** Calls back after another host commits: with the tasks that changed, or with nothing if any may have. */
  onChange(listener: (taskIds?: readonly string[]) => void): void;
  /**
   * Where hosts share a queue: runs a job if its time has come and no other host has taken it, and asks for its next
   * run, `ms` on. Without a queue, each host runs its own jobs.
   */
  takeTurn?(name: string, ms: number, job: () => Promise<void>): Promise<void>;
  /** Leaves no trace of deleted rows in the database's files. */
  scrub(): Promise<void>;
  close(): Promise<void>;
}

/** Keeps statements well under both engines' limits on parameters, and the number of distinct statements small. */
const ROWS_PER_STATEMENT = 64;

/**
 * Makes a statement over many rows, so that a group of commits costs a few round trips and not a few for each task.
 * `template` is given `tuple` once for each row, with commas between.
 */
export function overRows<Row = never>(tuple: string, template: (tuples: string) => string) {
  const statements: string[] = [];
  return async (sql: Sql, rows: readonly SqlValue[][]): Promise<Row[]> => {
    const results: Row[] = [];
    for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
      const some = rows.slice(start, start + ROWS_PER_STATEMENT);
      const statement = statements[some.length] ?? template(some.map(() => tuple).join(', '));
      statements[some.length] = statement;
      for (const row of await sql.query<Row>(statement, ([] as SqlValue[]).concat(...some))) results.push(row);
    }
    return results;
  };
}
