import { overRows, type Sql, type SqlValue } from './database.js';
import { Groups } from './groups.js';
import { type Cursor, NO_TASK, type Scope, type TaskFilter, type TaskRow } from './types.js';

export const TASK_COLUMNS =
  'id, agent, tenant, caller, context_id AS "contextId", state, status_at AS "statusAt", seq, size, fence, writer';
const IN_SCOPE = 'agent = ? AND tenant = ? AND caller = ?';
/** How much of a log is fetched at once for a reader that has fallen behind. */
const ROWS_PER_READ = 8;
const FULL_LOOKUP = 8;

interface MessageRow {
  key: string;
  taskId: string;
  seq: number;
}

interface EventRow {
  id: string;
  seq: number;
  body: string;
}

const selectTasks = overRows<TaskRow>('?', (ids) => `SELECT ${TASK_COLUMNS} FROM tasks WHERE id IN (${ids})`);
const selectLogs = overRows<EventRow>(
  '?',
  (ids) => `SELECT task_id AS id, seq, body FROM events WHERE task_id IN (${ids}) ORDER BY task_id, seq`,
);
const selectMessages = overRows<MessageRow>(
  '?',
  (keys) => `SELECT message_key AS key, task_id AS "taskId", seq FROM messages WHERE message_key IN (${keys})`,
);

function matching(scope: Scope, { contextId, state, since }: TaskFilter): [string, SqlValue[]] {
  const conditions = [IN_SCOPE];
  const parameters: SqlValue[] = [scope.agent, scope.tenant, scope.caller];
  const add = (condition: string, value: SqlValue | undefined) => {
    if (value === undefined) return;
    conditions.push(condition);
    parameters.push(value);
  };
  add('context_id = ?', contextId);
  // Adding 0 keeps the planner on the context's index, which is by far the narrower.
  if (state === undefined) add('state <> ?', NO_TASK);
  else add(contextId === undefined ? 'state = ?' : 'state + 0 = ?', state);
  add('status_at >= ?', since);
  return [conditions.join(' AND '), parameters];
}

/** The store's queries that change nothing. */
export class Reads {
  /** Every message that arrives is looked for, and beginning a read costs several times more than one lookup. */
  readonly #lookups = new Groups<string, MessageRow | undefined>(
    async (keys) => {
      const rows = await selectMessages(
        this.sql,
        keys.map((key) => [key]),
      );
      const found = new Map(rows.map((row) => [row.key, row]));
      return keys.map((key) => found.get(key));
    },
    { full: FULL_LOOKUP },
  );

  constructor(private readonly sql: Sql) {}

  async task(scope: Scope, id: string): Promise<TaskRow | undefined> {
    const [row] = await this.tasksOfAnyScope([id]);
    return row?.agent === scope.agent && row.tenant === scope.tenant && row.caller === scope.caller ? row : undefined;
  }

  /** For the host's own upkeep and its operator, never for a caller. */
  tasksOfAnyScope(ids: readonly string[]): Promise<TaskRow[]> {
    return selectTasks(
      this.sql,
      ids.map((id) => [id]),
    );
  }

  /** The tasks that some host owes an event. */
  inProgress(): Promise<TaskRow[]> {
    return this.sql.query(`SELECT ${TASK_COLUMNS} FROM tasks WHERE writer IS NOT NULL`);
  }

  /** Each task's events, as far as its row goes. */
  async logs(tasks: readonly TaskRow[]): Promise<string[][]> {
    const logs = new Map(tasks.map(({ id }) => [id, [] as string[]]));
    const ids = [...logs.keys()].map((id) => [id]);
    for (const { id, body } of await selectLogs(this.sql, ids)) {
      const log = logs.get(id);
      for (const event of body.split('\n')) log?.push(event);
    }
    return tasks.map(({ id, seq }) => logs.get(id)?.slice(0, seq) ?? []);
  }

  /** The next events after number `seq`: a bounded number of them, and none only if there are none. */
  async eventsAfter(id: string, seq: number): Promise<string[]> {
    const rows = await this.sql.query<EventRow>(
      `SELECT seq, body FROM events WHERE task_id = ? AND seq > ? ORDER BY seq LIMIT ${ROWS_PER_READ}`,
      [id, seq],
    );
    const last = rows.at(-1);
    return last ? rows.flatMap(({ body }) => body.split('\n')).slice(seq - last.seq) : [];
  }

  /** Where the message with this key was recorded. */
  message(key: string): Promise<MessageRow | undefined> {
    return this.#lookups.add(key);
  }

  list(scope: Scope, filter: TaskFilter, limit: number, after?: Cursor): Promise<TaskRow[]> {
    const [where, parameters] = matching(scope, filter);
    return this.sql.query(
      `SELECT ${TASK_COLUMNS} FROM tasks WHERE ${where} ${after ? 'AND (status_at, id) < (?, ?)' : ''}
       ORDER BY status_at DESC, id DESC LIMIT ?`,
      [...parameters, ...(after ? [after.statusAt, after.id] : []), limit],
    );
  }

  async count(scope: Scope, filter: TaskFilter): Promise<number> {
    const [where, parameters] = matching(scope, filter);
    const source =
      filter.contextId === undefined && filter.since === undefined
        ? 'CAST(SUM(tasks) AS BIGINT) AS total FROM task_counts'
        : 'COUNT(*) AS total FROM tasks';
    const [row] = await this.sql.query<{ total: number | null }>(`SELECT ${source} WHERE ${where}`, parameters);
    return row?.total ?? 0;
  }

  /** The ids of some of an agent's tasks that have been at rest in one of `states` since before `time`. */
  async olderThan(agent: string, states: readonly number[], time: number, limit: number): Promise<string[]> {
    const rows = await this.sql.query<{ id: string }>(
      `SELECT id FROM tasks WHERE agent = ? AND state IN (${states.map(() => '?').join(', ')})
       AND status_at < ? AND writer IS NULL LIMIT ?`,
      [agent, ...states, time, limit],
    );
    return rows.map(({ id }) => id);
  }
}
