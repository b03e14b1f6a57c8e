import { NO_TASK, type TaskRow } from '../../store/index.js';
import type { Agent } from '../agents.js';
import { callContext } from '../protocol/admit.js';
import { type Received, TERMINAL_STATES } from './events.js';
import { Replay } from './replay.js';
import { readReferences, requestContext } from './request-context.js';
import { Run, type RunParts } from './run.js';
import { TaskView } from './task-view.js';
import { readLog } from './tasks.js';

/** A task that brings its host down each time must not do so for ever. */
const MAX_RERUNS = 3;
const DELETED_AT_ONCE = 256;

/** The tasks in progress that nobody is running: their host died, or this one could not write them. */
export async function findOrphans({ store, runs }: RunParts, ownOnly: boolean): Promise<TaskRow[]> {
  const { database } = store;
  const rows = (await store.inProgress()).filter(({ id }) => !runs.has(id));
  const gone = new Set<string | null>([database.writer]);
  for (const writer of ownOnly ? [] : new Set(rows.map((row) => row.writer))) {
    if (writer && !(await database.isAlive(writer))) gone.add(writer);
  }
  return rows.filter(({ writer }) => gone.has(writer));
}

/** Reruns an orphan or fails it. If the task has moved on since `row` was read, this writes nothing. */
export async function recoverTask(parts: RunParts, agent: Agent, row: TaskRow): Promise<void> {
  const { store, runs, limits } = parts;
  const log = await readLog(store, row);
  const turnStart = log.findLastIndex(({ kind }) => kind === 'received') + 1;
  const received = log[turnStart - 1] as Received;
  const turn = log.slice(turnStart);
  const reruns = turn.filter(({ kind }) => kind === 'rerun').length;
  const mayRerun = agent.rerunnable && received.rerunnable;
  const message = JSON.parse(received.body);
  const references =
    mayRerun && message.referenceTaskIds
      ? await readReferences(store, row, message.referenceTaskIds, Number.POSITIVE_INFINITY)
      : undefined;
  if (runs.has(row.id) || (mayRerun && runs.size >= limits.concurrentTasks)) return;

  const run = new Run(parts, agent, row, new TaskView(row, log));
  if (mayRerun && reruns < MAX_RERUNS) {
    const start = new TaskView(row, log.slice(0, turnStart));
    const { configuration, metadata, extensions, version } = received;
    const task = start.status && start.toTask();
    const context = callContext(row, version, extensions ?? [], {});
    run.pause = start.status;
    run.replay = new Replay(start, run.view, turn);
    run.journal.add({ kind: 'rerun', body: '' });
    run.execute(
      requestContext(row, { message, configuration, metadata }, context, task, references),
      run.journal.written(),
    );
  } else {
    const cause = row.writer === store.database.writer ? 'could not write to its database' : 'stopped';
    const outcome = mayRerun ? `It was rerun ${reruns} times` : 'The agent is not declared safe to rerun';
    run.fail(`The host ${cause} while this task was in progress. ${outcome}.`);
  }
  // A failed write has been reported, and the task is found again next time.
  await run.journal.written().catch(() => {});
}

/** Deletes some of an agent's tasks that ended before `time`. Returns whether there may be more. */
export async function deleteEnded({ store }: RunParts, agent: Agent, time: number): Promise<boolean> {
  const ids = await store.olderThan(agent.name, [NO_TASK, ...TERMINAL_STATES], time, DELETED_AT_ONCE);
  if (ids.length > 0) await store.remove(ids);
  return ids.length === DELETED_AT_ONCE;
}
