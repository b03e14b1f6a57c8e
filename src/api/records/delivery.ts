import type { Store, TaskRow } from '../../store/index.js';
import type { RecordRow } from '../../store/records/reads.js';
import { NO_TASK } from '../../store/types.js';
import { tasksNamedIn } from './mentions.js';
import { bodyOf } from './stored.js';

/**
 * Whether a signed answer reached its task's log, and so its caller. An answer is recorded first, and a host may lose
 * the task between the two steps: to a crash, a cancel or another replica.
 */
export type Delivery = 'delivered' | 'unknown' | 'pending' | 'lost';

/** The protocol's number for the state. Its SDK is too heavy to load for that. */
const COMPLETED = 3;
/** How many logs are in memory together. */
const BATCH = 16;

function deliveryOf(row: RecordRow, { id, state, writer }: TaskRow, log: string[]): Delivery {
  const receipt = bodyOf(row).record.receipts.at(-1) ?? '';
  if (log.some((line) => line.includes(receipt))) return 'delivered';
  if (writer !== null) return 'pending';
  // An agent that takes the receipts off its answers has delivered one all the same.
  const hasAnswered = state === COMPLETED || state === NO_TASK;
  return hasAnswered && !log.some((line) => tasksNamedIn(line).includes(id)) ? 'unknown' : 'lost';
}

/** The log has expired, or another host keeps it. */
const withoutLog = (row: RecordRow): Delivery => (bodyOf(row).lost ? 'lost' : 'unknown');

/** By receipt. */
export async function deliveriesOf(store: Store, rows: readonly RecordRow[]): Promise<Map<string, Delivery>> {
  const deliveries = new Map<string, Delivery>();
  for (let start = 0; start < rows.length; start += BATCH) {
    const some = rows.slice(start, start + BATCH);
    const tasks = await store.tasksOfAnyScope([...new Set(some.map(({ taskId }) => taskId))]);
    const logs = await store.logs(tasks);
    for (const row of some) {
      const at = tasks.findIndex(({ id }) => id === row.taskId);
      const [task, log] = [tasks[at], logs[at]];
      deliveries.set(row.receipt, task && log?.length ? deliveryOf(row, task, log) : withoutLog(row));
    }
  }
  return deliveries;
}

/** The records but for those that are known to have reached nobody, so far or for good. */
export async function withoutUndelivered(store: Store, rows: readonly RecordRow[]): Promise<RecordRow[]> {
  const deliveries = await deliveriesOf(store, rows);
  return rows.filter(({ receipt }) => ['delivered', 'unknown'].includes(deliveries.get(receipt) as Delivery));
}
