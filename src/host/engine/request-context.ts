import { type Task, TaskState } from '@a2a-js/sdk';
import { RequestContext, type ServerCallContext } from '@a2a-js/sdk/server';
import { NO_TASK, type Scope, type Store, type TaskRow } from '../../store/index.js';
import { sendRequestFromWire } from '../protocol/codec.js';
import { invalidField } from '../protocol/errors.js';
import type { TaskIds } from './events.js';
import { readView } from './tasks.js';

/** The tasks that a message refers to. As in the SDK, one that the caller cannot see is left out. */
export async function readReferences(
  store: Store,
  scope: Scope,
  ids: readonly string[],
  maxSize: number,
): Promise<Task[]> {
  const tasks: Task[] = [];
  let size = 0;
  for (const id of new Set(ids)) {
    const row = await store.task(scope, id);
    if (!row || row.state === NO_TASK) continue;
    size += row.size;
    if (size > maxSize) throw invalidField('message.referenceTaskIds', `name over ${maxSize} characters of tasks`);
    tasks.push((await readView(store, row)).toTask());
  }
  return tasks;
}

export async function readContextTasks(store: Store, row: TaskRow, limit: number): Promise<Task[]> {
  const rows = await store.list(row, { contextId: row.contextId, state: TaskState.TASK_STATE_COMPLETED }, limit);
  return Promise.all(rows.map(async (each) => (await readView(store, each)).toTask()));
}

/** `request` is wire JSON that nobody else holds. */
export function requestContext(
  { id, contextId }: TaskIds,
  request: object,
  context: ServerCallContext,
  task: Task | undefined,
  referenceTasks: Task[] | undefined,
): RequestContext {
  // The constructor would clone the request, which takes longer than all else that a short task needs.
  return Object.assign(Object.create(RequestContext.prototype), {
    request: Object.assign(sendRequestFromWire(request), { tenant: context.tenant ?? '' }),
    taskId: id,
    contextId,
    context,
    task,
    referenceTasks,
  });
}
