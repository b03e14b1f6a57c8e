import { overRows, type Sql, type SqlValue, type Transaction } from './database.js';
import { TASK_COLUMNS } from './reads.js';
import { writeRecords } from './records/writes.js';
import { type Append, NO_TASK, type TaskRow } from './types.js';

/** Events share a row up to this many characters: few rows to write, and little to hold for a reader. */
const ROW_SIZE = 64 * 1024;
const INT = 'CAST(? AS BIGINT)';

const insertMessages = overRows<{ id: string }>(
  '(?, ?, ?)',
  (rows) =>
    `INSERT INTO messages (message_key, task_id, seq) VALUES ${rows} ON CONFLICT DO NOTHING RETURNING task_id AS id`,
);
const deleteMessages = overRows('?', (keys) => `DELETE FROM messages WHERE message_key IN (${keys})`);
const insertTasks = overRows(
  '(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
  (rows) =>
    `INSERT INTO tasks (id, agent, tenant, caller, context_id, state, status_at, seq, size, fence, writer) VALUES ${rows}`,
);
const updateTasks = overRows<{ id: string }>(
  `(?, ${INT}, ${INT}, ${INT}, ${INT}, ${INT}, ${INT}, ${INT}, ?)`,
  (rows) => `
    UPDATE tasks
    SET state = v.column4, status_at = v.column5, seq = v.column6, size = v.column7, fence = v.column8, writer = v.column9
    FROM (VALUES ${rows}) AS v WHERE id = v.column1 AND fence = v.column2 AND seq = v.column3 RETURNING id`,
);
const insertEvents = overRows('(?, ?, ?)', (rows) => `INSERT INTO events (task_id, seq, body) VALUES ${rows}`);
const addToCounts = overRows(
  '(?, ?, ?, ?, ?)',
  (rows) => `
    INSERT INTO task_counts (agent, tenant, caller, state, tasks) VALUES ${rows}
    ON CONFLICT (agent, tenant, caller, state) DO UPDATE SET tasks = task_counts.tasks + excluded.tasks`,
);
const deleteEvents = overRows('?', (ids) => `DELETE FROM events WHERE task_id IN (${ids})`);
const deleteMessagesOf = overRows('?', (ids) => `DELETE FROM messages WHERE task_id IN (${ids})`);
const deleteTasks = overRows<TaskRow>('?', (ids) => `DELETE FROM tasks WHERE id IN (${ids}) RETURNING ${TASK_COLUMNS}`);

const changing = (row: TaskRow): SqlValue[] => [row.state, row.statusAt, row.seq, row.size, row.fence, row.writer];
const idsOf = (rows: readonly { id: string }[]) => new Set(rows.map(({ id }) => id));

function eventRows({ before, after, events }: Append): SqlValue[][] {
  const rows: SqlValue[][] = [];
  let start = 0;
  let size = 0;
  for (const [index, event] of events.entries()) {
    size += event.length;
    if (size < ROW_SIZE && index < events.length - 1) continue;
    rows.push([after.id, (before?.seq ?? 0) + index + 1, events.slice(start, index + 1).join('\n')]);
    start = index + 1;
    size = 0;
  }
  return rows;
}

function recount(sql: Sql, changes: readonly { before?: TaskRow | undefined; after?: TaskRow }[]): Promise<unknown> {
  const counts = new Map<string, [string, string, string, number, number]>();
  const add = (row: TaskRow | undefined, tasks: number) => {
    if (!row || row.state === NO_TASK) return;
    const key = `${row.agent}\0${row.tenant}\0${row.caller}\0${row.state}`;
    counts.set(key, [row.agent, row.tenant, row.caller, row.state, (counts.get(key)?.[4] ?? 0) + tasks]);
  };
  for (const { before, after } of changes) {
    add(before, -1);
    add(after, 1);
  }
  // In one order for every host, so that no two transactions wait for each other's rows.
  const sorted = [...counts].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
  return addToCounts(
    sql,
    sorted.filter((row) => row[4] !== 0),
  );
}

/** Writes a group of appends, and says of each whether it stood. */
export async function writeAppends(transaction: Transaction, group: readonly Append[]): Promise<boolean[]> {
  // Of two appends to one task, both made from the same row, only the first can stand.
  const tasks = new Set<string>();
  const appends = group.filter(({ after }) => !tasks.has(after.id) && tasks.add(after.id));
  const keyed = appends.flatMap(({ message, after }) => (message ? [[message.key, after.id, message.seq]] : []));
  const firstSeen = idsOf(await insertMessages(transaction, keyed));
  const fresh = appends.filter(({ message, after }) => !message || firstSeen.has(after.id));

  const updates = fresh.flatMap(({ before, after }) =>
    before ? [[after.id, before.fence, before.seq, ...changing(after)]] : [],
  );
  const updated = idsOf(await updateTasks(transaction, updates));
  const stands = ({ before, after }: Append) => !before || updated.has(after.id);
  await deleteMessages(
    transaction,
    fresh.flatMap((append) => (append.message && !stands(append) ? [[append.message.key]] : [])),
  );

  const written = fresh.filter(stands);
  await insertTasks(
    transaction,
    written.flatMap(({ before, after }) =>
      before ? [] : [[after.id, after.agent, after.tenant, after.caller, after.contextId, ...changing(after)]],
    ),
  );
  await insertEvents(transaction, written.flatMap(eventRows));
  for (const { message, after } of written) {
    if (message?.attachment) await message.attachment(transaction, after.id, message.seq);
  }
  await writeRecords(
    transaction,
    written.flatMap(({ records }) => records ?? []),
  );
  await recount(transaction, written);
  // No other host can be watching a task that is new.
  await transaction.announce(written.flatMap(({ before }) => before?.id ?? []));
  const stood = new Set(written);
  return group.map((append) => stood.has(append));
}

/** Takes a task in progress from whichever host writes it, however busy that host is. */
export async function seizeTask(transaction: Transaction, id: string, writer: string): Promise<TaskRow | undefined> {
  const [row] = await transaction.query<TaskRow>(
    `UPDATE tasks SET fence = fence + 1, writer = ? WHERE id = ? AND writer IS NOT NULL RETURNING ${TASK_COLUMNS}`,
    [writer, id],
  );
  await transaction.announce([id]);
  return row;
}

/** Deletes tasks whole. */
export async function removeTasks(sql: Transaction, ids: readonly string[]): Promise<void> {
  const rows = ids.map((id) => [id]);
  await deleteEvents(sql, rows);
  await deleteMessagesOf(sql, rows);
  const removed = await deleteTasks(sql, rows);
  await recount(
    sql,
    removed.map((before) => ({ before })),
  );
  await sql.announce(removed.map(({ id }) => id));
}
