import { type A2AError, TaskNotFoundError } from '@a2a-js/sdk/errors';
import { type Cursor, NO_TASK, type Scope, type Store, type TaskRow } from '../../store/index.js';
import { invalidField, Refusal } from '../protocol/errors.js';
import type { ListRequest } from '../protocol/requests.js';
import { decodeEvent, type LogEvent } from './events.js';
import { TaskView } from './task-view.js';

const DEFAULT_PAGE_SIZE = 50;
/** A page of large tasks ends early, so that one request cannot have the host load gigabytes. */
const PAGE_CHARACTERS = 16 * 1024 * 1024;

const notFound = (id: string) => new TaskNotFoundError({ message: `Task not found: ${id}`, metadata: { taskId: id } });

/** The error for a caller whose log was deleted under it. One that was no task yet held a message that was refused. */
export function deleted({ id, state }: Pick<TaskRow, 'id' | 'state'>): A2AError {
  if (state !== NO_TASK) return notFound(id);
  return new Refusal('UNAVAILABLE', 'An earlier attempt at this message was refused or erased. Send it again.');
}

/** Another caller's task looks like one that does not exist. */
export async function findTask(store: Store, scope: Scope, id: string): Promise<TaskRow> {
  const row = await store.task(scope, id);
  if (row && row.state !== NO_TASK) return row;
  throw notFound(id);
}

export async function readLog(store: Store, row: TaskRow): Promise<LogEvent[]> {
  const [log = []] = await store.logs([row]);
  if (log.length < row.seq) throw deleted(row);
  return log.map(decodeEvent);
}

export async function readView(store: Store, row: TaskRow): Promise<TaskView> {
  return new TaskView(row, await readLog(store, row));
}

const tokenOf = ({ statusAt, id }: Cursor) => Buffer.from(`${statusAt} ${id}`).toString('base64url');

function cursorOf(token: string): Cursor {
  const [, statusAt, id] = /^(\d{1,15}) ([\da-f-]{36})$/.exec(Buffer.from(token, 'base64url').toString()) ?? [];
  if (!id) throw invalidField('pageToken', 'is not a token that this host gave');
  return { statusAt: Number(statusAt), id };
}

/** A ListTasksResponse as wire JSON. */
export async function listTasks(store: Store, scope: Scope, request: ListRequest): Promise<string> {
  const { pageSize = DEFAULT_PAGE_SIZE, pageToken, historyLength, includeArtifacts } = request;
  const filter = { contextId: request.contextId, state: request.status, since: request.statusTimestampAfter };
  const found = await store.list(scope, filter, pageSize + 1, pageToken ? cursorOf(pageToken) : undefined);
  let size = 0;
  const page = found.slice(0, pageSize).filter((row, index) => {
    size += row.size;
    return index === 0 || size <= PAGE_CHARACTERS;
  });
  const [logs, totalSize] = await Promise.all([store.logs(page), store.count(scope, filter)]);
  const artifacts = includeArtifacts ? 'always' : 'never';
  const tasks = page.map((row, index) =>
    new TaskView(row, logs[index]?.map(decodeEvent)).json({ historyLength, artifacts }),
  );
  const last = page.at(-1);
  const next = last && found.length > page.length ? tokenOf(last) : '';
  return `{"tasks":[${tasks.join(',')}],"nextPageToken":"${next}","pageSize":${pageSize},"totalSize":${totalSize}}`;
}
