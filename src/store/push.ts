import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Database, Sql, SqlValue } from './database.js';
import { migrate } from './migrations.js';
import { NO_TASK } from './types.js';

const MIGRATIONS = [
  [
    // A configuration is its own outbox: it is owed the task's events after `seq`, which stay in `events` alone.
    // `due_at` is null once nothing more will be sent. `holder` is the host that is delivering.
    `CREATE TABLE push_configs (
      task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
      id TEXT NOT NULL,
      sealed TEXT NOT NULL,
      lane TEXT NOT NULL,
      seq BIGINT NOT NULL,
      failures INTEGER NOT NULL,
      due_at BIGINT,
      holder TEXT,
      PRIMARY KEY (task_id, id))`,
    'CREATE INDEX push_configs_open ON push_configs (due_at) WHERE due_at IS NOT NULL',
  ],
];

export interface ConfigKey {
  readonly taskId: string;
  readonly id: string;
}

export interface StoredConfig extends ConfigKey {
  /** The webhook's address and credentials, encrypted. */
  readonly sealed: string;
}

export interface NewConfig extends StoredConfig {
  /** Names the configurations that take turns with each other. */
  readonly lane: string;
  /** The last event that it is not owed. */
  readonly seq: number;
  /** Whether the task can have more events. */
  readonly isOpen: boolean;
}

/** A configuration that is owed events now. */
export interface Due extends ConfigKey {
  readonly lane: string;
  readonly holder: string | null;
}

export interface Progress {
  readonly seq: number;
  /** How many attempts in a row have failed. */
  readonly failures: number;
}

export type Held = StoredConfig & Progress;

const INT = 'CAST(? AS BIGINT)';
const ONE = 'task_id = ? AND id = ?';
const STORED = 'task_id AS "taskId", id, sealed';
const HELD = `RETURNING ${STORED}, seq, failures`;
/** A log that is no task yet, and has no reply, holds nothing to send. */
const DUE = `SELECT c.task_id AS "taskId", c.id, c.lane, c.holder FROM push_configs c JOIN tasks t ON t.id = c.task_id
  WHERE c.due_at IS NOT NULL AND c.due_at <= ? AND t.seq > c.seq AND (t.state <> ${NO_TASK} OR t.writer IS NULL)`;

/** Push configurations, and how far each one's deliveries have come. It does not check whose a task is. */
export class PushStore {
  #group: { statements: [string, SqlValue[]][]; results: Promise<Held[][]> } | undefined;

  private constructor(private readonly database: Database) {}

  static async open(database: Database): Promise<PushStore> {
    await migrate(database, MIGRATIONS, 'push_migrations');
    return new PushStore(database);
  }

  /** One that replaces another keeps its place, so that what the old webhook missed goes to the new one. */
  async put(sql: Sql, { taskId, id, sealed, lane, seq, isOpen }: NewConfig): Promise<void> {
    await sql.query(
      `INSERT INTO push_configs (task_id, id, sealed, lane, seq, failures, due_at)
       SELECT id, ?, ?, ?, ${INT}, 0, ${INT} FROM tasks WHERE id = ?
       ON CONFLICT (task_id, id) DO UPDATE SET sealed = excluded.sealed, lane = excluded.lane, failures = 0,
         due_at = CASE WHEN push_configs.seq < excluded.seq THEN 0 ELSE excluded.due_at END`,
      [id, sealed, lane, seq, isOpen ? 0 : null, taskId],
    );
  }

  list(taskId: string, sql: Sql = this.database): Promise<StoredConfig[]> {
    return sql.query(`SELECT ${STORED} FROM push_configs WHERE task_id = ? ORDER BY id`, [taskId]);
  }

  async remove({ taskId, id }: ConfigKey): Promise<void> {
    await this.#write(`DELETE FROM push_configs WHERE ${ONE}`, [taskId, id]);
  }

  /** The configurations that this host may deliver now, of one task or of all. */
  async due(taskId?: string): Promise<Due[]> {
    const { database } = this;
    const rows = await (taskId === undefined
      ? database.query<Due>(`${DUE} ORDER BY c.due_at`, [Date.now()])
      : database.query<Due>(`${DUE} AND c.task_id = ?`, [Date.now(), taskId]));
    const busy = new Set<string | null>();
    for (const holder of new Set(rows.map((row) => row.holder))) {
      if (holder && holder !== database.writer && (await database.isAlive(holder))) busy.add(holder);
    }
    return rows.filter(({ holder }) => !busy.has(holder));
  }

  /** Makes this host the one that delivers. Undefined if another came first, or it is no longer due. */
  claim({ taskId, id, holder }: Due): Promise<Held | undefined> {
    const { writer } = this.database;
    return this.#write(
      `UPDATE push_configs SET holder = ? WHERE ${ONE} AND due_at <= ? AND (holder IS NULL OR holder IN (?, ?)) ${HELD}`,
      [writer, taskId, id, Date.now(), writer, holder ?? writer],
    );
  }

  /** Records a delivery, and gives the configuration as it is now. Undefined if it was deleted or taken over. */
  advance({ taskId, id }: ConfigKey, seq: number): Promise<Held | undefined> {
    const parameters = [seq, taskId, id, this.database.writer];
    return this.#write(`UPDATE push_configs SET seq = ?, failures = 0 WHERE ${ONE} AND holder = ? ${HELD}`, parameters);
  }

  /** Ends a claim. The failures of a webhook that has been replaced meanwhile do not count against the new one. */
  async release({ taskId, id, sealed, seq, failures }: Held, dueAt: number | null): Promise<void> {
    const unlessReplaced = `CASE WHEN sealed = ? OR ${INT} = 0 THEN ${INT} ELSE 0 END`;
    await this.#write(
      `UPDATE push_configs SET holder = NULL, seq = ?, failures = ${unlessReplaced}, due_at = ${unlessReplaced}
       WHERE ${ONE} AND holder = ?`,
      [seq, sealed, failures, failures, sealed, failures, dueAt, taskId, id, this.database.writer],
    );
  }

  /** The writes of one turn of the event loop share a wait for the disk. */
  async #write(statement: string, parameters: SqlValue[]): Promise<Held | undefined> {
    if (!this.#group) {
      const statements: [string, SqlValue[]][] = [];
      const results = nextTurn().then(() => {
        this.#group = undefined;
        return this.database.transaction(async (sql) => {
          const rows: Held[][] = [];
          for (const each of statements) rows.push(await sql.query(...each));
          return rows;
        });
      });
      this.#group = { statements, results };
    }
    const index = this.#group.statements.push([statement, parameters]) - 1;
    return (await this.#group.results)[index]?.[0];
  }
}
